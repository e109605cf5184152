"""Lets a request's body in, within the limits, whether or not it announces its length."""

import tempfile
from typing import BinaryIO, cast

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, UnreadablePostError

from collex_site import error_pages
from corpora.base import limits
from corpora.jobs.running import has_room
from corpora.web.api import resumable

_FILES = "multipart/form-data"
_BYTES_AT_ONCE = 1 << 16


def admit(request: HttpRequest) -> HttpResponse | None:
    """Returns the refusal, if any. The CSRF check reads a whole upload before any view asks who sent it."""
    if "chunked" in request.META.get("HTTP_TRANSFER_ENCODING", "").lower():
        return _gather(request)
    length = request.META.get("CONTENT_LENGTH") or ""
    size = int(length) if length.isdecimal() else 0
    if refusal := _refusal(request, size):
        return refusal
    # Half of a form would pass for the whole. Half of a resumable upload's piece is worth keeping.
    if size and request.content_type not in (_FILES, resumable.PIECE):
        try:
            if len(request.body) < size:
                return error_pages.broken_off(request)
        except UnreadablePostError:
            return error_pages.broken_off(request)
    return None


def _refusal(request: HttpRequest, size: int) -> HttpResponse | None:
    if size > limits.UPLOAD_BYTES:
        return error_pages.too_large(request)
    if size > limits.ANONYMOUS_BODY_BYTES and not request.user.is_authenticated:
        return error_pages.too_large_for_visitors(request)
    if request.content_type == resumable.PIECE:
        return resumable.piece_too_large() if size > limits.PIECE_BYTES else None
    if request.content_type != _FILES and size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        return error_pages.bad_request(request, RequestDataTooBig())
    if request.content_type == _FILES and size > limits.ANONYMOUS_BODY_BYTES and not has_room(size):
        return error_pages.no_room(request)
    return None


def _gather(request: HttpRequest) -> HttpResponse | None:
    """Django takes a body without a length for an empty one. From here on, this one has a length."""
    body = tempfile.SpooledTemporaryFile(  # noqa: SIM115 (it lasts as long as the request)
        limits.PIECE_BYTES if request.content_type == resumable.PIECE else limits.ANONYMOUS_BODY_BYTES,
        dir=str(settings.FILE_UPLOAD_TEMP_DIR),
    )
    while True:
        try:
            data = request.META["wsgi.input"].read(_BYTES_AT_ONCE)
        except OSError:
            return error_pages.broken_off(request)
        if not data:
            break
        if refusal := _refusal(request, body.tell() + len(data)):
            return refusal
        body.write(data)
    request.META["CONTENT_LENGTH"] = str(body.tell())
    del request.META["HTTP_TRANSFER_ENCODING"]
    vars(request).pop("headers", None)
    body.seek(0)
    request._stream = cast(BinaryIO, body)
    return None
