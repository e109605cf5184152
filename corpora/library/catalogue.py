"""Naming, creating and listing corpora."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from corpora.base.errors import UserError
from corpora.base.limits import READER_LINES
from corpora.base.spelling import clean
from corpora.jobs.status import corpus_status
from corpora.library.access import named
from corpora.library.revisions import Parts, check_revision, take_turn
from corpora.models import Corpus
from corpora.parsers import ParserChoice

LONGEST_NAME = 80


@dataclass(frozen=True)
class Summary:
    name: str
    language: str
    state: str
    texts: int
    sentences: int
    tokens: int


def summaries(corpora: Iterable[Corpus]) -> list[Summary]:
    return [summary(corpus) for corpus in sorted(corpora, key=lambda corpus: corpus.name.lower())]


def summary(corpus: Corpus) -> Summary:
    state, version = corpus_status(corpus).state, corpus.version
    size = (version.texts, version.sentences, version.tokens) if version else (0, 0, 0)
    return Summary(corpus.name, corpus.language, state, *size)


def checked_name(text: str) -> str:
    """A name for a corpus or a database. It becomes one segment of an address."""
    name = " ".join(clean(text).split())
    if not name.strip(".") or len(name) > LONGEST_NAME or set(name) & set("/\\~"):
        raise UserError(f"A name needs 1 to {LONGEST_NAME} characters, and none of / \\ ~. Choose another.")
    return name


def _full_name(title: str, namer: User | None) -> str:
    """With a suffix per person, "this name is taken" never gives away another's private corpus.

    Plain names are for commands, and for the one who set Collex up and may see what commands add.
    """
    name = checked_name(title)
    if namer is None or (namer.is_superuser and not User.objects.filter(pk__lt=namer.pk).exists()):
        return name
    return f"{name}~{namer.username}"


@contextmanager
def _unless_taken(name: str) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise UserError(f"The name “{clean(name)}” is taken. Choose another.") from None


def create_corpus(title: str, choice: ParserChoice, owner: User | None, *, public: bool = False) -> Corpus:
    with _unless_taken(title):
        return Corpus.objects.create(
            name=_full_name(title, owner),
            language=choice.language,
            parser=choice.parser,
            model=choice.model,
            owner=owner,
            public=public,
        )


def rename_corpus(corpus: Corpus, title: str, user: User) -> None:
    if checked_name(title) == corpus.title:
        return  # It keeps its address, whoever gave it.
    name = _full_name(title, user)
    with _unless_taken(title):
        Corpus.objects.filter(pk=corpus.pk).update(name=name)
    corpus.name = name


def sharing_parts(corpus: Corpus) -> Parts:
    """For the revision of what readers may get."""
    return {
        "the corpus": "public" if corpus.public else "private",
        "the bound on a reader's lines": corpus.reader_lines or False,
        "the budget of visitors": corpus.visitor_budget,
    }


@transaction.atomic
def _change(corpus: Corpus, revision: str | None, **fields: object) -> None:
    before = sharing_parts(take_turn(corpus))
    Corpus.objects.filter(pk=corpus.pk).update(**fields)
    corpus.refresh_from_db()
    check_revision(revision, "these settings", before, sharing_parts(corpus))  # A refusal rolls it back.


def set_public(corpus: Corpus, public: bool, revision: str | None = None) -> None:
    _change(corpus, revision, public=public)


def set_limits(
    corpus: Corpus, reader_lines: int | None, visitor_budget: bool, revision: str | None = None
) -> None:
    if reader_lines is not None and reader_lines not in READER_LINES:
        raise UserError(
            f"The bound on a reader's lines must be a number from {READER_LINES[0]} to {READER_LINES[-1]:,}. "
            "Choose one, or lift the bound."
        )
    _change(corpus, revision, reader_lines=reader_lines, visitor_budget=visitor_budget)


def typed_lines(text: str) -> int | None:
    """A bound as people type it. What is no number becomes 0, which `set_limits` refuses."""
    return None if text == "all" else int(text) if text.isdecimal() and len(text) < 10 else 0


def existing_corpus(name: str) -> Corpus:
    """For commands, whose user may see every corpus."""
    if corpus := named(clean(name)):
        return corpus
    names = ", ".join(Corpus.objects.order_by("name").values_list("name", flat=True))
    remedy = f"The corpora are: {names}." if names else "Make one with `collex add`."
    raise UserError(f"There is no corpus “{name}”. {remedy}")
