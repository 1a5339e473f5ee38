"""Turns `--gpu-id` into a device."""

from typing import Any

import spacy

from ..errors import MetaphorError, require_extra


def torch_device(gpu_id: int) -> Any:
    """-1 is the CPU. For code that drives torch itself, and so needs no CuPy."""
    require_extra("train", "Using torch")
    import torch

    if gpu_id < 0:
        return torch.device("cpu")
    if gpu_id >= (count := torch.cuda.device_count()):
        raise MetaphorError(f"GPU {gpu_id} cannot be used: torch finds {count} GPUs.")
    # cuDNN compiles its attention anew for each shape, and batches come in hundreds of shapes.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda", gpu_id)


def use_gpu(gpu_id: int) -> None:
    """Put the pipelines that are loaded from now on on a GPU, unless `gpu_id` is -1."""
    if gpu_id >= 0:
        torch_device(gpu_id)
        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise MetaphorError(f"GPU {gpu_id} cannot be used: {error}") from error
