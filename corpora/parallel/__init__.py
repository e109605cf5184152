"""Corpora that translate each other, and the links between their sentences."""
