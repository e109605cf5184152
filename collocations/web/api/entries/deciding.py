"""Judgements, settlements and examples."""

from dataclasses import dataclass, field
from typing import Annotated

from django.contrib.auth.models import User
from django.http import HttpResponseBase
from ninja import Query, Schema
from pydantic import AfterValidator, Field

from collocations.entries import accepting, examples, judging
from collocations.entries.agreement import Agreement
from collocations.entries.decisions import Decision, Verdict
from collocations.entries.entry import quote_of
from collocations.entries.keys import as_json
from collocations.entries.naming import Named, Spelling, Typed, find_headword, named_key
from collocations.entries.quotes import Quote
from collocations.entries.review import JudgedCandidate, judged_candidates, summary
from collocations.entries.translations import Typed as TypedTranslations
from collocations.queries.options import Tag
from collocations.web.api.entries.common import Id, SeenUnder
from collocations.web.streaming import streamed_array
from corpora.base.options import Text
from corpora.base.spelling import clean
from corpora.models import Corpus, Role
from corpora.web.api.routes import Routes

routes = Routes("decisions", Role.LEXICOGRAPHER, encode=as_json)

Comment = Annotated[str, Field(max_length=2000), AfterValidator(clean)]
Sentence = Annotated[str, Field(max_length=5000)]


class Placed(Named):
    collocation: Id | None = Field(
        None, description="Where the pair stands in several senses: its id in one."
    )


class Judging(Named):
    verdict: Verdict | None = Field(None, description="Empty withdraws yours. Left out, yours stays.")
    comment: Comment | None = None
    was: str | None = Field(None, description="Your comment as you have seen it.")


class Settling(Named):
    verdict: Verdict = Field(description="Empty reopens the candidate.")
    comment: Comment = ""
    revision: int = Field(description="That of the decision which you have seen.")


class Ticking(Placed):
    text: Sentence
    marks: list[tuple[int, int]] | None = Field(
        None, max_length=20, description="As in a concordance. Left out, the words are looked for."
    )
    headword_mark: int | None = Field(
        None, description="Which of the marks is the headword, from 0. Left out, it is guessed."
    )
    source: Text = ""
    translations: TypedTranslations = {}


class Choosing(Placed):
    wording: Spelling
    was: Text = Field("", description="The entry's wording as you have seen it, if someone has edited it.")


class Accepting(Schema):
    candidates: list[Named] = Field(max_length=accepting.MOST_AT_ONCE)
    with_examples: bool = Field(False, description="Whether to keep their drafted examples and translations.")


class Withdrawing(Schema):
    judgements: list[Id] = Field(max_length=accepting.MOST_AT_ONCE)
    examples: list[Id] = Field([], max_length=10 * accepting.MOST_AT_ONCE)
    translations: list[Id] = Field([], max_length=10 * accepting.MOST_AT_ONCE)
    candidates: list[Named] = Field(
        [], max_length=accepting.MOST_AT_ONCE, description="To get their decisions."
    )


class Moving(Schema):
    was: Sentence = Field(description="The text that you have seen.")
    collocation: Id


@dataclass
class Accepted(accepting.Acceptance):
    decisions: list[Decision] = field(default_factory=list)  # one for each candidate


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


@routes.get("/corpora/{corpus}/decisions", response=list[JudgedCandidate])
def list_decisions(
    corpus: Corpus, word: Text = "", pos: Tag = "", differing: bool = False
) -> HttpResponseBase:
    """Every judged candidate, or those of one headword, or those on which people differ."""
    judged = judged_candidates(corpus, find_headword(corpus, word, pos)[0] if word else None)
    return streamed_array(each for each in judged if each.decision.differs or not differing)


@routes.get("/corpora/{corpus}/agreement")
def agreement(corpus: Corpus) -> list[Agreement]:
    """Raw agreement and Cohen's kappa, for each two people who have judged the same candidates."""
    return summary(corpus)[1]


@routes.post("/corpora/{corpus}/judgements")
def judge(corpus: Corpus, user: User, body: Judging) -> Saved:
    """Accepts, rejects or comments on a candidate. Other people's judgements stay as they are."""
    judgement, decision = judging.judge(corpus, user, body, body.verdict, body.comment, body.was)
    return Saved(judgement, decision, judging.why_left_out(decision) * (body.verdict == "accept"))


