"""Signing in, and the first administrator."""
