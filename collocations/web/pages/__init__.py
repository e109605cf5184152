"""The views behind the pages."""
