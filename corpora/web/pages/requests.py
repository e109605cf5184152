"""Small things that the corpus pages do with a request."""

from corpora.base.errors import Stale, UserError
from corpora.web.frame import telling_failure as telling_failure


def number(text: str | None) -> int:
    """0 for whatever is not a sensible number."""
    return int(text) if text and text.isdecimal() and len(text) < 18 else 0


def status_after(problem: UserError | None) -> int:
    """That of a page which shows its form again."""
    return 200 if problem is None else 409 if isinstance(problem, Stale) else 400
