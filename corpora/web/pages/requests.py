"""Small things that the corpus pages do with a request."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from corpora.base.errors import Stale, UserError


def number(text: str | None) -> int:
    """0 for whatever is not a sensible number."""
    return int(text) if text and text.isdecimal() and len(text) < 18 else 0


def status_after(problem: UserError | None) -> int:
    """That of a page which shows its form again."""
    return 200 if problem is None else 409 if isinstance(problem, Stale) else 400


@contextmanager
def telling_failure(request: HttpRequest) -> Iterator[None]:
    """A `UserError` ends the block, and shows on the next page."""
    try:
        yield
    except UserError as error:
        messages.error(request, str(error))
