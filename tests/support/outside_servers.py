"""PostgreSQL and Redis that the installations under test know only by their URLs."""

import socket
import subprocess
from contextlib import contextmanager

from collex_site.servers import programs
from tests.support.server import Collex


@contextmanager
def outside_servers(folder):
    """Gives the environment that names them, and PostgreSQL's process id."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [programs.redis_program(), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with Collex(folder) as host, subprocess.Popen(command, stdout=subprocess.DEVNULL) as redis:
        try:
            # Ending without the exit handlers leaves the cluster running.
            sockets = host.python(
                "import os; from django.db import connection as c\n"
                "c.cursor().execute('CREATE DATABASE team')\n"
                "print(c.settings_dict['HOST'], flush=True); os._exit(0)"
            )
            urls = {
                "DATABASE_URL": f"postgresql://collex@/team?host={sockets.strip()}",
                "REDIS_URL": f"redis://127.0.0.1:{port}/0",
            }
            yield urls, host.postgres_pid()
        finally:
            redis.kill()
