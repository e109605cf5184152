"""Where Collex keeps things."""

import hashlib
import os
import stat
import sys
from pathlib import Path

from corpora.base.errors import UserError

# A socket's path stops at 103 bytes on macOS, and the socket's own name needs some of them.
LONGEST_SOCKET_FOLDER = 85


def data_dir() -> Path:
    if chosen := os.environ.get("COLLEX_DATA_DIR"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0 and sys.platform == "linux":
        return Path("/var/lib/collex")
    import platformdirs

    return platformdirs.user_data_path("collex")


def private_folder(name: str = "") -> Path:
    """A folder in the data folder, made if need be, that no other local user can enter."""
    root = data_dir()
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        (root / name).mkdir(mode=0o700, exist_ok=True)
    except (PermissionError, FileExistsError, NotADirectoryError, FileNotFoundError) as error:
        raise UserError(
            f"Cannot use {root} as the data folder: {error.strerror}. "
            "Set COLLEX_DATA_DIR to a folder that you can write to."
        ) from error
    return root / name


def socket_folder(name: str) -> Path:
    """A path to a folder in the data folder that is short and plain enough to hold a socket."""
    folder = data_dir() / name
    path = str(folder)
    # libpq reads a comma as a list of hosts, and Redis's address is a URL.
    if len(path) <= LONGEST_SOCKET_FOLDER and path.isascii() and not set(path) & set(",?#%;"):
        return folder
    links = Path(f"/tmp/collex-{os.geteuid()}")
    links.mkdir(mode=0o700, exist_ok=True)
    found = links.lstat()
    if found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
        raise UserError(
            f"Collex needs {links} for itself, but others have access to it. "
            "Remove it, or set COLLEX_DATA_DIR to a short path."
        )
    link = links / hashlib.sha256(os.fsencode(folder)).hexdigest()[:20]
    try:
        link.symlink_to(folder)
    except FileExistsError:
        os.utime(link, follow_symlinks=False)  # The system clears old entries out of /tmp.
    return link
