"""The files in a folder on this machine. Whatever cannot be read is an input too, which says why."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from corpora.intake.batches import Input
from corpora.readers import Unreadable
from corpora.readers.items import clean_name

_NO_TARGET = "this link leads nowhere, and was skipped. Mend or delete it."
_LEADS_UP = "this link leads to a folder around this one, and was skipped. Add that folder if you want it."
_NO_FILE = "this is neither a file nor a folder, and was skipped. To read a pipe, name it in the command."


def file_input(name: str, path: Path) -> Input:
    return Input(name, path.stat().st_size, lambda: path.open("rb"))


def files_in(folder: Path) -> Iterator[Input]:
    """Links are followed, and each subfolder is read once. Hidden files are left out."""
    root = folder.resolve()
    seen = {root}

    def walk(path: Path) -> Iterator[Input]:
        name = path.relative_to(folder).as_posix() if path != folder else root.name
        try:
            if path.is_file():
                yield file_input(name, path)
                return
            if not path.is_dir():
                raise Unreadable(clean_name(name), _NO_TARGET if path.is_symlink() else _NO_FILE)
            real = path.resolve()
            if real in root.parents:
                raise Unreadable(clean_name(name), _LEADS_UP)
            if path != folder and (real in seen or (path.is_symlink() and _is_listed(real, root))):
                return
            seen.add(real)
            inside = sorted(each for each in path.iterdir() if not each.name.startswith("."))
        except (OSError, Unreadable) as error:
            yield Input(clean_name(name), 0, partial(_fail, error))
            return
        for each in inside:
            yield from walk(each)

    return walk(folder)


def _is_listed(folder: Path, root: Path) -> bool:
    """Whether it is read under its own name."""
    return folder.is_relative_to(root) and not any(p.startswith(".") for p in folder.relative_to(root).parts)


def _fail(error: Exception) -> BinaryIO:
    raise error
