"""The private PostgreSQL cluster. Every process holds a share in it, and the last one out stops it.

It listens only on a socket inside its own folder, which no other user can enter.
"""

import atexit
import fcntl
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from collex_site.folders import data_dir, private_folder, socket_folder
from collex_site.servers.locks import exclusive, is_held, open_lock, try_lock, wait_until
from collex_site.servers.programs import postgres_programs
from corpora.base.errors import UserError

FOLDER = "postgres"
SOCKET = ".s.PGSQL.5432"
ROLE = "collex"
PATIENCE = 600  # Seconds. Recovery after a crash replays up to max_wal_size.
LONGEST_LOG = 5_000_000
WAL_SEGMENT = 16 << 20

OPTIONS = {
    "listen_addresses": "",
    "port": "5432",
    # Relative to the cluster, so that the length of its path does not matter.
    "unix_socket_directories": ".",
    "max_connections": str(150 + 4 * (os.cpu_count() or 1)),
    # Reads rely on the system's cache. A bulk load then reaches the disk as it goes, and leaves
    # little for the stop that the command waits for.
    "shared_buffers": "32MB",
    "backend_flush_after": "2MB" if sys.platform == "linux" else "0",
    "work_mem": "32MB",
    "maintenance_work_mem": "256MB",
    "random_page_cost": "1.1",
    "jit": "off",
    # Bulk loads write less, and every commit still reaches the disk.
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "max_logical_replication_workers": "0",
    "wal_buffers": "16MB",
    "wal_init_zero": "off",
    "max_wal_size": "2GB",
    "log_checkpoints": "off",
    # A failed statement can hold a corpus's text.
    "log_min_error_statement": "panic",
}

_share: int | None = None
_server: subprocess.Popen[bytes] | None = None


class DiskFull(UserError):
    """PostgreSQL cannot start until there is room."""


def is_private() -> bool:
    return not os.environ.get("DATABASE_URL")


def connection_settings() -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.postgresql",
        "HOST": str(socket_folder(FOLDER)),
        "PORT": OPTIONS["port"],
        "NAME": "postgres",
        "USER": ROLE,
    }


def join() -> None:
    """Makes sure that the cluster runs, and keeps it from being stopped until this process ends."""
    global _share
    with exclusive("postgres-control"):
        if _share is None:
            _share = open_lock("postgres-users")
            fcntl.flock(_share, fcntl.LOCK_SH)
            atexit.register(_leave_at_exit, os.getpid())
        # A server may be starting, stopping, or gone but for a last busy connection.
        if not wait_until(lambda: is_ready() or not _is_alive(), PATIENCE):
            raise _failure("does not answer")
        if not is_ready():
            _start()


def leave() -> None:
    global _share
    if _share is None or not _cluster().parent.exists():
        return
    with exclusive("postgres-control"):
        if try_lock(_share) and _is_alive() and (pid := server_pid()):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGINT)
            wait_until(lambda: not _is_alive(), PATIENCE)
        fcntl.flock(_share, fcntl.LOCK_UN)
        os.close(_share)
        _share = None


def _leave_at_exit(owner: int) -> None:
    if os.getpid() == owner:  # Forked children inherit exit handlers.
        with suppress(KeyboardInterrupt):
            leave()


def is_ready() -> bool:
    return _status()[7:8] == ["ready"] and _listens()


def lacks_room() -> bool:
    return is_private() and shutil.disk_usage(data_dir()).free < WAL_SEGMENT


def server_pid() -> int | None:
    return next((int(line) for line in _status()[:1] if line.isdigit()), None)


def _cluster() -> Path:
    return data_dir() / FOLDER


def _log() -> Path:
    return private_folder("logs") / "postgres.log"


def _status() -> list[str]:
    try:
        lines = (_cluster() / "postmaster.pid").read_text(errors="replace").split("\n")
    except FileNotFoundError:
        return []
    return [line.strip() for line in lines]


