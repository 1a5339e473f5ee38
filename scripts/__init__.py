"""The papers' experiments, data preparation and timings. Run them with `spacy project run`."""
