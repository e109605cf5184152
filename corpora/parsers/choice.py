"""Which parser and model a corpus uses."""

from dataclasses import dataclass

from corpora.base.errors import UserError


class ModelUnavailable(UserError):
    """The model is not on this machine and could not be fetched. Trying again later may work."""


@dataclass(frozen=True)
class ParserChoice:
    """`model` is empty for the default, or names a package, an installed model or an absolute folder."""

    parser: str = "stanza"
    language: str = "en"
    model: str = ""


@dataclass(frozen=True)
class ModelOption:
    """One line in the menu of models."""

    parser: str
    model: str
    label: str
    languages: tuple[str, ...] | None  # None stands for all.
    words_per_second: int  # On one core; good enough for a first estimate of the wait.
