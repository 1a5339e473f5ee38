"""Thinc architectures: each maps Docs to one metaphor logit per token."""
