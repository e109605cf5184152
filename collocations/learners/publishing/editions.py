"""Publishing, withdrawing, and what readers get."""

import threading
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Annotated

import orjson
import xxhash
from cachetools import LRUCache, cached
from django.db import IntegrityError, transaction
from pydantic import AfterValidator, Field

from collocations.entries.style import Style
from collocations.learners.publishing import finding
from collocations.learners.publishing.compiling import compile_entries
from collocations.learners.publishing.contents import Page
from collocations.learners.publishing.models import Dictionary, Order, Publication, WordPage
from collocations.learners.speech import ORIGINAL, page_languages
from corpora.base import sql
from corpora.base.errors import NotFound, UserError
from corpora.base.facts import main_code
from corpora.base.options import Options
from corpora.base.spelling import clean, shortened
from corpora.jobs.queue import Progress
from corpora.library.access import check_quotable
from corpora.library.revisions import REVISION_HELP, Parts, check_revision, revision_of, take_turn
from corpora.models import Corpus

EDITIONS_KEPT, HEADWORDS_IN_A_PART = 5, 200
LONGEST_TITLE, LONGEST_SLUG, LONGEST_PROSE = 200, 80, 20_000
_PAGES_AT_ONCE = 200
_ONLINE = """
    SELECT id, digest, published FROM publishing_dictionary
    JOIN publishing_publication ON dictionary_id = corpus_id AND number = online WHERE slug = %s
"""
_PAGES = """
    SELECT content FROM publishing_wordpage
    WHERE publication_id = %s AND position >= %s AND position < %s ORDER BY position
"""

Line = Annotated[str, Field(max_length=LONGEST_TITLE), AfterValidator(clean)]
Prose = Annotated[
    str,
    Field(max_length=LONGEST_PROSE),
    AfterValidator(lambda text: "\n".join(map(clean, text.splitlines())).strip()),
]


class Front(Options):
    """What the owner says about a dictionary."""

    title: Line = Field("", title="Title")
    introduction: Prose = Field("", title="Introduction", description="Plain text, a paragraph to a line.")
    credits: Prose = Field("", title="Credits")
    slug: Line = Field("", title="Address", description="It follows /dictionaries/. Empty: from the title.")
    page_language: Line = Field("", title="Language of the pages")
    revision: str | None = Field(None, description=REVISION_HELP)

    @property
    def parts(self) -> Parts:
        fields = Front.model_fields.items()
        return {f"“{field.title}”": getattr(self, name) for name, field in fields if field.title}


@dataclass(frozen=True)
class Outcome:
    number: int
    is_new: bool  # unless nothing has changed since that edition
    entries: int
    left_out: list[str]  # headwords that are done, and have nothing checked

    @property
    def message(self) -> str:
        entries = f"{self.entries:,} {'entry' if self.entries == 1 else 'entries'}"
        said = f"Edition {self.number} is online, with {entries}." + " Nothing has changed." * (
            not self.is_new
        )
        if not self.left_out:
            return said
        named = shortened(", ".join(self.left_out), 300)
        return f"{said} Done, but left out since nothing in them is checked ({len(self.left_out):,}): {named}"


@dataclass(frozen=True)
class Edition:
    """A publication, opened for reading."""

    stored: Publication

    @cached_property
    def style(self) -> Style:
        return Style.model_validate(self.stored.style)

    @cached_property
    def index(self) -> finding.Index:
        return finding.Index(self.stored.words, self.stored.language)

    @cached_property
    def parts(self) -> list[list[str]]:
        """The headwords in runs, for browsing."""
        headwords = [each.word for each in self.index.words if each.is_headword]
        return [
            headwords[at : at + HEADWORDS_IN_A_PART] for at in range(0, len(headwords), HEADWORDS_IN_A_PART)
        ]

    def page(self, position: int) -> Page:
        return self._pages(position, 1)[0]

    def pages(self) -> Iterator[Page]:
        for start in range(0, len(self.index.words), _PAGES_AT_ONCE):
            yield from self._pages(start, _PAGES_AT_ONCE)

    def _pages(self, start: int, count: int) -> list[Page]:
        if not (rows := sql.execute(_PAGES, [self.stored.pk, start, start + count], prepare=True)):
            raise NotFound("This edition is no longer kept.")
        return [Page.unpacked(content) for (content,) in rows]


def published(slug: str) -> Edition:
    """A withdrawn dictionary looks like one that never was."""
    if not (rows := sql.execute(_ONLINE, [slug_of(slug)], prepare=True)):
        raise NotFound("There is no such dictionary.")
    return _opened(*rows[0])


@cached(LRUCache(16), lock=threading.Lock())
def _opened(pk: int, digest: str, published: datetime) -> Edition:
    """A restored backup may give an id to another publication."""
    if not (stored := Publication.objects.filter(pk=pk).first()):
        raise NotFound("This edition is no longer kept.")
    return Edition(stored)


def dictionary_of(corpus: Corpus) -> Dictionary | None:
    return Dictionary.objects.filter(corpus=corpus).first()


