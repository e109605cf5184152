"""Which broker Celery uses: REDIS_URL, the private Redis of `collex serve`, or a folder."""

import os
from typing import Any

from collex_site.folders import private_folder, socket_folder
from collex_site.servers.locks import is_held
from collex_site.servers.programs import redis_program
from corpora.base.errors import UserError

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


def celery_settings() -> dict[str, Any]:
    if url := os.environ.get("REDIS_URL"):
        return _redis_settings(url.replace("unix://", "redis+socket://", 1))
    if (private_folder("run") / "redis.conf").exists() and is_held("serve"):
        return _redis_settings(f"redis+socket://{socket_folder('run')}/redis.sock")
    messages = private_folder("messages")
    return {
        "broker_url": "filesystem://localhost",
        "broker_transport": "collex_site.servers.folder_transport:Transport",
        "broker_transport_options": {
            "data_folder_in": str(messages),
            "data_folder_out": str(messages),
            "control_folder": str(messages / "control"),
            "polling_interval": 0.05,
        },
    }


def _redis_settings(url: str) -> dict[str, Any]:
    # Without these, a publisher keeps trying a dead broker for seconds while a page waits.
    options = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 2}
    # Nudges need no redelivery, and a worker whose acknowledgement fails never takes another message.
    options["ack_emulation"] = False
    return {"broker_url": url, "broker_transport_options": options}


def check_redis_url() -> None:
    """Refuses a wrong REDIS_URL at the start, since workers would wait for it in silence."""
    if not (url := os.environ.get("REDIS_URL")):
        return
    import redis

    try:
        with redis.Redis.from_url(
            url.replace("redis+socket://", "unix://", 1), socket_timeout=5, socket_connect_timeout=5
        ) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        raise UserError(
            f"Cannot use Redis: {str(error).rstrip('.')}. Check that Redis 6.2 or later runs and that "
            "REDIS_URL is right, or unset it."
        ) from error
