"""Whether the database answers."""

import select

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse


def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return HttpResponse("The database does not answer.\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


def drop_dead_connection(**_: object) -> None:
    """Lets work begin on a new connection if PostgreSQL has hung up on the kept one.

    An idle connection has nothing to read unless the server said goodbye. Looking costs no round
    trip, as Django's own health check would on every request.
    """
    kept = connection.connection
    if kept is None:
        return
    if not kept.closed:
        poller = select.poll()
        poller.register(kept.fileno(), select.POLLIN)
        if not poller.poll(0):
            return
    connection.close()