def publications(corpus: Corpus) -> list[Publication]:
    """The latest first."""
    return list(Publication.objects.filter(dictionary=corpus.pk).defer("words").order_by("-number"))


def kept_edition(corpus: Corpus, number: int | None) -> Edition:
    """Without a number, the one that is online, or else the latest."""
    dictionary, kept = dictionary_of(corpus), publications(corpus)
    if not dictionary:
        raise UserError("Nothing has been published yet.")
    wanted = number or dictionary.online or kept[0].number
    if not (found := next((each for each in kept if each.number == wanted), None)):
        raise UserError(
            f"There is no edition {wanted}. Kept are: {', '.join(str(each.number) for each in kept)}."
        )
    return Edition(found)


def front_of(corpus: Corpus) -> Front:
    """That of the latest edition, as a start for the next."""
    language = main_code(corpus.language)
    front = Front(page_language=language if language in page_languages() else ORIGINAL)
    if dictionary := dictionary_of(corpus):
        latest, said = publications(corpus)[0], ("title", "introduction", "credits", "page_language")
        front = Front(slug=dictionary.slug, **{name: getattr(latest, name) for name in said})
    return front.but(revision=revision_of(front.parts))


def slug_of(text: str) -> str:
    """Letters of any script, with their marks, and digits."""
    signs = (sign if unicodedata.category(sign)[0] in "LMN" else " " for sign in clean(text.lower()))
    return "-".join("".join(signs).split())[:LONGEST_SLUG].rstrip("-")


def checked(corpus: Corpus, front: Front) -> Front:
    """With its address and its language."""
    check_quotable(corpus.owner, corpus)
    saved = front_of(corpus)
    if not front.title:
        raise UserError("Give the dictionary a title.")
    if not (slug := slug_of(front.slug or front.title)):
        raise UserError("The address needs a letter or a digit. Type one.")
    if (language := front.page_language or saved.page_language) not in page_languages():
        raise UserError(f"The pages can speak these languages: {', '.join(page_languages())}.")
    if Dictionary.objects.filter(slug=slug).exclude(corpus=corpus).exists():
        raise _taken(slug)
    front = front.but(slug=slug, page_language=language)
    check_revision(front.revision, "the dictionary", saved.parts, front.parts)
    return front


def _taken(slug: str) -> UserError:
    return UserError(f"The address “{slug}” is taken. Choose another.")


@transaction.atomic
def call_off(corpus: Corpus) -> None:
    """Takes the corpus's turn. No edition that was ordered earlier can then undo the owner's next step."""
    take_turn(corpus)
    corpus.jobs.filter(kind="edition").delete()
    Order.objects.filter(corpus=corpus).delete()


def publish(corpus: Corpus, front: Front, progress: Progress | None = None) -> Outcome:
    """Puts the finished entries online, as they are now. Only an order's job has `progress`."""
    front, made = checked(corpus, front), compile_entries(corpus, progress or (lambda share: None))
    if not made.entries:
        raise UserError(
            "No headword that is done has anything checked. Accept some collocations, and publish again."
            if made.empty
            else "No entry is finished. Set the status of some headwords to “done”, and publish again."
        )
    fields = front.model_dump(exclude={"slug", "revision"}) | {
        "language": corpus.language,
        "style": made.style.model_dump(),
        "levels": made.levels.names if made.levels else [],
        "are_bands": bool(made.levels and made.levels.are_bands),
        "entries": made.entries,
    }
    words = finding.packed(made.words)
    digest = xxhash.xxh3_128_hexdigest(b"".join([orjson.dumps(fields), words, *made.pages]))
    with transaction.atomic():
        if progress:
            take_turn(corpus)
        else:
            call_off(corpus)
        checked(corpus, front)  # again, since compiling takes a while
        kept = publications(corpus)
        is_new = not kept or kept[0].digest != digest
        number = (kept[0].number if kept else 0) + is_new
        try:
            Dictionary.objects.update_or_create(
                corpus=corpus, defaults={"slug": front.slug, "online": number}
            )
        except IntegrityError:
            raise _taken(front.slug) from None
        if is_new:
            new = Publication.objects.create(
                dictionary_id=corpus.pk, number=number, digest=digest, words=words, **fields
            )
            pages = (
                WordPage(publication=new, position=at, content=each) for at, each in enumerate(made.pages)
            )
            WordPage.objects.bulk_create(pages, 1000)
            Publication.objects.filter(pk__in=[each.pk for each in kept[EDITIONS_KEPT - 1 :]]).delete()
    return Outcome(number, is_new, made.entries, made.empty)


@transaction.atomic
def put_online(corpus: Corpus, number: int) -> None:
    """One of the editions that are kept."""
    call_off(corpus)
    Dictionary.objects.filter(corpus=corpus).update(online=kept_edition(corpus, number).stored.number)


def withdraw(corpus: Corpus) -> None:
    """The editions and the address are kept."""
    call_off(corpus)
    if not Dictionary.objects.filter(corpus=corpus).update(online=None):
        raise UserError("Nothing has been published yet.")
