"""Hits, their lines, their collocates and their spread."""
