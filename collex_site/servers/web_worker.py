"""One process of the web server. Many threads wait on clients, and a few at a time work."""

import errno
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from typing import Any

from django.db import DEFAULT_DB_ALIAS, Error, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from gunicorn.workers.gthread import ThreadWorker

from collex_site.servers.clients import Client, skip
from collex_site.servers.precedence import Precedence

# All processes together stay under half of PostgreSQL's usual limit on connections.
TURNS = 12
MOST_WAITING = 200
THREADS = MOST_WAITING + 4 * TURNS


class Turns:
    """A thread works only while it has one of these database connections. First come, first served."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._queue: list[tuple[Database | None, SimpleQueue[Database]]] = []
        self._free = [connections.create_connection(DEFAULT_DB_ALIAS) for _ in range(TURNS)]
        for database in self._free:
            database.inc_thread_sharing()

    def take(self, wanted: Database | None = None) -> None:
        given: SimpleQueue[Database] = SimpleQueue()
        with self._lock:
            # The one used last is the likeliest to be open.
            if free := [each for each in self._free if wanted in (None, each)]:
                self._free.remove(free[-1])
                given.put(free[-1])
            else:
                self._queue.append((wanted, given))
        connections[DEFAULT_DB_ALIAS] = given.get()

    def give_back(self) -> None:
        database = connections[DEFAULT_DB_ALIAS]
        del connections[DEFAULT_DB_ALIAS]
        with self._lock:
            for place, (wanted, given) in enumerate(self._queue):
                if wanted in (None, database):
                    del self._queue[place]
                    given.put(database)
                    return
            self._free.append(database)

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Others work meanwhile, unless this thread is in the middle of a transaction."""
        if connection.in_atomic_block:
            yield
            return
        wanted = connections[DEFAULT_DB_ALIAS] if _has_unread_rows() else None
        self.give_back()
        try:
            yield
        finally:
            self.take(wanted)


def _has_unread_rows() -> bool:
    """They stay with the connection on which a download asked for them."""
    if connection.connection is not None:
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("SELECT FROM pg_cursors WHERE is_holdable")
            return cursor.rowcount > 0
    return False


class WebWorker(ThreadWorker):
    def init_process(self) -> None:
        self._turns, self._precedence, self._lock = Turns(), Precedence(), threading.Lock()
        self._waiting: dict[Client, None] = {}  # the longest silent first
        super().init_process()

    def enqueue_req(self, conn: Any) -> None:
        if not isinstance(conn.sock, Client):
            conn.sock = Client(fileno=conn.sock.detach())
            conn.data_ready = True  # The first wait is then like any other.
        super().enqueue_req(conn)

    def handle(self, conn: Any) -> Any:
        conn.sock.head_bytes, conn.sock.step_aside = 0, self._wait
        # Gunicorn would wait for the client's goodbye in the one thread that accepts all others.
        if not (keep_open := super().handle(conn)):
            conn.sock.hang_up()
        return keep_open

    def handle_request(self, req: Any, conn: Any) -> Any:
        with self._precedence.entered(req.path):
            self._turns.take()
            conn.sock.head_bytes, conn.sock.step_aside = None, partial(self._interrupt_work, req.path)
            try:
                keep_open = super().handle_request(req, conn)
            finally:
                conn.sock.step_aside = self._wait
                self._turns.give_back()
        # The answer has promised to keep the connection, so the rest of a refused body must be passed over.
        return keep_open and skip(req.body.read)

    def handle_quit(self, sig: int, frame: Any) -> None:
        for client in list(self._waiting):
            client.drop()
        super().handle_quit(sig, frame)

    @contextmanager
    def _wait(self, client: Client) -> Iterator[None]:
        with self._lock:
            self._waiting[client] = None
            if len(self._waiting) > MOST_WAITING:
                del self._waiting[longest := next(iter(self._waiting))]
                longest.drop()
        try:
            yield
        finally:
            with self._lock:
                self._waiting.pop(client, None)

    @contextmanager
    def _interrupt_work(self, path: str, client: Client) -> Iterator[None]:
        from corpora.store import cache  # Gunicorn loads this module before Django.

        cut_before = cache.cut_files()
        with self._turns.lent(), self._precedence.left(path), self._wait(client):
            yield
        if cache.cut_files() - cut_before:
            client.drop()
            raise ConnectionResetError(errno.ECONNRESET, "The cache was damaged meanwhile")
