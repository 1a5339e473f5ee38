"""Wordnets, and the choice of a word's basic and contextual sense."""
