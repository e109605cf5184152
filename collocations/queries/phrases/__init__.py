"""Phrases as headwords."""
