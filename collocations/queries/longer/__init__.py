"""Collocations of three words and more."""
