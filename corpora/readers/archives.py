"""The files inside an upload. Members are streamed, and nothing is ever written under their names."""

import bz2
import errno
import gzip
import io
import lzma
import re
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import IO, Any, Self, cast

from corpora.base import limits
from corpora.base.errors import Problem
from corpora.base.spelling import clean
from corpora.readers.items import Unreadable, clean_metadata, clean_name, size_in_words
from corpora.readers.source import Source

_COMPRESSIONS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_PACKING_SUFFIX = re.compile(r"\.(gz|gzip|bz2|xz)$", re.IGNORECASE)
PACKING_IN_PATH = re.compile(r"(\.(zip|tar|tgz|gz|gzip|bz2|xz))+(?=/|$)", re.IGNORECASE)
_LITTER = re.compile(
    r"(^|/)(__MACOSX|\.git|\.svn|\.hg|\.ipynb_checkpoints)/"
    r"|(^|/)(\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*|~\$[^/]*|\.~lock\.[^/]*)$",
    re.IGNORECASE,
)
# Zip files that are one document, not a collection.
_DOCUMENT_SUFFIXES = {".docx", ".xlsx", ".xlsm", ".pptx", ".odt", ".ott", ".ods", ".odp", ".epub", ".pages"}
_DOCUMENT_PARTS = (b"[Content_Types].xml", b"mimetypeapplication/", b"_rels/", b"docProps/", b"xl/")
_DAMAGE = (
    EOFError, OSError, ValueError, OverflowError, IndexError, NotImplementedError, RecursionError,
    struct.error, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError,
)  # fmt: skip
_SKIPPED_LINK = "a link or special file was skipped. Put the file itself into the archive."


class _PastLimit(Unreadable):
    """Ends the whole upload, whereas a damaged inner archive ends only itself."""


def unpack(name: str, file: IO[bytes]) -> Iterator[Source | Problem]:
    """The upload itself, or the members of the archive that it is. `name` may be a relative path."""
    parts = _path(name)
    if _LITTER.search("/".join(parts)):
        return
    upload = _Upload(clean_name("/".join(parts)), file)
    source = Source(upload.name, file.read)
    yield from upload.contents(source, parts[:-1], depth=0, seekable=file)


@contextmanager
def damage_reported(name: str) -> Iterator[None]:
    """Turn the ways in which packed data can be broken into one message."""
    try:
        yield
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise  # A full disk is not the file's fault.
        raise Unreadable(
            name,
            "the file is incomplete, damaged or packed by an unusual method. "
            "Copy, save or pack it again, and add the new file.",
        ) from error


def zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> Callable[[int], bytes]:
    """A function that reads on in the member."""
    if member.flag_bits & 1:
        raise Unreadable(name, "the file is protected by a password. Pack it again without one.")
    with damage_reported(name):
        if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return _guarded(archive.open(member).read, name)
        stream = archive.open(member)
    return _guarded(partial(_read_in_sips, stream), name)


def _read_in_sips(stream: Any, _size: int) -> bytes:
    """With bzip2 and LZMA, zipfile unpacks all that it takes in, and 50 bytes can hold 45 MB."""
    stream.MIN_READ_SIZE = 64
    data = b""
    while not data and not stream._eof:
        data = stream._read1(64)
    return data


def _guarded(read: Callable[[int], bytes], name: str) -> Callable[[int], bytes]:
    def guarded(size: int) -> bytes:
        with damage_reported(name):
            return read(size)

    return guarded


def _path(name: str) -> list[str]:
    parts = clean(name).replace("\\", "/").split("/")
    return [part.strip() for part in parts if part.strip() not in ("", ".", "..")] or ["unnamed"]


def _zip_name(member: zipfile.ZipInfo) -> str:
    if not member.flag_bits & 0x800:
        # macOS and Linux write UTF-8 names without saying so.
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


class _TarMember(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        # tarfile takes a missing or broken header for the end, and would drop the rest in silence.
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error)) from error

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        # Long names and extended headers are read into memory whole.
        if self.size < 0 or (not self.isreg() and self.size > limits.MB):
            raise tarfile.ReadError("oversized header")
        return cast(tarfile.TarInfo, super()._proc_member(archive))  # type: ignore[misc]


