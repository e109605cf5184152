"""How gunicorn serves Collex."""

import gc
import logging
from pathlib import Path

from collex_site import process
from collex_site.logs import Discreet
from collex_site.servers import clients, web_worker
from corpora.base.machine import cores

worker_class = web_worker.WebWorker
workers = min(max(cores(), 2), 4)
threads = web_worker.THREADS
keepalive = 75
timeout = 120
graceful_timeout = 3
# Gunicorn's own limits are too low for a long query in Cyrillic. `Client` bounds a request's head.
limit_request_line = 0
limit_request_field_size = clients.HEAD_BYTES
sendfile = False  # It would wait for a client without end.
preload_app = True
control_socket_disable = True
loglevel = "warning"
accesslog = None  # What people look up is nobody's business.
# A worker touches a file here with each request.
worker_tmp_dir = "/dev/shm" if Path("/dev/shm").is_dir() else None


def when_ready(_: object) -> None:
    from django.urls import reverse

    from corpora.readers import language_warning

    for handler in logging.getLogger("gunicorn.error").handlers:
        handler.setFormatter(Discreet())  # It quotes the address of a request that fails.
    reverse("healthz")  # Imports every view before the fork, so that no first request pays for it.
    language_warning("Loads the model of languages, whose 100 MB the processes then share. " * 2, "en")
    gc.freeze()
    gc.set_threshold(2500)  # Above the rows of one sketch. Far more would keep large answers in memory.
    process.tune()


def post_fork(_server: object, _worker: object) -> None:
    from collocations.queries.web_host import start_catching_up
    from corpora.store.cache import start_sweeping

    start_sweeping()
    start_catching_up()
