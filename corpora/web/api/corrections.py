"""Corrections of the parser in the API."""

from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja import Field, Schema

from corpora.library.corrections import ListedCorrection, correct_word, listed_for, undo_correction
from corpora.models import Corpus, Role
from corpora.web.api.routes import Routes

routes = Routes("corrections")


class NewCorrection(Schema):
    word: str = Field(description="The lemma that is wrong.")
    pos: str = Field("", description="Its UPOS tag. The default is its commonest.")
    to_word: str = Field("", description="The right lemma. The default is the same.")
    to_pos: str = Field("", description="The right tag. The default is the same.")


@routes.get("/corpora/{corpus}/corrections")
def list_corrections(request: HttpRequest, corpus: Corpus) -> list[ListedCorrection]:
    """The corrections, oldest first."""
    return listed_for(corpus, request.user)


@routes.post("/corpora/{corpus}/corrections", Role.EDITOR, status=201)
def add_correction(corpus: Corpus, user: User, new: NewCorrection) -> ListedCorrection:
    """For editors: merge or change a lemma or its tag. It holds once the corpus is `ready` again."""
    return correct_word(corpus, user, **new.model_dump())


@routes.delete("/corpora/{corpus}/corrections/{number}", Role.EDITOR)
def delete_correction(corpus: Corpus, number: int) -> None:
    """For editors: undo a correction."""
    undo_correction(corpus, number)
