"""Readers of labelled corpora, each yielding Docs."""
