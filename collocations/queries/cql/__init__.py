"""Searches: phrases as people type them, and the Corpus Query Language."""
