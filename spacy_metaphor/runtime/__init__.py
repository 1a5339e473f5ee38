"""Inference with ONNX Runtime, and the exported model folder."""
