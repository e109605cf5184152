"""The backup file and its manifest."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel, Field, ValidationError

from corpora.base.errors import UserError
from corpora.store import packing

FORMAT = 1
MANIFEST = "collex-backup.json"
_MANIFEST_BYTES = 10 << 20
# What zipfile raises depends on which byte is wrong.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OverflowError, OSError)


class Table(BaseModel):
    columns: dict[str, str]  # names and types, in the order of the data
    last_ids: dict[str, Annotated[int, Field(ge=1, lt=1 << 63)]]  # per column that counts up
    parts: Annotated[int, Field(ge=0)]


class Formats(BaseModel):
    """The part of the manifest that no later format may change."""

    format: int
    chunk_format: int


class Manifest(Formats):
    collex: str
    created: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]


def member(table: str, part: int = 0) -> str:
    return f"tables/{table}/{part:06}.copy"


def damaged(path: Path) -> UserError:
    return UserError(
        f"{path} is damaged or incomplete, or is not a backup of Collex. Nothing was changed. "
        "Copy the file again, or use another backup."
    )


def too_new(path: Path) -> UserError:
    return UserError(f"{path} was made by a newer Collex. Nothing was changed. Upgrade Collex to restore it.")


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except _DAMAGE:
        return False


@contextmanager
def verified(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Opens a backup, after testing the checksum of every part."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            with archive.open(MANIFEST) as part:
                text = part.read(_MANIFEST_BYTES)
            formats = Formats.model_validate_json(text)
            if formats.format > FORMAT or formats.chunk_format > packing.FORMAT:
                raise too_new(path)
            manifest = Manifest.model_validate_json(text)
            present = set(archive.namelist()) - {MANIFEST}
            complete = len(present) == sum(table.parts for table in manifest.tables.values())
            parts = (member(name, n) for name, table in manifest.tables.items() for n in range(table.parts))
            if not complete or set(parts) != present or archive.testzip():
                raise damaged(path)
        except (*_DAMAGE, ValidationError) as error:
            raise damaged(path) from error
        yield archive, manifest
