"""Fits the models in `senses/data`. Run `python -m scripts.fit_senses --help`."""
