"""Chooses the device for models that are built or loaded afterwards."""

import spacy

from ..errors import MetaphorError, require_extra


def use_gpu(gpu_id: int) -> None:
    """-1 stays on the CPU."""
    if gpu_id < 0:
        return
    require_extra("train", "Using a GPU")
    import torch

    try:
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise MetaphorError(f"GPU {gpu_id} cannot be used: {error}") from error
    # cuDNN compiles its attention anew for each shape, and batches come in hundreds of shapes.
    torch.backends.cuda.enable_cudnn_sdp(False)
