"""Accepting, rejecting, settling and undoing."""

from django.contrib.auth.models import User
from django.http import Http404

from collocations.entries.changes import changing, save_as
from collocations.entries.decisions import Decision, Verdict, decisions
from collocations.entries.entry import key_of
from collocations.entries.models import Candidate, Judgement
from collocations.entries.naming import Named, Typed, candidate_for, typed_candidate
from collocations.entries.signals import decided
from corpora.corrections import corrected
from corpora.errors import Stale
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


def judge(
    corpus: Corpus, user: User, named: Named, verdict: Verdict | None, comment: str | None = None
) -> tuple[int | None, Decision]:
    """None keeps the user's verdict or comment. Gives the id for `undo`, unless nothing has changed."""
    with changing(corpus):
        candidate = candidate_for(corpus, named)
        own = decision_on(corpus, candidate).by(user.username)
        old: tuple[Verdict, str] = (own.verdict, own.comment) if own else ("", "")
        new = (old[0] if verdict is None else verdict, old[1] if comment is None else comment)
        judgement = record(corpus, user, candidate, *new) if new != old else None
        return judgement, decision_on(corpus, candidate)


def settle(
    corpus: Corpus, editor: User, named: Named, verdict: Verdict, comment: str, revision: int
) -> tuple[int, Decision]:
    """`revision` is that of the decision which the editor has seen. An empty verdict reopens it."""
    with changing(corpus):
        candidate = candidate_for(corpus, named)
        now = decision_on(corpus, candidate)
        if now.revision != revision:
            views = [f"{each.user} {_DID[each.verdict]}" for each in now.judgements]
            if now.settlement:
                views.append(f"{now.settlement.user} has settled it as {now.settlement.verdict}ed")
            raise Stale(f"This was judged again meanwhile: {', '.join(views) or 'no verdict is left'}.", now)
        judgement = record(corpus, editor, candidate, verdict, comment, settles=True)
        return judgement, decision_on(corpus, candidate)


def undo(corpus: Corpus, user: User, judgement_id: int) -> Decision:
    """What the user had said before counts again."""
    with changing(corpus):
        judgement = Judgement.objects.filter(pk=judgement_id, user=user, candidate__corpus=corpus).first()
        if judgement is None:
            raise Http404("You have no such judgement. Perhaps it has been undone already.")
        judgement.delete()
        decided.send(Judgement, corpus=corpus)
        return decision_on(corpus, judgement.candidate)


def add_by_hand(corpus: Corpus, user: User, typed: Typed) -> tuple[int | None, Decision]:
    """It counts as the user's acceptance. A wording that someone has edited stays."""
    with changing(corpus):
        candidate = typed_candidate(corpus, typed)
        if not candidate.wording:
            candidate.wording = typed.wording
            save_as(user, candidate)
        elif candidate.wording != typed.wording:
            raise Stale(f"The entry has this pair already, as “{candidate.wording}”.", candidate.wording)
        return accept(corpus, user, candidate), decision_on(corpus, candidate)


def accept(corpus: Corpus, user: User, candidate: Candidate) -> int | None:
    own = decision_on(corpus, candidate).by(user.username)
    if own and own.verdict == "accept":
        return None
    return record(corpus, user, candidate, "accept", own.comment if own else "")
