"""What `collex serve` and `collex worker` start, watch and stop."""

import errno
import http.client
import ipaddress
import os
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import NoReturn

import click

from collex_site import bootstrap, folders
from collex_site.servers import broker, children, postgres
from collex_site.servers.children import Child
from collex_site.servers.locks import open_lock, try_lock, wait_until
from corpora.base import machine
from corpora.base.errors import UserError

# -P keeps files in the current folder from passing for modules.
PYTHON_MODULE = [sys.executable, "-P", "-m"]
# There is a process per core already.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


class Stop(BaseException):
    """Ctrl-C, or another request to end."""


def serve(host: str, port: int, workers: int | None) -> None:
    with _until_stopped() as cleanup:
        _claim_data_folder()
        listener = cleanup.enter_context(_listen(host, port))
        broker.check_redis_url()
        bootstrap.start()
        _excuse_interrupted_jobs()
        setup_path = _prepare_site()

        redis = [_redis(command)] if (command := broker.prepare_private_redis()) else []
        web = _web(listener, host, alone=workers == 0)
        work = [_worker(workers, lock="worker")] if workers != 0 else []
        cleanup.callback(children.stop, redis)  # Last, so that the others never miss it.
        cleanup.callback(children.stop, [web, *work])
        for child in (*redis, web, *work):
            child.start()
        if not wait_until(lambda: not web.is_running() or _answers(listener), 120) or not web.is_running():
            raise UserError("The web server did not start. Put right what it reports above, and try again.")
        _announce(listener, setup_path)
        _watch([*redis, web, *work])


def work(workers: int | None) -> None:
    with _until_stopped() as cleanup:
        broker.check_redis_url()
        bootstrap.start()
        _excuse_interrupted_jobs()
        _close_database()
        child = _worker(workers)
        cleanup.callback(children.stop, [child])
        child.start()
        click.echo("The worker is running. Ctrl-C stops it.")
        _watch([child])


@contextmanager
def _until_stopped() -> Iterator[ExitStack]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As `nohup` sets it.
        numbers.append(signal.SIGHUP)

    def stop(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)  # A second Ctrl-C must not cut the clean-up short.
        raise Stop

    for number in numbers:
        signal.signal(number, stop)
    try:
        with ExitStack() as cleanup:
            yield cleanup
    except Stop:
        pass


def _claim_data_folder() -> None:
    lock = open_lock("serve")  # Stays open until the process ends.
    if not wait_until(lambda: try_lock(lock), 1):
        raise UserError(
            f"Collex is already running on the data folder {folders.data_dir()} "
            f"(process {os.pread(lock, 20, 0).decode()}). Use that one, stop it first, "
            "or set COLLEX_DATA_DIR to another folder."
        )
    os.ftruncate(lock, 0)
    os.write(lock, b"%d" % os.getpid())
    for name in ("web", "worker", "redis"):
        os.close(children.claim(name))
    for unfinished_upload in folders.private_folder("incoming").glob("*.upload*"):
        unfinished_upload.unlink()


def _listen(host: str, port: int) -> socket.socket:
    """The port is taken here and lent to the web server, so it stays ours if that is restarted."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            remedy = f"Stop the program that uses it, or choose another with --port {port % 65535 + 1}."
            raise UserError(f"Port {port} is in use. {remedy}") from error
        if error.errno == errno.EACCES:
            raise UserError(f"Only root may use port {port}. Choose another, such as --port 8000.") from error
        raise UserError(
            f"Cannot listen on {host}. Give --host an address of this machine, or 0.0.0.0 for all of them."
        ) from error


def _prepare_site() -> str | None:
    """Returns the path of the first administrator's link, while there is none."""
    from collex_site.accounts import first_administrator
    from corpora import demo

    demo.install()
    path = first_administrator.link_path()
    _close_database()
    return path


def _excuse_interrupted_jobs() -> None:
    from corpora.jobs.running import excuse_interrupted

    excuse_interrupted()


def _close_database() -> None:
    from django.db import connections

    connections.close_all()


def _redis(command: list[str]) -> Child:
    return Child("Redis", command, folder=folders.private_folder("run"), lock="redis")


def _web(listener: socket.socket, host: str, *, alone: bool) -> Child:
    from django.conf import settings

    hosts = [*settings.ALLOWED_HOSTS, f"[{host}]" if ":" in host else host]
    told_its_name = settings.PUBLIC_URL or os.environ.get("COLLEX_ALLOWED_HOSTS")
    if not told_its_name and not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
        hosts = ["*"]  # Opened to the network on purpose, under names that we cannot know.
    options = ["--config=python:collex_site.servers.gunicorn_settings", f"--bind=fd://{listener.fileno()}"]
    return Child(
        "The web server",
        [*PYTHON_MODULE, "gunicorn", *options, "collex_site.wsgi"],
        environment=ONE_THREAD
        | {"COLLEX_ALLOWED_HOSTS": " ".join(hosts)}
        | ({"COLLEX_NO_WORKERS_HERE": "1"} if alone else {}),
        descriptors=(listener.fileno(),),
        stop_signal=signal.SIGINT,  # On SIGTERM, gunicorn waits for idle browsers.
        lock="web",
    )


def _worker(processes: int | None, lock: str | None = None) -> Child:
    options = [f"--concurrency={processes or machine.workers()}", "--without-gossip", "--without-mingle"]
    return Child(
        "The worker",
        [
            *PYTHON_MODULE,
            "celery",
            "--quiet",
            "--app=collex_site.worker",
            "worker",
            *options,
            "--without-heartbeat",
        ],
        environment=ONE_THREAD
        | {"CELERY_SKIP_CHECKS": "1", "PYTHONWARNINGS": "ignore:You're running the worker with superuser"},
        niceness=10,
        stop_signal=signal.SIGQUIT,  # Celery then sends its jobs SIGTERM, and does not wait for them.
        lock=lock,
    )


def _local_address(listener: socket.socket) -> tuple[str, int]:
    host, port = listener.getsockname()[:2]
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port


def _answers(listener: socket.socket) -> bool:
    try:
        with closing(http.client.HTTPConnection(*_local_address(listener), timeout=1)) as client:
            client.request("GET", "/healthz", headers={"Host": "localhost"})
            return client.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False


def _announce(listener: socket.socket, setup_path: str | None) -> None:
    from django.conf import settings

    host, port = _local_address(listener)
    address = settings.PUBLIC_URL or (f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
    lines = [
        f"Collex is running at {address}/",
        f"It keeps its data in {settings.DATA_DIR}. Ctrl-C stops it.",
    ]
    if setup_path:
        lines += [
            "",
            "Create the administrator's account with this link. It works once:",
            address + setup_path,
        ]
    click.echo("\n".join(lines))


def _watch(programs: list[Child]) -> NoReturn:
    while True:
        time.sleep(0.5)
        try:
            folders.socket_folder("run")  # Renews the link in /tmp, if one is needed.
            if postgres.is_private() and not postgres.is_ready():
                postgres.join()
                _log("PostgreSQL had stopped, and runs again.")
            for child in programs:
                if child.revive():
                    _log(f"{child.name} had stopped, and runs again.")
        except (UserError, OSError) as error:  # Such as a full disk, which may pass.
            _log(str(error))
            time.sleep(5)


def _log(message: str) -> None:
    with suppress(OSError):  # The log may be on the disk that is full.
        click.echo(message, err=True)
