"""Corrections of the parser in the API."""

from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema

from corpora.library.access import corpus_for
from corpora.library.corrections import ListedCorrection, correct_word, listed_for, undo_correction
from corpora.models import Role
from corpora.web.access import writer
from corpora.web.api.common import json_response

router = Router(tags=["corrections"])


class NewCorrection(Schema):
    word: str = Field(description="The lemma that is wrong.")
    pos: str = Field("", description="Its UPOS tag. The default is its commonest.")
    to_word: str = Field("", description="The right lemma. The default is the same.")
    to_pos: str = Field("", description="The right tag. The default is the same.")


@router.get("/corpora/{corpus}/corrections", response=list[ListedCorrection])
def list_corrections(request: HttpRequest, corpus: str) -> HttpResponse:
    """The corrections, oldest first."""
    return json_response(listed_for(corpus_for(request.user, corpus), request.user))


@router.post("/corpora/{corpus}/corrections", response={201: ListedCorrection})
def add_correction(request: HttpRequest, corpus: str, new: NewCorrection) -> HttpResponse:
    """For editors: merge or change a lemma or its tag. It holds once the corpus is `ready` again."""
    found = corpus_for(request.user, corpus, Role.EDITOR)
    return json_response(correct_word(found, writer(request), **new.model_dump()), 201)


@router.delete("/corpora/{corpus}/corrections/{number}", response={204: None})
def delete_correction(request: HttpRequest, corpus: str, number: int) -> HttpResponse:
    """For editors: undo a correction."""
    undo_correction(corpus_for(request.user, corpus, Role.EDITOR), number)
    return HttpResponse(status=204)
