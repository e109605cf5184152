"""What a corpus is like: its size and state, what was skipped, and which sentences repeat."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, compress
from typing import Literal
from uuid import UUID

import numpy as np
from django.conf import settings
from django.db.models import Case, Count, Exists, OuterRef, QuerySet, Sum, When

from corpora.base.arrays import Array
from corpora.jobs.status import Status, corpus_status
from corpora.library.catalogue import Summary
from corpora.library.parts import check_own_texts, parts_of
from corpora.library.versions import token_index
from corpora.library.withheld import are_readable
from corpora.models import Corpus, File, Text
from corpora.parsers import ParserChoice, missing_parser
from corpora.store.cache import stored
from corpora.store.repeats import sentence_hashes
from corpora.store.sentences import written

FILES_PER_PAGE = 50
MOST_REPEATS = 500
_FILES_WITH_MOST = 20


@dataclass(frozen=True)
class Details(Summary):
    scheme: str
    public: bool
    reader_lines: int | None  # from one query; None where readers get all
    visitor_budget: bool
    status: Status
    notice: str  # Why raw text cannot be added, where nothing parses the language.
    parts: list[str]  # of a combination


def details(corpus: Corpus, *, for_editor: bool) -> Details:
    status, version = corpus_status(corpus), corpus.version
    if not for_editor:  # The message may name paths on the server.
        status = Status(status.state, status.activity, status.share, status.seconds_left)
    size = (version.texts, version.sentences, version.tokens) if version else (0, 0, 0)
    notice = missing_parser(ParserChoice(corpus.parser, corpus.language, corpus.model), settings.MODELS_DIR)
    return Details(
        corpus.name,
        corpus.language,
        status.state,
        *size,
        scheme=corpus.scheme,
        public=corpus.public,
        reader_lines=corpus.reader_lines,
        visitor_budget=corpus.visitor_budget,
        status=status,
        notice=notice,
        parts=[part.corpus.name for part in parts_of(corpus)],
    )


@dataclass(frozen=True)
class FileReport:
    file: str
    added: datetime
    texts: int  # how many joined the corpus all the same
    problems: list[str]


@dataclass(frozen=True)
class Boilerplate:
    """How many words were left out of how many files, and the words of those that lost the most."""

    words: int
    files: int
    most: list[tuple[str, int]]


def boilerplate(files: QuerySet[File]) -> Boilerplate:
    has_texts = Exists(Text.objects.filter(file=OuterRef("pk"), removed=False))
    files = files.filter(has_texts, boilerplate_words__gt=0)
    totals = files.aggregate(words=Sum("boilerplate_words", default=0), files=Count("pk"))
    most = files.order_by("-boilerplate_words", "pk").values_list("name", "boilerplate_words")
    return Boilerplate(**totals, most=list(most[:_FILES_WITH_MOST]) if totals["files"] else [])


@dataclass(frozen=True)
class Report:
    """The files in which something was skipped, the latest upload first.

    `notes` are on texts that the corpus knew: what was repeated, replaced, kept out or kept twice.
    """

    count: int
    files: list[FileReport]
    noted_files: int
    notes: list[str]
    boilerplate: Boilerplate


def _files_with(corpus: Corpus, what: Literal["problems", "notes"]) -> QuerySet[File]:
    return File.objects.filter(upload__corpus=corpus).exclude(**{what: []}).order_by("-upload", "pk")


def report(
    corpus: Corpus, start: int = 0, size: int = FILES_PER_PAGE, *, latest_notes: bool = False
) -> Report:
    files, noted = _files_with(corpus, "problems"), _files_with(corpus, "notes")
    rows = files.values_list("name", "upload__created", "text_count", "problems")[start : start + size]
    read = File.objects.filter(upload__corpus=corpus)
    if latest_notes:
        latest = corpus.uploads.order_by("pk").last()
        noted, read = noted.filter(upload=latest), read.filter(upload=latest)
    # A folder that is added again has many files that are merely there already.
    only_repeated = Case(When(repeated=True, text_count=0, notes__1__isnull=True, then=1), default=0)
    notes = noted.order_by("-upload", only_repeated, "pk").values_list("notes", flat=True)[
        start : start + size
    ]
    return Report(
        files.count(), [FileReport(*row) for row in rows], noted.count(), [*chain(*notes)], boilerplate(read)
    )


def all_problems(corpus: Corpus) -> Iterator[tuple[str, str]]:
    """And then the notes."""
    for what in ("problems", "notes"):
        for name, messages in _files_with(corpus, what).values_list("name", what).iterator():
            yield from ((name, message) for message in messages)


@dataclass(frozen=True)
class Repeat:
    sentence: str
    times: int
    tokens: int  # in all copies but the first


@dataclass(frozen=True)
class Repeats:
    """The totals count all copies but the first. The list has those that take the most room."""

    sentences: int
    tokens: int
    repeats: list[Repeat]


@dataclass(frozen=True)
class _Counted:
    sentences: int
    tokens: int
    first: Array
    times: Array
    surplus: Array


@stored("repeats", format=1)
def _count_repeats(version_key: UUID) -> _Counted:
    tokens = token_index(version_key).tokens
    _, first, times = np.unique(sentence_hashes(tokens), return_index=True, return_counts=True)
    first, times, starts = first[times > 1], times[times > 1], tokens.sentence_starts
    surplus = (times - 1) * (starts[first + 1] - starts[first])
    top = np.lexsort([first, -surplus])[:MOST_REPEATS]
    return _Counted(int((times - 1).sum()), int(surplus.sum()), first[top], times[top], surplus[top])


def repeats(corpus: Corpus) -> Repeats:
    check_own_texts(corpus)
    if not (corpus.version and corpus.version.tokens):
        return Repeats(0, 0, [])
    index, found = token_index(corpus.version.key), _count_repeats(corpus.version.key)
    texts = [sentence.text for sentence in written(index, found.first)] if found.sentences else []
    listed = map(Repeat, texts, found.times.tolist(), found.surplus.tolist())
    readable = are_readable(corpus.pk, index, index.tokens.sentence_starts[found.first])
    return Repeats(found.sentences, found.tokens, list(compress(listed, readable)))
