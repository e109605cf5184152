"""Collocation databases: their definitions, their tables and the index of their matches."""
