"""What goes wrong, in words for the user."""

from dataclasses import dataclass


class UserError(Exception):
    """A failure that the user can put right. The message gives the cause and the remedy."""

    page_status = 400  # of a page that shows it


class Stale(UserError):
    """An edit of something that has changed meanwhile. `current` is what it has become."""

    page_status = 409

    def __init__(self, message: str, current: object = None) -> None:
        super().__init__(message)
        self.current = current


class NotFound(Exception):
    """It does not exist, or is private. This is no `UserError`, so no page explains it and tells which."""


class Forbidden(Exception):
    """The user's role does not allow it. This is no `UserError` either: it ends the request."""


@dataclass(frozen=True)
class Problem:
    """Something in a file that was skipped, while the rest went on."""

    file: str
    message: str
    line: int | None = None

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.message}"
