"""The word sketch and its rows."""
