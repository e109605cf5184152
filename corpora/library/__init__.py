"""Corpora, their texts and metadata, corrections, versions and removal."""
