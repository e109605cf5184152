"""The headword list and its drafts."""

from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja import Query, Schema
from pydantic import Field

from collocations.entries import drafts, headwords
from collocations.entries.headwords import MOST_HEADWORDS, Added, Filter, Listed, Seen, Status
from collocations.entries.keys import as_json
from collocations.entries.naming import find_headword
from collocations.queries.drafting.draft import MOST_PER_COLUMN, PER_COLUMN
from collocations.queries.options import Tag
from collocations.web.api.entries.common import Id, OfWord
from corpora.base.options import Text
from corpora.jobs import status
from corpora.library.access import corpus_for
from corpora.models import Corpus, Role
from corpora.web.api.routes import Routes

routes = Routes("headwords", Role.LEXICOGRAPHER, encode=as_json)


class Adding(Schema):
    text: str = Field("", max_length=10_000_000, description="As it would be pasted: one headword a line.")
    words: list[OfWord] = Field(
        [], max_length=MOST_HEADWORDS, description="With `pos`, a form stays as it is."
    )
    assignee: Text = ""


class Updating(Schema):
    headwords: list[Seen] = Field(max_length=MOST_HEADWORDS)
    status: Status | None = None
    assignee: Text | None = Field(None, description="A user name. Empty frees the headwords.")


class Removing(Schema):
    ids: list[Id] = Field(max_length=MOST_HEADWORDS)


class Drafting(Schema):
    per_column: int = Field(PER_COLUMN, ge=1, le=MOST_PER_COLUMN, description="The most; evidence decides.")


@routes.get("/corpora/{corpus}/headwords")
def list_headwords(corpus: Corpus, wanted: Query[Filter]) -> list[Listed]:
    """The team's list, in its order."""
    return headwords.with_counts(corpus, headwords.filtered(corpus, headwords.headword_list(corpus), wanted))


@routes.post("/corpora/{corpus}/headwords")
def add_headwords(corpus: Corpus, user: User, body: Adding) -> Added:
    """Adds words to the end of the list."""
    named = [(each.word, each.pos) for each in body.words]
    return headwords.add_headwords(corpus, user, named, body.text, body.assignee)


@routes.patch("/corpora/{corpus}/headwords")
def update_headwords(corpus: Corpus, user: User, body: Updating) -> None:
    """Sets the status or the assignee of some headwords."""
    headwords.update_headwords(corpus, user, body.headwords, body.status, body.assignee)


@routes.post("/corpora/{corpus}/headwords/removal", Role.EDITOR)
def remove_headwords(corpus: Corpus, body: Removing) -> None:
    """Takes headwords off the list. The decisions about them stay."""
    headwords.remove_headwords(corpus, body.ids)


@routes.get("/corpora/{corpus}/headwords/next")
def next_headword(request: HttpRequest, corpus: Corpus, word: Text = "", pos: Tag = "") -> Listed | None:
    """Your next open headword after `word`, or else the next that is nobody's."""
    after = find_headword(corpus, word, pos)[0] if word else None
    return headwords.next_headword(corpus, request.user.get_username(), after)


@routes.post("/corpora/{corpus}/headwords/finished")
def finish_headword(corpus: Corpus, user: User, body: OfWord) -> None:
    """Sets an open headword to "to-review", or for an editor to "done"."""
    headwords.finish(corpus, user, find_headword(corpus, body.word, body.pos)[0])


@routes.get("/corpora/{corpus}/drafting")
def drafting_status(corpus: Corpus) -> status.Status:
    """The state is `ready` when no drafting is under way."""
    return drafts.drafting_status(corpus)


@routes.post("/corpora/{corpus}/drafting", Role.EDITOR, status=202)
def start_drafting(corpus: Corpus, body: Drafting) -> status.Status:
    """Has a worker draft every open headword. The new drafts replace all earlier ones."""
    drafts.start_drafting(corpus, body.per_column)
    return drafts.drafting_status(corpus)


@routes.delete("/corpora/{corpus}/drafting", Role.EDITOR)
def stop_drafting(corpus: Corpus) -> None:
    """Stops the drafting. The earlier drafts stay."""
    drafts.stop_drafting(corpus)


@routes.post("/corpora/{corpus}/drafts")
def draft_one(corpus: Corpus, body: OfWord) -> None:
    """Drafts one entry at once. The new draft replaces its earlier one."""
    drafts.draft_one(corpus, *find_headword(corpus, body.word, body.pos))


@routes.delete("/corpora/{corpus}/drafts")
def discard_drafts(request: HttpRequest, corpus: str, word: Text = "", pos: Tag = "") -> None:
    """Discards what is unchecked of one headword or, for an editor, of all."""
    found = corpus_for(request.user, corpus, Role.LEXICOGRAPHER if word else Role.EDITOR)
    drafts.discard_drafts(found, find_headword(found, word, pos)[0] if word else None)
