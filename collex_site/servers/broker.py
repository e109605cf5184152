"""Which broker Celery uses: REDIS_URL, the private Redis of `collex serve`, or a folder."""

import os
from typing import Any

from collex_site.folders import private_folder, socket_folder
from collex_site.servers.locks import is_held
from collex_site.servers.programs import redis_program

# Messages are only nudges, so nothing is saved.
REDIS_CONFIGURATION = """\
port 0
unixsocket redis.sock
unixsocketperm 600
save ""
appendonly no
loglevel warning
logfile ../logs/redis.log
"""


def prepare_private_redis() -> list[str] | None:
    """The command that starts it in the folder `run`, or None if there is to be none."""
    configuration = private_folder("run") / "redis.conf"
    program = None if os.environ.get("REDIS_URL") else redis_program()
    if program is None:
        configuration.unlink(missing_ok=True)
        return None
    private_folder("logs")
    configuration.write_text(REDIS_CONFIGURATION)
    return [program, str(configuration)]


def address() -> tuple[str, dict[str, Any]]:
    """The broker's URL and transport options."""
    # Without this, a publisher keeps trying a dead broker for seconds while a page waits.
    redis_options = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 5}
    if url := os.environ.get("REDIS_URL"):
        return url.replace("unix://", "redis+socket://", 1), redis_options
    if (private_folder("run") / "redis.conf").exists() and is_held("serve"):
        return f"redis+socket://{socket_folder('run')}/redis.sock", redis_options
    messages = private_folder("messages")
    (messages / "queue").mkdir(exist_ok=True)
    return "filesystem://", {
        "data_folder_in": str(messages / "queue"),
        "data_folder_out": str(messages / "queue"),
        "control_folder": str(messages / "control"),
        "polling_interval": 0.05,
    }
