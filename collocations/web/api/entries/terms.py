"""Verdicts on terms."""

from django.contrib.auth.models import User
from ninja import Schema
from pydantic import Field

from collocations.entries import term_decisions
from collocations.entries.decisions import Decision, Verdict
from collocations.entries.keys import as_json
from collocations.entries.naming import Spelling
from collocations.web.api.entries.deciding import Comment, Saved
from corpora.models import Corpus, Role
from corpora.web.api.routes import Routes

routes = Routes("terms", Role.LEXICOGRAPHER, encode=as_json)


class JudgingTerm(Schema):
    term: Spelling = Field(description="Its `key` in the list of terms.")
    verdict: Verdict | None = Field(None, description="Empty withdraws yours. Left out, yours stays.")
    comment: Comment | None = None
    was: str | None = Field(None, description="Your comment as you have seen it.")


@routes.get("/corpora/{corpus}/term-decisions")
def list_term_decisions(corpus: Corpus) -> dict[str, Decision]:
    """Every judged term, also those that no list has any longer."""
    return term_decisions.term_decisions(corpus)


@routes.post("/corpora/{corpus}/term-judgements")
def judge_term(corpus: Corpus, user: User, body: JudgingTerm) -> Saved:
    """Accepts, rejects or comments on a term. The ranking learns from it."""
    return Saved(*term_decisions.judge_term(corpus, user, body.term, body.verdict, body.comment, body.was))


@routes.delete("/corpora/{corpus}/term-judgements/{int:judgement}")
def undo_term_judgement(corpus: Corpus, user: User, judgement: int) -> Saved:
    """Undoes a judgement of your own."""
    return Saved(None, term_decisions.undo_term_judgement(corpus, user, judgement))
