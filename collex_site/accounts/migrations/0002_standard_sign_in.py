"""A session names the backend that signed its user in, and is void once that backend is gone."""

from typing import Any

from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations


def keep_signed_in(apps: Any, _: object) -> None:
    store = SessionStore()
    for session in apps.get_model("sessions", "Session").objects.iterator():
        if BACKEND_SESSION_KEY in (data := store.decode(session.session_data)):
            data[BACKEND_SESSION_KEY] = "django.contrib.auth.backends.ModelBackend"
            session.session_data = store.encode(data)
            session.save()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("sessions", "0001_initial")]
    operations = [migrations.RunPython(keep_signed_in, migrations.RunPython.noop)]
