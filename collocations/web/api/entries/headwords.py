"""The headword list and its drafts."""

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router, Schema
from pydantic import Field

from collocations.entries import drafts, headwords
from collocations.entries.headwords import MOST_HEADWORDS, Added, Filter, Listed, Seen, Status
from collocations.entries.naming import find_headword
from collocations.queries.options import Tag
from collocations.web.api.entries.common import Id, OfWord, answer, done, reading, writing
from corpora.base.options import Text
from corpora.jobs import status
from corpora.models import Role

router = Router(tags=["headwords"])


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
    per_column: int = Field(drafts.PER_COLUMN, ge=1, le=drafts.MOST_PER_COLUMN)


@router.get("/corpora/{corpus}/headwords", response=list[Listed])
def list_headwords(request: HttpRequest, corpus: str, wanted: Query[Filter]) -> HttpResponse:
    """The team's list, in its order."""
    found = reading(request, corpus)
    return answer(
        headwords.with_counts(found, headwords.filtered(found, headwords.headword_list(found), wanted))
    )


@router.post("/corpora/{corpus}/headwords", response=Added)
def add_headwords(request: HttpRequest, corpus: str, body: Adding) -> HttpResponse:
    """Adds words to the end of the list."""
    found, user = writing(request, corpus)
    named = [(each.word, each.pos) for each in body.words]
    return answer(headwords.add_headwords(found, user, named, body.text, body.assignee))


@router.patch("/corpora/{corpus}/headwords", response={204: None})
def update_headwords(request: HttpRequest, corpus: str, body: Updating) -> HttpResponse:
    """Sets the status or the assignee of some headwords."""
    headwords.update_headwords(*writing(request, corpus), body.headwords, body.status, body.assignee)
    return done()


@router.post("/corpora/{corpus}/headwords/removal", response={204: None})
def remove_headwords(request: HttpRequest, corpus: str, body: Removing) -> HttpResponse:
    """Takes headwords off the list. The decisions about them stay."""
    headwords.remove_headwords(writing(request, corpus, Role.EDITOR)[0], body.ids)
    return done()


@router.get("/corpora/{corpus}/headwords/next", response=Listed | None)
def next_headword(request: HttpRequest, corpus: str, word: Text = "", pos: Tag = "") -> HttpResponse:
    """Your next open headword after `word`, or else the next that is nobody's."""
    found = reading(request, corpus)
    after = find_headword(found, word, pos)[0] if word else None
    return answer(headwords.next_headword(found, request.user.get_username(), after))


@router.post("/corpora/{corpus}/headwords/finished", response={204: None})
def finish_headword(request: HttpRequest, corpus: str, body: OfWord) -> HttpResponse:
    """Sets an open headword to "to-review", or for an editor to "done"."""
    found, user = writing(request, corpus)
    headwords.finish(found, user, find_headword(found, body.word, body.pos)[0])
    return done()


@router.get("/corpora/{corpus}/drafting", response=status.Status)
def drafting_status(request: HttpRequest, corpus: str) -> HttpResponse:
    """The state is `ready` when no drafting is under way."""
    return answer(drafts.drafting_status(reading(request, corpus)))


@router.post("/corpora/{corpus}/drafting", response={202: status.Status})
def start_drafting(request: HttpRequest, corpus: str, body: Drafting) -> HttpResponse:
    """Has a worker draft every open headword. The new drafts replace all earlier ones."""
    found, _ = writing(request, corpus, Role.EDITOR)
    drafts.start_drafting(found, body.per_column)
    return answer(drafts.drafting_status(found), 202)


@router.delete("/corpora/{corpus}/drafting", response={204: None})
def stop_drafting(request: HttpRequest, corpus: str) -> HttpResponse:
    """Stops the drafting. The earlier drafts stay."""
    drafts.stop_drafting(writing(request, corpus, Role.EDITOR)[0])
    return done()


@router.delete("/corpora/{corpus}/drafts", response={204: None})
def discard_drafts(request: HttpRequest, corpus: str, word: Text = "", pos: Tag = "") -> HttpResponse:
    """Discards what is unchecked of one headword or, for an editor, of all."""
    found, _ = writing(request, corpus, Role.LEXICOGRAPHER if word else Role.EDITOR)
    drafts.discard_drafts(found, find_headword(found, word, pos)[0] if word else None)
    return done()
