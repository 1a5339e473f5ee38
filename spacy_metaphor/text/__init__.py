"""The reading view of a text: its words, sentences and windows."""