class _Upload:
    """Walks through one upload and keeps it within the limits."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self.name = name
        self.file = file
        self.size = file.seek(0, io.SEEK_END)
        file.seek(0)
        self.unpacked = 0
        self.members = 0
        self.refusal = ""
        if self.size > limits.UPLOAD_BYTES:
            self.refuse(f"an upload may have at most {size_in_words(limits.UPLOAD_BYTES)}. Split it.")

    def refuse(self, reason: str) -> None:
        self.refusal = reason
        raise _PastLimit(self.name, reason)

    def check_size(self, unpacked: int, packed: int) -> None:
        if unpacked > limits.UNPACKED_BYTES:
            size = size_in_words(limits.UNPACKED_BYTES)
            self.refuse(f"an upload may unpack to at most {size}. Split it into several.")
        if unpacked > limits.UNPACK_ALLOWANCE_BYTES + limits.UNPACK_RATIO * packed:
            self.refuse(
                f"it unpacks to more than {limits.UNPACK_RATIO} times its size, which text does not. "
                "If it is what you want, unpack it and add the files."
            )

    def count_members(self, count: int) -> None:
        self.members += count
        if self.members > limits.ARCHIVE_MEMBERS:
            self.refuse(f"an upload may hold at most {limits.ARCHIVE_MEMBERS:,} files. Split it.")

    def metered(self, read: Callable[[int], bytes]) -> Callable[[int], bytes]:
        def metered(size: int) -> bytes:
            data = read(size)
            self.unpacked += len(data)
            self.check_size(self.unpacked, self.packed())
            return data

        return metered

    def packed(self) -> int:
        """How much of the upload has been used, so that a bomb is refused at its start."""
        return self.size if self.members else self.file.tell()

    def contents(
        self, source: Source, folders: list[str], depth: int, seekable: IO[bytes] | None = None
    ) -> Iterator[Source | Problem]:
        head = source.peek(4096)
        opener = next((opener for magic, opener in _COMPRESSIONS.items() if re.match(magic, head)), None)
        is_tar = head[257:263] in (b"ustar\0", b"ustar ") or (source.suffix == ".tar" and b"\0" in head)
        is_zip = (
            head.startswith((b"PK\x03\x04", b"PK\x05\x06"))
            and source.suffix not in _DOCUMENT_SUFFIXES
            and (source.suffix == ".zip" or not head[30:].startswith(_DOCUMENT_PARTS))
        )
        if not (opener or is_tar or is_zip):
            levels = [(f"folder{level}", folder) for level, folder in enumerate(folders, 1)]
            source.metadata = clean_metadata([("folder", folders[-1]), *levels] if folders else [])
            yield source
        elif depth >= limits.ARCHIVE_NESTING:
            raise source.unreadable(
                f"archives may be packed at most {limits.ARCHIVE_NESTING} deep. Unpack the inner ones."
            )
        elif opener:
            stream = self.metered(_guarded(opener(source).read1, source.name))
            inner_name = _PACKING_SUFFIX.sub("", source.inner_name or source.name)
            yield from self.contents(Source(source.name, stream, inner_name=inner_name), folders, depth + 1)
        else:
            members = self.zip_members(source, seekable) if is_zip else self.tar_members(source)
            yield from self.walk(source.name, members, folders, depth + 1)

    def walk(
        self,
        name: str,
        members: Iterator[tuple[str, Callable[[str], Any] | None]],
        above: list[str],
        depth: int,
    ) -> Iterator[Source | Problem]:
        empty = True
        for member_name, open_member in members:
            parts = _path(member_name)
            if _LITTER.search(path := "/".join(parts)):
                continue
            empty = False
            path = clean_name(f"{name}/{path}")
            try:
                if open_member is None:
                    raise Unreadable(path, _SKIPPED_LINK)
                yield from self.contents(Source(path, open_member(path)), above + parts[:-1], depth)
            except _PastLimit:
                raise
            except Unreadable as error:
                yield error.problem
            if self.refusal:
                # The reader of that member met the limit.
                self.refuse(self.refusal)
        if empty:
            yield Problem(name, "the archive holds no files. Check that it is the right one.")

    def zip_members(
        self, source: Source, seekable: IO[bytes] | None
    ) -> Iterator[tuple[str, Callable[[str], Any] | None]]:
        with nullcontext(seekable) if seekable else source.seekable() as file:
            with damage_reported(source.name):
                archive = zipfile.ZipFile(file)
            members = archive.infolist()
            self.count_members(len(members))
            self.check_size(self.unpacked + sum(member.file_size for member in members), self.size)
            for member in members:

                def open_member(path: str, member: zipfile.ZipInfo = member) -> Callable[[int], bytes]:
                    return self.metered(zip_member(archive, member, path))

                if not member.filename.endswith(("/", "\\")):
                    is_link = stat.S_ISLNK(member.external_attr >> 16 & 0xFFFF)
                    yield _zip_name(member), None if is_link else open_member

    def tar_members(self, source: Source) -> Iterator[tuple[str, Callable[[str], Any] | None]]:
        with (
            damage_reported(source.name),
            tarfile.open(fileobj=cast(IO[bytes], source), mode="r|", tarinfo=_TarMember) as archive,
        ):
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]
                self.count_members(1)
                # Skipping a member means reading through it, however long it claims to be.
                self.check_size(member.size, self.size)
                if member.isreg() and not member.issparse():
                    read = cast(IO[bytes], archive.extractfile(member)).read
                    yield member.name, partial(_guarded, read)
                elif not member.isdir():
                    yield member.name, None
        # The checksum of a packed tar file comes after the last member.
        for _ in source.chunks():
            pass
