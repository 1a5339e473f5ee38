"""Fits the models in `senses/data`. Run `python -m spacy_metaphor.senses.fitting --help`."""
