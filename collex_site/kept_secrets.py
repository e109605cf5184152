"""Secrets that lie in the data folder."""

import os
import secrets

from collex_site.folders import data_dir, private_folder
from collex_site.servers.locks import exclusive


def secret(name: str) -> str:
    """A random string that is kept in the data folder. All processes get the same one."""
    path = private_folder() / name
    with exclusive(name):
        if not path.exists():
            draft = path.with_suffix(".new")
            draft.touch(mode=0o600)
            with draft.open("w") as file:
                file.write(secrets.token_urlsafe(42))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        return path.read_text().strip()


def forget_secret(name: str) -> None:
    with exclusive(name):  # Someone may have found the file, and not yet read it.
        (data_dir() / name).unlink(missing_ok=True)
