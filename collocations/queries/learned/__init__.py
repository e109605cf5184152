"""Applies the ranking that was learned in the Lab."""
