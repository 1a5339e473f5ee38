"""Scoring protocols, running text and the speed benchmark."""
