"""Backups: every table in PostgreSQL's binary COPY format, in one ZIP file with a manifest.

A backup holds data alone. The tables come from Collex's own migrations, so neither SQL nor a matching
pg_dump is needed, and a later Collex or PostgreSQL can take it in.
"""
