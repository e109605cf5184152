"""The web application, for a WSGI server."""

from django.core.signals import request_started
from django.core.wsgi import get_wsgi_application

from collex_site import celery  # noqa: F401 (pages send their nudges through this app)
from collex_site.health import drop_dead_connection
from corpora.store.paging import start_reading_ahead

application = get_wsgi_application()

from collex_site import tasks  # noqa: E402, F401 (it wakes the workers when a page has queued a job)
from corpora.store import cache  # noqa: E402 (it needs the models)

request_started.connect(drop_dead_connection)
request_started.connect(cache.check_again)
start_reading_ahead()
