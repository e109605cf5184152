"""Accepting and rejecting terms. As with collocations, each person's latest judgement counts."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.contrib.auth.models import User

from collocations.databases.tables import Tables
from collocations.entries.changes import changing
from collocations.entries.decisions import Decision, Judged, Verdict, comments_of
from collocations.entries.models import TermJudgement
from collocations.queries.terms.terms import Verdicts
from corpora.base import sql
from corpora.base.errors import NotFound
from corpora.base.spelling import fold
from corpora.library.revisions import check_seen
from corpora.models import Corpus
from corpora.store.cache import derived

_JUDGEMENTS = """
    SELECT term, judgement.id, username, verdict, comment, created
    FROM entries_termjudgement judgement JOIN auth_user ON auth_user.id = user_id
    WHERE corpus_id = %s AND {} ORDER BY judgement.id
"""
_REVISION = """
    SELECT coalesce(max(id), 0), count(*) FROM entries_termjudgement
    WHERE corpus_id = %s AND id <= coalesce(%s::bigint, id)
"""


def _decisions(corpus_id: int, condition: str, *values: object) -> dict[str, Decision]:
    found: defaultdict[str, Decision] = defaultdict(Decision)
    for term, *judged in sql.execute(_JUDGEMENTS.format(condition), [corpus_id, *values]):
        found[term].add(Judged(*judged), settles=False)
    return {term: decision for term, decision in found.items() if decision.judgements}


def term_decisions(corpus: Corpus, keys: Sequence[str] | None = None) -> dict[str, Decision]:
    return (
        _decisions(corpus.pk, "true") if keys is None else _decisions(corpus.pk, "term = ANY(%s)", list(keys))
    )


def _decision_on(corpus: Corpus, key: str) -> Decision:
    return term_decisions(corpus, [key]).get(key) or Decision()


def team_verdicts(tables: Tables, until: int | None, **_: object) -> Verdicts:
    latest, count = sql.execute(_REVISION, [tables.corpus_id, until], prepare=True)[0]
    return _verdicts(tables.version_key, tables.corpus_id, latest, count)


@derived
def _verdicts(version_key: UUID, corpus_id: int, latest: int, count: int) -> Verdicts:
    """Judgements are only added and deleted, so the last one's number and their count tell any change."""
    decisions = _decisions(corpus_id, "judgement.id <= %s", latest)
    return Verdicts(latest, count, {term: decision.verdict for term, decision in decisions.items()})


def judge_term(
    corpus: Corpus, user: User, term: str, verdict: Verdict | None, comment: str | None, was: str | None
) -> tuple[int | None, Decision]:
    """As `judging.judge`. None keeps the user's verdict or comment."""
    key = fold(" ".join(term.split()), corpus.language)
    with changing(corpus):
        own = _decision_on(corpus, key).by(user.username)
        old = (own[0].verdict if own else "", comments_of(own))
        if comment is not None and old[1]:
            check_seen(
                was, old[1], comment, lambda: f"On another page, you changed your comment to “{old[1]}”."
            )
        new, number = (old[0] if verdict is None else verdict, old[1] if comment is None else comment), None
        if new != old:
            number = TermJudgement.objects.create(
                corpus=corpus, term=key, user=user, verdict=new[0], comment=new[1]
            ).pk
        return number, _decision_on(corpus, key)


def undo_term_judgement(corpus: Corpus, user: User, number: int) -> Decision:
    with changing(corpus):
        if (judgement := TermJudgement.objects.filter(pk=number, user=user, corpus=corpus).first()) is None:
            raise NotFound("You have no such judgement. Perhaps it has been undone already.")
        judgement.delete()
        return _decision_on(corpus, judgement.term)
