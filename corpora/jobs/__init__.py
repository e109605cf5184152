"""Background work. PostgreSQL is the record of it; Celery's messages only wake the workers."""
