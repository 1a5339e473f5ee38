"""Runs over a corpus: batches, workers, filters and saved progress."""
