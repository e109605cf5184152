"""Sketch differences, the thesaurus, groups of collocates, and lists of words and pairs."""
