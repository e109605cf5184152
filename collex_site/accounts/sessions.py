"""Who is signed in. Every page asks, and Django's own two queries take a fifth of a sketch's time."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db

from corpora.base import sql

_SESSION = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > now()"


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        key = self.session_key or ""
        rows = sql.execute(_SESSION, [key], prepare=True) if key.isascii() and key.isalnum() else []
        if not rows:
            self._session_key = None
        return self.decode(rows[0][0]) if rows else {}


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return sql.first(User, "id = %s AND is_active", [user_id])
