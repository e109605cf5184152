"""Finds the word or the pair that a query is about."""
