"""Uploads that survive a dropped connection. A library speaks the tus protocol; this is its storage."""

import json
import time
from datetime import datetime
from typing import Any

import psycopg
from django.contrib.auth.models import User
from django.db import OperationalError, transaction
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from resumable_upload import Storage, TusServerCore

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.intake.arrivals import TOO_LARGE, check_room, waiting
from corpora.intake.originals import extend_original
from corpora.jobs.running import DISK_FULL, has_room
from corpora.models import Original
from corpora.readers.items import clean_name, size_in_words

SECONDS_OUT_OF_TURN = 3
PIECE = "application/offset+octet-stream"


class _Originals(Storage):
    """One sender's files, for the length of one transaction."""

    def __init__(self, sender: User) -> None:
        self._sender = sender

    def _locked(self, key: str) -> Original | None:
        return waiting(self._sender).select_for_update().filter(key=key).first()

    def create_upload(
        self,
        upload_id: str,
        upload_length: int | None,
        metadata: dict[str, str],
        expires_at: datetime | None = None,
        is_partial: bool = False,
    ) -> None:
        if upload_length is None:
            raise UserError("Give the file's size as Upload-Length.")
        check_room(self._sender, upload_length)
        name = clean_name(metadata.get("filename", "")) or "upload"
        Original.objects.create(
            key=upload_id,
            sender=self._sender,
            name=name,
            size=0,
            announced_size=upload_length,
            announced_metadata=json.dumps(metadata),
        )

    def get_upload(self, upload_id: str) -> dict[str, Any] | None:
        if (found := self._locked(upload_id)) is None:
            return None
        metadata = json.loads(found.announced_metadata)
        return {"offset": found.size, "upload_length": found.announced_size, "metadata": metadata}

    def write_chunk(self, upload_id: str, offset: int, data: bytes) -> None:
        original = self._locked(upload_id)
        if original is None or offset + len(data) > original.announced_size:
            raise UserError("This is more than the announced Upload-Length.")
        extend_original(original, data)

    def update_offset(self, upload_id: str, offset: int) -> None:
        """Writing has moved it, under the row's lock."""

    def update_offset_atomic(self, upload_id: str, expected_offset: int, new_offset: int) -> bool:
        return True

    def delete_upload(self, upload_id: str) -> None:
        waiting(self._sender).filter(key=upload_id).delete()

    # Downloads are off, and the workers delete what is abandoned.

    def read_file(self, upload_id: str) -> bytes:
        raise NotImplementedError

    def get_expired_uploads(self) -> list[str]:
        raise NotImplementedError

    def cleanup_expired_uploads(self) -> int:
        raise NotImplementedError


class _Server(TusServerCore):
    SUPPORTED_EXTENSIONS = ["creation", "creation-with-upload", "termination", "checksum"]


def respond(request: HttpRequest, sender: User, base_path: str) -> HttpResponse:
    size = int(request.headers.get("Content-Length") or 0)
    if size > limits.PIECE_BYTES:
        return piece_too_large()
    if size > 0 and not has_room(size):
        request.read()  # A browser that is still sending would see a lost connection, and not the cause.
        return _refusal(507, DISK_FULL)
    server = _Server(_Originals(sender), base_path, max_size=limits.UPLOAD_BYTES, disable_concatenation=True)
    try:
        # Before the transaction, so that a slow sender holds no lock. `request.body` would keep
        # the piece in memory until the next garbage collection.
        body = request.read()
        if "Upload-Wait" in request.headers:
            _await_turn(request, sender)
        with transaction.atomic():
            status, headers, answer = server.handle_request(
                request.method or "", request.path, dict(request.headers), body
            )
    except UnreadablePostError:
        return _refusal(408, "The connection broke off. Ask for the offset, and go on from there.")
    except UserError as error:
        return _refusal(400, str(error))
    except OperationalError as error:
        if isinstance(error.__cause__, psycopg.errors.DiskFull):
            return _refusal(507, DISK_FULL)
        raise
    if status == 413:
        return _refusal(status, TOO_LARGE)
    return HttpResponse(answer, "text/plain; charset=utf-8", status, headers=headers)


def _await_turn(request: HttpRequest, sender: User) -> None:
    """The upload page sends two pieces at once, and the second may arrive first."""
    key, offset = request.path.rpartition("/")[2], request.headers.get("Upload-Offset", "")
    if request.method == "PATCH" and offset.isdecimal() and len(offset) < 18:
        is_behind = waiting(sender).filter(key=key, size__lt=int(offset)).exists
        start = time.monotonic()
        while is_behind() and (waited := time.monotonic() - start) < SECONDS_OUT_OF_TURN:
            time.sleep(0.003 + waited / 10)


def piece_too_large() -> HttpResponse:
    return _refusal(413, f"Send at most {size_in_words(limits.PIECE_BYTES)} in one request.")


def _refusal(status: int, message: str) -> HttpResponse:
    return HttpResponse(message, "text/plain; charset=utf-8", status, headers={"Tus-Resumable": "1.0.0"})
