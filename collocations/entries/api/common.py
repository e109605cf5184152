"""Access and answers, the same for all of these routes."""

from typing import Annotated, Any

import orjson
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from ninja import Schema
from pydantic import Field

from collocations.entries.keys import as_json
from collocations.entries.naming import Spelling
from collocations.options import Tag
from corpora.access import corpus_for
from corpora.api import json_response, writer
from corpora.models import Corpus, Role

Id = Annotated[int, Field(ge=0, lt=2**63)]


class OfWord(Schema):
    word: Spelling
    pos: Tag = ""


def reading(request: HttpRequest, corpus: str) -> Corpus:
    """Decisions, comments and names are for the team, even where the corpus is public."""
    return corpus_for(request.user, corpus, Role.LEXICOGRAPHER)


def writing(request: HttpRequest, corpus: str, role: Role = Role.LEXICOGRAPHER) -> tuple[Corpus, User]:
    return corpus_for(request.user, corpus, role), writer(request)


def answer(value: Any, status: int = 200) -> HttpResponse:
    return json_response(orjson.Fragment(as_json(value)), status)


def done() -> HttpResponse:
    return HttpResponse(status=204)
