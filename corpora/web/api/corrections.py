"""Corrections of the parser in the API."""

from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja import Field, Schema

from corpora.base.options import Text
from corpora.library.corrections import ListedCorrection, correct_word, listed_for, undo_correction
from corpora.library.mistakes import Mistake, dismiss, likely_mistakes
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


class Dismissing(Schema):
    word: Text
    pos: Text
    dismissed: bool = True


@routes.get("/corpora/{corpus}/mistakes", Role.EDITOR)
def list_mistakes(corpus: Corpus) -> list[Mistake]:
    """For editors: the parser's likeliest mistakes, by their tokens. Each can be posted as a correction."""
    return likely_mistakes(corpus)


@routes.patch("/corpora/{corpus}/mistakes", Role.EDITOR)
def dismiss_mistake(corpus: Corpus, named: Dismissing) -> None:
    """For editors: dismiss a suggestion, or bring it back."""
    dismiss(corpus, named.word, named.pos, dismissed=named.dismissed)


@routes.delete("/corpora/{corpus}/corrections/{number}", Role.EDITOR)
def delete_correction(corpus: Corpus, number: int) -> None:
    """For editors: undo a correction."""
    undo_correction(corpus, number)
