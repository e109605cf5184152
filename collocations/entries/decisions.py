"""What the team has decided about each candidate."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeVar

from collocations.entries.keys import Key
from collocations.entries.models import OfHeadword
from corpora.base import sql
from corpora.library.corrections import Corrected, Word, corrected
from corpora.models import Corpus

Verdict = Literal["accept", "reject", ""]
Outcome = Literal["accept", "reject", "disputed", ""]
Row = TypeVar("Row", bound=OfHeadword)

_JUDGEMENTS = """
    SELECT judgement.id, username, verdict, comment, created, settles,
           word, pos, type, role, preposition, collocate, collocate_pos, chain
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
    under: str = ""  # the words that it was given for, where a correction has merged judged candidates


@dataclass(slots=True)
class Decision:
    """`verdict` is the settlement, or else what all agree on. `revision` changes with every judgement."""

    verdict: Outcome = ""
    judgements: list[Judged] = field(default_factory=list)
    settlement: Judged | None = None
    revision: int = 0
    reopened: tuple[Judged, ...] = ()  # settlements that a merged candidate contradicts

    @property
    def differs(self) -> bool:
        return bool(self.reopened) or {"accept", "reject"} <= {each.verdict for each in self.judgements}

    @property
    def statements(self) -> list[tuple[Judged, bool]]:
        """All that was said, and whether it was a settlement."""
        settlements = (self.settlement,) if self.settlement else self.reopened
        return [(each, False) for each in self.judgements] + [(each, True) for each in settlements]

    def by(self, user: str) -> list[Judged]:
        """Two, if the user has accepted one of two merged candidates and rejected the other."""
        return [each for each in self.judgements if each.user == user]

    def add(self, judged: Judged, settles: bool) -> None:
        """Takes the place of the same person's earlier judgement, or of the earlier settlement."""
        if settles:
            self.settlement = judged if judged.verdict else None
        else:
            self.judgements = [each for each in self.judgements if each.user != judged.user]
            if judged.verdict or judged.comment:
                self.judgements.append(judged)
        self.revision += judged.id
        self.conclude()

    def conclude(self) -> None:
        if self.settlement:
            self.verdict = self.settlement.verdict
        elif self.differs:
            self.verdict = "disputed"
        else:
            self.verdict = next((each.verdict for each in self.judgements if each.verdict), "")


class _Said(NamedTuple):
    key: Key  # as it is stored
    judged: Judged
    settles: bool


def _of_twins(history: list[_Said], correct: Corrected) -> Decision:
    """What was said after a merge replaces what was said about each twin. Nothing earlier does."""

    def same_candidate(first: _Said, second: _Said) -> bool:
        then = max(first.judged.when, second.judged.when)
        return first.key.corrected(correct, then) == second.key.corrected(correct, then)

    def replaces(new: _Said, old: _Said) -> bool:
        same_voice = new.settles == old.settles and (new.settles or new.judged.user == old.judged.user)
        return same_voice and same_candidate(new, old)

    standing = [
        said
        for at, said in enumerate(history)
        if (said.judged.verdict or (said.judged.comment and not said.settles))
        and not any(replaces(later, said) for later in history[at + 1 :])
    ]
    if len(twins := {said.key for said in standing}) > 1:
        standing = [s._replace(judged=replace(s.judged, under=_words(s.key, twins))) for s in standing]
    decision = Decision(revision=sum(said.judged.id for said in history))
    for user in dict.fromkeys(said.judged.user for said in standing):
        decision.judgements += _joined(
            [s.judged for s in standing if s.judged.user == user and not s.settles]
        )
    if settlements := [said for said in standing if said.settles]:
        unsettled = [said for said in standing if not any(same_candidate(said, s) for s in settlements)]
        if {"accept", "reject"} <= {said.judged.verdict for said in settlements + unsettled}:
            decision.reopened = tuple(said.judged for said in settlements)
        else:
            (decision.settlement,) = _joined([said.judged for said in settlements])
    decision.conclude()
    return decision


def _words(key: Key, twins: set[Key]) -> str:
    """With tags only if the spellings do not tell the twins apart."""
    if any(twin != key and (twin.word, twin.collocate) == (key.word, key.collocate) for twin in twins):
        return f"{key.word} {key.pos} + {key.collocate} {key.collocate_pos}"
    return f"{key.word} + {key.collocate}"


def comments_of(judgements: list[Judged]) -> str:
    return " / ".join(dict.fromkeys(each.comment for each in judgements if each.comment))


def _joined(judgements: list[Judged]) -> list[Judged]:
    """One with all the comments, unless they contradict each other."""
    given = {each.verdict for each in judgements if each.verdict}
    if len(given) > 1 or len(judgements) < 2:
        return judgements
    return [replace(judgements[-1], verdict=next(iter(given), ""), comment=comments_of(judgements), under="")]


def headword_condition(correct: Corrected, headwords: Sequence[Word] | None) -> tuple[str, list[Any]]:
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
    condition, words = headword_condition(correct, headwords)
    query = f"SELECT * FROM {model._meta.db_table} WHERE corpus_id = %s {condition} ORDER BY id"
    return list(model._default_manager.raw(query, [corpus.pk, *words]))


def decisions(
    corpus: Corpus, headwords: Sequence[Word] | None = None, correct: Corrected | None = None
) -> dict[Key, Decision]:
    """Under the corrected words. Where two candidates have merged, their judgements count together."""
    correct = correct or corrected(corpus)
    condition, words = headword_condition(correct, headwords)
    found: defaultdict[Key, Decision] = defaultdict(Decision)
    histories: defaultdict[Key, list[_Said]] = defaultdict(list)
    rows = sql.execute(_JUDGEMENTS.format(condition), [corpus.pk, *words], prepare=bool(words))
    for number, user, verdict, comment, when, settles, *named in rows:
        stored, judged = Key.of(named), Judged(number, user, verdict, comment, when)
        found[key := stored.corrected(correct)].add(judged, settles)
        if correct.mapping:
            histories[key].append(_Said(stored, judged, settles))
    for key, history in histories.items():
        if any(said.key != history[0].key for said in history):
            found[key] = _of_twins(history, correct)
    return dict(found)


def verdicts(corpus: Corpus) -> dict[Key, bool]:
    """Whether each settled or unanimous candidate is accepted. Drafts are no part of it."""
    return {
        key: decision.verdict == "accept"
        for key, decision in decisions(corpus).items()
        if decision.verdict in ("accept", "reject")
    }