@routes.delete("/corpora/{corpus}/judgements/{int:judgement}")
def undo(corpus: Corpus, user: User, judgement: int) -> Saved:
    """Undoes a judgement or settlement of your own."""
    return Saved(None, judging.undo(corpus, user, judgement))


@routes.post("/corpora/{corpus}/acceptances")
def accept_all(corpus: Corpus, user: User, body: Accepting) -> Accepted:
    """Accepts all of these candidates, or none. Those that have a verdict keep it."""
    stored, decisions = accepting.accept_all(corpus, user, body.candidates, with_examples=body.with_examples)
    return Accepted(stored.judgements, stored.examples, stored.translations, decisions)


@routes.post("/corpora/{corpus}/acceptances/withdrawal")
def withdraw_all(corpus: Corpus, user: User, body: Withdrawing) -> Accepted:
    """Undoes that, given the ids that it has answered with."""
    stored = accepting.Acceptance(body.judgements, body.examples, body.translations)
    keys = [named_key(corpus, each) for each in body.candidates]
    return Accepted(decisions=accepting.withdraw_all(corpus, user, stored, keys))


@routes.post("/corpora/{corpus}/settlements", Role.EDITOR)
def settle(corpus: Corpus, user: User, body: Settling) -> Saved:
    """An editor's last word. It is refused with 409 if someone has judged the candidate meanwhile."""
    return Saved(*judging.settle(corpus, user, body, body.verdict, body.comment, body.revision))


@routes.post("/corpora/{corpus}/collocations")
def add_by_hand(corpus: Corpus, user: User, body: Typed) -> Saved:
    """Adds and accepts a collocation that the corpus need not have."""
    judgement, decision, reworded = judging.add_by_hand(corpus, user, body)
    return Saved(judgement, decision, judging.why_left_out(decision), reworded=reworded)


@routes.post("/corpora/{corpus}/wordings")
def choose_wording(corpus: Corpus, user: User, body: Choosing) -> Saved:
    """Words a candidate, as by one of its variants. If nobody has judged it, this accepts it."""
    judgement, decision, reworded = judging.choose_wording(
        corpus, user, body, body.wording, body.was, body.collocation
    )
    return Saved(judgement, decision, judging.why_left_out(decision), reworded=reworded)


@routes.post("/corpora/{corpus}/examples")
def tick(corpus: Corpus, user: User, body: Ticking) -> Saved:
    """Keeps a sentence as an example. If nobody has judged the candidate, this accepts it."""
    ticked = examples.tick(
        corpus,
        user,
        body,
        body.text,
        body.marks,
        body.headword_mark,
        body.source,
        body.collocation,
        body.translations,
    )
    notice = judging.why_left_out(ticked.decision)
    return Saved(ticked.judgement, ticked.decision, notice, quote_of(ticked.example), ticked.before)


@routes.patch("/corpora/{corpus}/examples/{int:example}")
def shorten(corpus: Corpus, user: User, example: int, body: Shortening, seen: Query[SeenUnder]) -> Quote:
    """Leaves words of the original out. The marks and the source stay."""
    return quote_of(examples.shorten(corpus, user, example, body.was, body.text, seen.words))


@routes.delete("/corpora/{corpus}/examples/{int:example}")
def remove_example(
    corpus: Corpus, user: User, example: int, was: Query[str], seen: Query[SeenUnder], forget: bool = False
) -> None:
    """`was` is the text that you have seen. With `forget`, it is as if it had never been ticked."""
    examples.remove(corpus, user, example, was, seen.words, forget=forget)


@routes.post("/corpora/{corpus}/examples/{int:example}/move")
def move_example(corpus: Corpus, user: User, example: int, body: Moving, seen: Query[SeenUnder]) -> Quote:
    """Gives it to the same pair in another sense, where it gets another id."""
    return quote_of(examples.move(corpus, user, example, body.was, body.collocation, seen.words))


@routes.post("/corpora/{corpus}/examples/{int:example}/restoration")
def restore_example(corpus: Corpus, user: User, example: int) -> Quote:
    """Brings a removed example back, as it was shortened."""
    return quote_of(examples.restore(corpus, user, example))


@routes.post("/corpora/{corpus}/drafts/examples/removal")
def remove_drafted_example(corpus: Corpus, user: User, body: Quoting) -> Quote:
    """No draft proposes this sentence for the collocation again. The collocation is not judged by this."""
    return quote_of(examples.remove_drafted(corpus, user, body, body.text))
