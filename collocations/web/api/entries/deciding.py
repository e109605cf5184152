"""Judgements, settlements and examples."""

from dataclasses import dataclass
from typing import Annotated

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from ninja import Query, Router, Schema
from pydantic import AfterValidator, Field

from collocations.entries import examples, judging
from collocations.entries.agreement import Agreement
from collocations.entries.decisions import Decision, Verdict
from collocations.entries.entry import quote_of
from collocations.entries.naming import Named, Typed, find_headword
from collocations.entries.quotes import Quote
from collocations.entries.review import JudgedCandidate, judged_candidates, summary
from collocations.queries.options import Tag
from collocations.web.api.entries.common import SeenUnder, answer, answer_each, done, reading, writing
from corpora.base.options import Text
from corpora.base.spelling import clean
from corpora.models import Role

router = Router(tags=["decisions"])

Comment = Annotated[str, Field(max_length=2000), AfterValidator(clean)]
Sentence = Annotated[str, Field(max_length=5000)]


class Judging(Named):
    verdict: Verdict | None = Field(None, description="Empty withdraws yours. Left out, yours stays.")
    comment: Comment | None = None
    was: str | None = Field(None, description="Your comment as you have seen it.")


class Settling(Named):
    verdict: Verdict = Field(description="Empty reopens the candidate.")
    comment: Comment = ""
    revision: int = Field(description="That of the decision which you have seen.")


class Ticking(Named):
    text: Sentence
    marks: list[tuple[int, int]] | None = Field(
        None, max_length=20, description="As in a concordance. Left out, the words are looked for."
    )
    headword_mark: int | None = Field(
        None, description="Which of the marks is the headword, from 0. Left out, it is guessed."
    )
    source: Text = ""


class Quoting(Named):
    text: str


class Shortening(Schema):
    was: Sentence = Field(description="The text that you have seen.")
    text: Sentence


@dataclass
class Saved:
    """Deleting the judgement undoes it. There is none if nothing had to change.

    `notice` says why the entry lacks a collocation that you have just asked for.
    """

    judgement: int | None
    decision: Decision
    notice: str = ""
    example: Quote | None = None
    example_was: examples.Before | None = None
    reworded: judging.Reworded | None = None


@router.get("/corpora/{corpus}/decisions", response=list[JudgedCandidate])
def list_decisions(
    request: HttpRequest, corpus: str, word: Text = "", pos: Tag = "", differing: bool = False
) -> HttpResponseBase:
    """Every judged candidate, or those of one headword, or those on which people differ."""
    found = reading(request, corpus)
    judged = judged_candidates(found, find_headword(found, word, pos)[0] if word else None)
    return answer_each(each for each in judged if each.decision.differs or not differing)


@router.get("/corpora/{corpus}/agreement", response=list[Agreement])
def agreement(request: HttpRequest, corpus: str) -> HttpResponse:
    """Raw agreement and Cohen's kappa, for each two people who have judged the same candidates."""
    return answer(summary(reading(request, corpus))[1])


@router.post("/corpora/{corpus}/judgements", response=Saved)
def judge(request: HttpRequest, corpus: str, body: Judging) -> HttpResponse:
    """Accepts, rejects or comments on a candidate. Other people's judgements stay as they are."""
    judgement, decision = judging.judge(*writing(request, corpus), body, body.verdict, body.comment, body.was)
    return answer(Saved(judgement, decision, judging.why_left_out(decision) * (body.verdict == "accept")))


@router.delete("/corpora/{corpus}/judgements/{int:judgement}", response=Saved)
def undo(request: HttpRequest, corpus: str, judgement: int) -> HttpResponse:
    """Undoes a judgement or settlement of your own."""
    return answer(Saved(None, judging.undo(*writing(request, corpus), judgement)))


@router.post("/corpora/{corpus}/settlements", response=Saved)
def settle(request: HttpRequest, corpus: str, body: Settling) -> HttpResponse:
    """An editor's last word. It is refused with 409 if someone has judged the candidate meanwhile."""
    found, editor = writing(request, corpus, Role.EDITOR)
    return answer(Saved(*judging.settle(found, editor, body, body.verdict, body.comment, body.revision)))


@router.post("/corpora/{corpus}/collocations", response=Saved)
def add_by_hand(request: HttpRequest, corpus: str, body: Typed) -> HttpResponse:
    """Adds and accepts a collocation that the corpus need not have."""
    judgement, decision, reworded = judging.add_by_hand(*writing(request, corpus), body)
    return answer(Saved(judgement, decision, judging.why_left_out(decision), reworded=reworded))


@router.post("/corpora/{corpus}/examples", response=Saved)
def tick(request: HttpRequest, corpus: str, body: Ticking) -> HttpResponse:
    """Keeps a sentence as an example. If nobody has judged the candidate, this accepts it."""
    ticked = examples.tick(
        *writing(request, corpus), body, body.text, body.marks, body.headword_mark, body.source
    )
    notice = judging.why_left_out(ticked.decision)
    return answer(Saved(ticked.judgement, ticked.decision, notice, quote_of(ticked.example), ticked.before))


@router.patch("/corpora/{corpus}/examples/{int:example}", response=Quote)
def shorten(
    request: HttpRequest, corpus: str, example: int, body: Shortening, seen: Query[SeenUnder]
) -> HttpResponse:
    """Leaves words of the original out. The marks and the source stay."""
    return answer(
        quote_of(examples.shorten(*writing(request, corpus), example, body.was, body.text, seen.words))
    )


@router.delete("/corpora/{corpus}/examples/{int:example}", response={204: None})
def remove_example(
    request: HttpRequest,
    corpus: str,
    example: int,
    was: Query[str],
    seen: Query[SeenUnder],
    forget: bool = False,
) -> HttpResponse:
    """`was` is the text that you have seen. With `forget`, it is as if it had never been ticked."""
    examples.remove(*writing(request, corpus), example, was, seen.words, forget=forget)
    return done()


@router.post("/corpora/{corpus}/examples/{int:example}/restoration", response=Quote)
def restore_example(request: HttpRequest, corpus: str, example: int) -> HttpResponse:
    """Brings a removed example back, as it was shortened."""
    return answer(quote_of(examples.restore(*writing(request, corpus), example)))


@router.post("/corpora/{corpus}/drafts/examples/removal", response=Quote)
def remove_drafted_example(request: HttpRequest, corpus: str, body: Quoting) -> HttpResponse:
    """No draft proposes this sentence for the collocation again. The collocation is not judged by this."""
    return answer(quote_of(examples.remove_drafted(*writing(request, corpus), body, body.text)))
