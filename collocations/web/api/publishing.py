"""The published dictionary, and the plain look-up."""

from dataclasses import dataclass
from datetime import datetime

from django.http import HttpRequest, HttpResponseBase
from ninja import Query, Schema
from pydantic import Field

from collocations.entries.typesetting import typeset
from collocations.learners.look_up import LookUp, LookUpOptions, plain_look_up, source_for_learners
from collocations.learners.publishing import editions
from collocations.learners.publishing.contents import Mention
from collocations.learners.publishing.editions import Front, Outcome
from collocations.learners.publishing.reading import Search, find
from collocations.web.learners.dictionary import site_download
from collocations.web.pages.publishing import Choice
from corpora.base.options import Count
from corpora.models import Corpus, Role
from corpora.web.api.routes import Routes

routes = Routes("learners", Role.OWNER)


@dataclass(frozen=True)
class KeptEdition:
    number: int
    published: datetime
    title: str
    entries: int


@dataclass(frozen=True)
class Publishing:
    online: int | None
    front: Front
    editions: list[KeptEdition]


class Online(Schema):
    online: Count | None = Field(description="An edition's number. Null withdraws the dictionary.")


@dataclass(frozen=True)
class PrintedParagraph:
    style: str
    text: str


@dataclass(frozen=True)
class Reading:
    title: str
    edition: int
    published: datetime
    levels: list[str]
    word: str | None
    is_guess: bool
    others: list[str]
    entries: list[list[PrintedParagraph]]
    mentions: list[Mention]


@routes.get("/corpora/{corpus}/dictionary")
def publishing(corpus: Corpus) -> Publishing:
    """Which edition is online, and those that are kept."""
    dictionary, kept = editions.dictionary_of(corpus), editions.publications(corpus)
    listed = [KeptEdition(each.number, each.published, each.title, each.entries) for each in kept]
    return Publishing(dictionary.online if dictionary else None, editions.front_of(corpus), listed)


@routes.patch("/corpora/{corpus}/dictionary")
def change_online(corpus: Corpus, body: Online) -> Publishing:
    """Withdraws the dictionary, or puts an earlier edition online."""
    if body.online is None:
        editions.withdraw(corpus)
    else:
        editions.put_online(corpus, body.online)
    return publishing(corpus)


@routes.post("/corpora/{corpus}/dictionary/editions")
def publish(corpus: Corpus, body: Front) -> Outcome:
    """Publishes the entries that are done. Fields that are left out stay as in the last edition."""
    return editions.publish(corpus, editions.front_of(corpus).but(**body.model_dump(exclude_unset=True)))


@routes.get("/corpora/{corpus}/dictionary/site")
def site(corpus: Corpus, choice: Query[Choice]) -> HttpResponseBase:
    """An edition as a static site, in a ZIP file."""
    return site_download(editions.kept_edition(corpus, choice.edition), choice.level)


@routes.get("/dictionaries/{slug}")
def read(slug: str, search: Query[Search]) -> Reading:
    """Searches a published dictionary. It takes no account."""
    edition = editions.published(slug)
    stored, found = edition.stored, find(edition, search)
    about = stored.title, stored.number, stored.published, stored.levels
    if not (article := found.article):
        return Reading(*about, None, False, [], [], [])
    entries = [
        [PrintedParagraph(each.style, each.text) for each in typeset(entry, edition.style, stored.language)]
        for entry in article.entries
    ]
    return Reading(*about, article.word, found.is_guess, found.others, entries, article.mentions)


@routes.get("/corpora/{corpus}/look-up", Role.READER)
def look_up(request: HttpRequest, corpus: Corpus, options: Query[LookUpOptions]) -> LookUp:
    """Drafted collocations, good examples and similar words, without scores."""
    return plain_look_up(source_for_learners(corpus, request.user), options)
