"""The team's decisions as one long list, of which a page reads only its own part."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from collocations.entries.agreement import Agreement, agreements
from collocations.entries.decisions import Decision
from collocations.entries.dictionary import in_order, stored_entries
from collocations.entries.entry import Entry, entries, entry_of
from collocations.entries.keys import Key
from collocations.entries.tallies import tallies
from corpora.library.corrections import Word
from corpora.models import Corpus

SELECTIONS: dict[str, tuple[str, Callable[[Decision], object]]] = {
    "open": ("To settle", lambda decision: decision.verdict == "disputed"),
    "settled": ("Settled", lambda decision: decision.settlement),
    "comments": ("With comments", lambda decision: any(each.comment for each in decision.judgements)),
    "all": ("All", lambda decision: decision.statements),
}


@dataclass(frozen=True)
class JudgedCandidate:
    headword: str
    key: Key
    wording: str
    decision: Decision


def _judged(found: Iterable[Entry], selection: str) -> Iterator[JudgedCandidate]:
    belongs = SELECTIONS[selection][1]
    return (
        JudgedCandidate(entry.headword, each.key, each.wording, each.decision)
        for entry in found
        for each in {each.key: each for each in entry.collocations + entry.left_out}.values()
        if belongs(each.decision)
    )


def judged_candidates(
    corpus: Corpus, headword: Word | None = None, selection: str = "all"
) -> Iterator[JudgedCandidate]:
    found = [entry_of(corpus, headword, drafts=False)] if headword else stored_entries(corpus, drafts=False)
    return _judged(found, selection)


@dataclass(frozen=True)
class Selected:
    """The judged candidates of one selection, for a paginator."""

    corpus: Corpus
    selection: str
    counts: Counter[Word]  # per headword

    def __len__(self) -> int:
        return self.counts.total()

    def __getitem__(self, part: slice) -> list[JudgedCandidate]:
        wanted, before, at = [], 0, 0
        for headword in in_order(self.corpus, self.counts):
            if at >= part.stop:
                break
            if (at := at + self.counts[headword]) <= part.start:
                before = at
            else:
                wanted.append(headword)
        found = entries(self.corpus, wanted, drafts=False)
        rows = list(_judged((found[each] for each in wanted if each in found), self.selection))
        return rows[part.start - before : part.stop - before]


def summary(corpus: Corpus, headword: Word | None = None) -> tuple[dict[str, Selected], list[Agreement]]:
    """Each of the selections, and how well people agree."""
    selected = {name: Selected(corpus, name, Counter()) for name in SELECTIONS}

    def counted() -> Iterator[tuple[Decision, int]]:
        for decision, counts in tallies(corpus, headword and [headword]):
            for name, (_, belongs) in SELECTIONS.items():
                if belongs(decision):
                    selected[name].counts.update(counts)
            yield decision, sum(counts.values())

    return selected, agreements(counted())