def _listens() -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(socket_folder(FOLDER) / SOCKET)) == 0


def _is_alive() -> bool:
    if _server:
        _server.poll()  # Collects its exit status.
    return is_held("postgres") or _listens()


def _start() -> None:
    global _server
    cluster = _cluster()
    if _log().exists() and _log().stat().st_size > LONGEST_LOG:
        _log().replace(_log().with_suffix(".old"))
    if not cluster.exists():
        _create()
    programs = postgres_programs(int((cluster / "PG_VERSION").read_text()))
    # No server is alive, but after a reboot the process id in these could be someone else's.
    for leftover in ("postmaster.pid", f"{SOCKET}.lock"):
        (cluster / leftover).unlink(missing_ok=True)
    options = [f"--{name}={value}" for name, value in OPTIONS.items()]
    server = _server = _spawn([str(programs / "postgres"), *options], cluster)
    wait_until(lambda: is_ready() or server.poll() is not None, PATIENCE)
    if not is_ready():
        raise _failure("did not start")


def _create() -> None:
    """Builds the cluster aside, so that an interrupted first start leaves no half of one."""
    initdb = postgres_programs() / "initdb"
    draft = _cluster().with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    private_folder(draft.name)
    options = ["--encoding=UTF8", "--locale=C", "--auth-local=trust", "--auth-host=reject", "--no-sync"]
    if _spawn([str(initdb), f"--username={ROLE}", *options], draft).wait() != 0:
        raise _failure("could not create its files")
    wait_until(lambda: not _is_alive(), PATIENCE)
    draft.rename(_cluster())


def _spawn(command: list[str], cluster: Path) -> subprocess.Popen[bytes]:
    """Runs a PostgreSQL program on the cluster, out of reach of the terminal's Ctrl-C."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    environment |= {"PGDATA": str(cluster), "LC_ALL": "C", "TZ": "UTC"}
    identity: dict[str, Any] = {}
    if os.geteuid() == 0:
        identity = _hand_over(cluster)
    cluster.chmod(0o700)
    alive, folder = open_lock("postgres"), os.open(cluster, os.O_RDONLY)
    try:
        fcntl.flock(alive, fcntl.LOCK_EX)
        if identity:
            # The server's user reaches its own folder this way without entering those above it.
            environment["PGDATA"] = f"/proc/self/fd/{folder}"
        with _log().open("ab") as log:
            return subprocess.Popen(
                command,
                cwd="/",
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=(alive, folder),
                start_new_session=True,
                **identity,
            )
    finally:
        os.close(alive)
        os.close(folder)


def _hand_over(cluster: Path) -> dict[str, Any]:
    """PostgreSQL refuses to run as root, so an ordinary user gets the cluster."""
    if sys.platform != "linux":
        raise UserError("PostgreSQL does not run as root. Run Collex as an ordinary user, without sudo.")
    owner = cluster.stat()
    user, group = owner.st_uid, owner.st_gid
    if user == 0:
        try:
            account = pwd.getpwnam("postgres")
        except KeyError:
            account = pwd.getpwnam("nobody")
        user, group = account.pw_uid, account.pw_gid
        for path in (*cluster.rglob("*"), cluster):
            os.chown(path, user, group, follow_symlinks=False)
    return {"user": user, "group": group, "extra_groups": []}


def _failure(what: str) -> UserError:
    lines = _log().read_text(errors="replace").strip().splitlines()[-6:] if _log().exists() else []
    # On a full disk, the log may not get to say so.
    if lacks_room() or any("No space left" in line for line in lines):
        return DiskFull(
            f"The disk is full, so PostgreSQL {what}. Make room for {data_dir()}; nothing is lost."
        )
    quoted = "".join(f"\n  {line}" for line in lines)
    return UserError(f"PostgreSQL {what}. The end of {_log()} says:{quoted}\nPut that right and try again.")
