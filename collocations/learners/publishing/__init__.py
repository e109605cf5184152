"""Finished entries, published as dated editions."""
