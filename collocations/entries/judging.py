"""Accepting, rejecting, settling and undoing."""

from dataclasses import dataclass

from django.contrib.auth.models import User

from collocations.entries.changes import changing, save_as, who_changed
from collocations.entries.decisions import Decision, Verdict, comments_of, decisions
from collocations.entries.entry import key_of, worded_twin
from collocations.entries.models import Candidate, Judgement
from collocations.entries.naming import Named, Typed, candidate_for, typed_candidate
from collocations.entries.sense_uses import fall_into_senses
from collocations.entries.signals import decided
from collocations.entries.twins import place_of, twins_of
from corpora.base.errors import NotFound, Stale, UserError
from corpora.library.corrections import corrected
from corpora.library.revisions import check_seen
from corpora.models import Corpus

_DID = {"accept": "accepts it", "reject": "rejects it", "": "has only commented"}


def decision_on(corpus: Corpus, candidate: Candidate) -> Decision:
    correct = corrected(corpus)
    key = key_of(candidate).corrected(correct)
    return decisions(corpus, [key.headword], correct).get(key) or Decision()


def record(
    corpus: Corpus, user: User, candidate: Candidate, verdict: Verdict, comment: str, *, settles: bool = False
) -> int:
    judgement = candidate.judgements.create(user=user, verdict=verdict, comment=comment, settles=settles)
    decided.send(Judgement, corpus=corpus)
    return judgement.pk


def say(
    corpus: Corpus, user: User, candidate: Candidate, verdict: Verdict | None, comment: str | None = None
) -> int | None:
    """None keeps the user's verdict or comment. Gives the id for `undo`, unless nothing has changed."""
    own = decision_on(corpus, candidate).by(user.username)
    old: list[tuple[Verdict, str]] = [(each.verdict, each.comment) for each in own] or [("", "")]
    if verdict is None and own[1:]:
        both = " and ".join(f"{each.verdict}ed “{each.under}”" for each in own if each.verdict)
        raise UserError(f"You {both}, which are one now. Accept or reject it first.")
    new = (old[0][0] if verdict is None else verdict, comments_of(own) if comment is None else comment)
    return record(corpus, user, candidate, *new) if [new] != old else None


def accept(corpus: Corpus, user: User, candidate: Candidate, named: Named) -> int | None:
    fall_into_senses(corpus, [(candidate, named)])
    return say(corpus, user, candidate, "accept")


def judge(
    corpus: Corpus,
    user: User,
    named: Named,
    verdict: Verdict | None,
    comment: str | None = None,
    was: str | None = None,
) -> tuple[int | None, Decision]:
    """`was` is the comment that the new one replaces. The user may have changed it on another page."""
    with changing(corpus):
        candidate = candidate_for(corpus, named)
        if comment is not None and (now := comments_of(decision_on(corpus, candidate).by(user.username))):
            check_seen(was, now, comment, lambda: f"On another page, you changed your comment to “{now}”.")
        if verdict == "accept":
            fall_into_senses(corpus, [(candidate, named)])
        return say(corpus, user, candidate, verdict, comment), decision_on(corpus, candidate)


def _judged_again(now: Decision) -> str:
    views = [f"{each.user} {_DID[each.verdict]}" for each in now.judgements]
    if now.settlement:
        views.append(f"{now.settlement.user} has settled it as {now.settlement.verdict}ed")
    return f"This was judged again meanwhile: {', '.join(views) or 'no verdict is left'}."


def settle(
    corpus: Corpus, editor: User, named: Named, verdict: Verdict, comment: str, revision: int
) -> tuple[int, Decision]:
    """`revision` is that of the decision which the editor has seen. An empty verdict reopens it."""
    with changing(corpus):
        candidate = candidate_for(corpus, named)
        now = decision_on(corpus, candidate)
        check_seen(revision, now.revision, None, lambda: _judged_again(now), now)
        judgement = record(corpus, editor, candidate, verdict, comment, settles=True)
        return judgement, decision_on(corpus, candidate)


def undo(corpus: Corpus, user: User, judgement_id: int) -> Decision:
    """What the user had said before counts again."""
    with changing(corpus):
        judgement = Judgement.objects.filter(pk=judgement_id, user=user, candidate__corpus=corpus).first()
        if judgement is None:
            raise NotFound("You have no such judgement. Perhaps it has been undone already.")
        judgement.delete()
        decided.send(Judgement, corpus=corpus)
        return decision_on(corpus, judgement.candidate)


@dataclass(frozen=True)
class Reworded:
    id: int
    was: str
    wording: str


def add_by_hand(corpus: Corpus, user: User, typed: Typed) -> tuple[int | None, Decision, Reworded | None]:
    """It counts as the user's acceptance. If the pair has a verdict, a wording that someone edited stays."""
    with changing(corpus):
        candidate = typed_candidate(corpus, typed)
        worded, before = worded_twin(*twins_of(corpus, key_of(candidate))), decision_on(corpus, candidate)
        was = worded.wording or worded.default_wording
        if before.verdict and worded.wording not in ("", typed.wording):
            place = "" if before.verdict == "accept" else " under “Left out”"
            raise Stale(f"The entry has this pair already{place}, as “{was}”.", was)
        reworded = None
        if was != typed.wording and (before.revision or worded.wording):
            reworded = Reworded(candidate.pk, was, typed.wording)
        candidate.wording = typed.wording
        save_as(user, candidate)
        return say(corpus, user, candidate, "accept"), decision_on(corpus, candidate), reworded


def choose_wording(
    corpus: Corpus, user: User, named: Named, wording: str, was: str, collocation: int | None = None
) -> tuple[int | None, Decision, Reworded | None]:
    """If nobody has judged the candidate, this accepts it. `was` is the wording that the user has seen."""
    with changing(corpus):
        candidate = candidate_for(corpus, named)
        place, before = place_of(corpus, candidate, collocation), decision_on(corpus, candidate)
        worded = worded_twin(*twins_of(corpus, key_of(place), place.repeat))
        now = worded.wording or worded.default_wording
        if worded.wording:
            check_seen(was, now, wording, lambda: f"{who_changed(worded)} changed the wording to “{now}”.")
        place.wording = "" if wording == place.default_wording and not place.by_hand else wording
        save_as(user, place)
        judgement = None if before.verdict else accept(corpus, user, candidate, named)
        reworded = Reworded(place.pk, now, wording) if now != wording else None
        return judgement, decision_on(corpus, candidate), reworded


def why_left_out(decision: Decision) -> str:
    """For someone who has just asked for the collocation. Empty if the entry has it."""
    if decision.verdict in ("accept", ""):
        return ""
    if decision.settlement:
        cause = f"{decision.settlement.user} has settled it as rejected. An editor can reopen it."
    elif decision.verdict == "disputed":
        cause = "the verdicts on it differ. An editor can settle it."
    else:
        names = " and ".join(each.user for each in decision.judgements if each.verdict)
        cause = f"it was rejected by {names}."
    return f"The collocation is not in the entry, since {cause}"
