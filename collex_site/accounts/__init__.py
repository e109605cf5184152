"""Signing in, invitations, tokens and the administration of people."""
