"""What the team has decided about each candidate."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, TypeVar

from collocations.entries.keys import Key
from collocations.entries.models import OfHeadword
from corpora import sql
from corpora.corrections import Corrected, Word, corrected
from corpora.models import Corpus

Verdict = Literal["accept", "reject", ""]
Outcome = Literal["accept", "reject", "disputed", ""]
Row = TypeVar("Row", bound=OfHeadword)

_JUDGEMENTS = """
    SELECT word, pos, type, role, preposition, collocate, collocate_pos, chain,
           judgement.id, username, verdict, comment, created, settles
    FROM entries_candidate candidate
    JOIN entries_judgement judgement ON candidate_id = candidate.id
    JOIN auth_user ON auth_user.id = user_id
    WHERE corpus_id = %s {} ORDER BY judgement.id
"""


@dataclass(frozen=True, slots=True)
class Judged:
    id: int
    user: str
    verdict: Verdict
    comment: str
    when: datetime


@dataclass(slots=True)
class Decision:
    """`verdict` is the settlement, or else what all agree on. `revision` changes with every judgement."""

    verdict: Outcome = ""
    judgements: list[Judged] = field(default_factory=list)
    settlement: Judged | None = None
    revision: int = 0

    @property
    def differs(self) -> bool:
        return {"accept", "reject"} <= {each.verdict for each in self.judgements}

    def by(self, user: str) -> Judged | None:
        return next((each for each in self.judgements if each.user == user), None)

    def add(self, judged: Judged, settles: bool) -> None:
        """Takes the place of the same person's earlier judgement, or of the earlier settlement."""
        if settles:
            self.settlement = judged if judged.verdict else None
        else:
            self.judgements = [each for each in self.judgements if each.user != judged.user]
            if judged.verdict or judged.comment:
                self.judgements.append(judged)
        self.revision += judged.id
        if self.settlement:
            self.verdict = self.settlement.verdict
        elif self.differs:
            self.verdict = "disputed"
        else:
            self.verdict = next((each.verdict for each in self.judgements if each.verdict), "")


def _among(correct: Corrected, headwords: Sequence[Word] | None) -> tuple[str, list[Any]]:
    """SQL to append to a condition, and its parameters: the rows of these headwords, or of all."""
    if headwords is None:
        return "", []
    words = [alias for headword in headwords for alias in correct.aliases(headword)]
    if len(words) == 1:
        return "AND word = %s AND pos = %s", list(words[0])
    columns = [[word for word, _ in words], [pos for _, pos in words]]
    return "AND (word, pos) IN (SELECT * FROM unnest(%s::text[], %s::text[]))", columns


def rows_of(
    model: type[Row], corpus: Corpus, correct: Corrected, headwords: Sequence[Word] | None
) -> list[Row]:
    """The rows that are stored under these headwords or their corrected spellings, oldest first."""
    condition, words = _among(correct, headwords)
    query = f"SELECT * FROM {model._meta.db_table} WHERE corpus_id = %s {condition} ORDER BY id"
    return list(model._default_manager.raw(query, [corpus.pk, *words]))


def decisions(
    corpus: Corpus, headwords: Sequence[Word] | None = None, correct: Corrected | None = None
) -> dict[Key, Decision]:
    """Under the corrected words. Where two candidates have merged, their judgements count together."""
    correct = correct or corrected(corpus)
    condition, words = _among(correct, headwords)
    found: defaultdict[Key, Decision] = defaultdict(Decision)
    for row in sql.execute(_JUDGEMENTS.format(condition), [corpus.pk, *words], prepare=True):
        found[Key.of(row).corrected(correct)].add(Judged(*row[8:13]), row[13])
    return dict(found)


def verdicts(corpus: Corpus) -> dict[Key, bool]:
    """Whether each settled or unanimous candidate is accepted. Drafts are no part of it."""
    return {
        key: decision.verdict == "accept"
        for key, decision in decisions(corpus).items()
        if decision.verdict in ("accept", "reject")
    }
