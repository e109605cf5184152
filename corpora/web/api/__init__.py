"""Corpora, texts and teams in the API."""
