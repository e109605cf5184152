"""What readers are told, and what they give."""

from collections.abc import Iterable
from dataclasses import dataclass

from corpora.base import limits
from corpora.base.errors import Problem, UserError
from corpora.base.spelling import clean


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. An empty value means: find out."""

    language: str = "en"
    format: str = ""
    encoding: str = ""
    columns: tuple[str, ...] = ()
    paragraphs: str = ""
    text_column: str = ""
    keep_tags: bool = False
    keep_boilerplate: bool = False
    most_words: int = 0  # A file of raw text is read no further than the text that reaches them.
    bring_back: bool = False  # whether texts that were removed from the corpus may join it again
    # Of an upload with translations: all its languages. The first takes the files whose names have none.
    languages: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # JSON gives a list back.
        object.__setattr__(self, "columns", tuple(self.columns))
        object.__setattr__(self, "languages", tuple(self.languages))


class Boilerplate(str):
    """A paragraph that came with a text and is no part of it, such as a menu, a licence or code."""


class Segment(str):
    """A paragraph whose translation has the same id."""

    id: str

    @classmethod
    def of(cls, text: str, parallel_id: str) -> "Segment":
        segment = cls(text)
        segment.id = parallel_id
        return segment


@dataclass(frozen=True)
class RawText:
    """A text for the parser. Take its paragraphs before asking the reader for the next item."""

    name: str
    metadata: dict[str, str]
    paragraphs: Iterable[str]


@dataclass(frozen=True)
class Conllu:
    """Whole sentences as ten-column CoNLL-U, in UTF-8 with LF.

    `first_line` is the file's line of the block's first line, or 0 where the lines do not correspond.
    A text goes on into the next block unless `# newdoc` starts a new one.
    """

    data: bytes
    first_line: int
    needs_parsing: bool = False


Item = RawText | Conllu | Problem


class Unreadable(UserError):
    """A file that cannot be read on. The message starts with the file's name."""

    def __init__(self, file: str, message: str, line: int | None = None) -> None:
        self.problem = Problem(file, message, line)
        super().__init__(file, message, line)

    def __str__(self) -> str:
        return str(self.problem)


def clean_name(name: str) -> str:
    """A text's or file's name, shortened at the front, where paths differ least."""
    name = clean(name)
    return name if len(name) <= limits.NAME_CHARACTERS else "…" + name[1 - limits.NAME_CHARACTERS :]


def clean_metadata(fields: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Fields that have a name and a value, within the limits."""
    metadata: dict[str, str] = {}
    for key, value in fields:
        # "=" ends the key, in a CoNLL-U comment as in a filter.
        key = clean(key.replace("=", " "))[: limits.METADATA_CHARACTERS].rstrip()
        value = clean(value[: 4 * limits.METADATA_CHARACTERS])[: limits.METADATA_CHARACTERS].rstrip()
        if key and value and len(metadata) < limits.METADATA_FIELDS:
            metadata.setdefault(key, value)
    return metadata


def size_in_words(size: int) -> str:
    return f"{size // limits.GB} GB" if size >= limits.GB else f"{size // limits.MB} MB"


def words_of(names: str) -> frozenset[str]:
    return frozenset(names.split())
