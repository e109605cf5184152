"""Exercises on collocations, and the sets that teachers share."""
