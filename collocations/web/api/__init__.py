"""Sketches, concordances, databases, entries and the Lab in the API."""
