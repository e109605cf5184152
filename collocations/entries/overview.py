"""All of a team's decisions and entries at a glance, for pages, tables and the API."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import astuple, fields
from typing import Any

from collocations.entries.agreement import Agreement
from collocations.entries.entry import Collocation, Entry
from collocations.entries.headwords import Listed
from collocations.entries.keys import Key
from collocations.entries.models import Candidate, Draft, Example, Headword, Judgement, Sense
from collocations.entries.review import JudgedCandidate
from corpora.models import Corpus

Table = tuple[list[str], Iterator[list[Any]]]


def holdings(corpus: Corpus) -> Counter[str]:
    """How much there is of each kind of work."""
    counts = {
        "judgement": Judgement.objects.filter(candidate__corpus=corpus).count(),
        "example": Example.objects.filter(candidate__corpus=corpus).count(),
    }
    counts["listed headword"] = Headword.objects.filter(corpus=corpus).count()
    counts["sense"] = Sense.objects.filter(corpus=corpus).count()
    counts["edited wording"] = Candidate.objects.filter(corpus=corpus).exclude(wording="").count()
    counts["draft"] = Draft.objects.filter(corpus=corpus).count()
    return +Counter(counts)


_KEY_COLUMNS = ["pos", "type", "role", "preposition", "collocate", "collocate_pos", "further_pairs"]


def _key_cells(key: Key) -> list[str]:
    pairs = (
        " ".join(filter(None, (link.base, link.type, link.preposition, link.collocate))) for link in key.chain
    )
    return [*key[1:7], "; ".join(pairs)]


def decision_table(judged: Iterable[JudgedCandidate]) -> Table:
    """One row for each person's judgement, and one for each settlement."""
    header = ["headword", *_KEY_COLUMNS, "wording", "outcome", "kind", "user", "verdict", "comment", "when"]
    rows = (
        [
            *(each.headword, *_key_cells(each.key), each.wording, each.decision.verdict),
            "settlement" if settles else "judgement",
            *(said.user, said.verdict, said.comment, said.when.isoformat(timespec="seconds")),
        ]
        for each in judged
        for said, settles in each.decision.statements
    )
    return header, rows


def headword_table(listed: list[Listed]) -> Table:
    header = ["headword", "pos", "status", "assignee", "accepted", "rejected", "disputed"]
    return header, ([getattr(each, name) for name in header] for each in listed)


def entry_table(found: Iterable[Entry]) -> Table:
    """One row for each example, or for a collocation without any."""

    def rows(start: list[str], each: Collocation) -> Iterator[list[Any]]:
        start = [*start, each.wording]
        for quote in each.examples:
            unchecked = "yes" if each.unchecked or quote.unchecked else "no"
            yield [*start, each.cofreq, quote.text, quote.source, unchecked]
        if not each.examples:
            yield [*start, each.cofreq, "", "", "yes" if each.unchecked else "no"]

    header = [
        "headword",
        *_KEY_COLUMNS,
        "sense",
        "group",
        "wording",
        "cofreq",
        "example",
        "source",
        "unchecked",
    ]
    return header, (
        row
        for entry in found
        for sense in entry.senses
        for group in sense.groups
        for each in group.collocations
        for row in rows([entry.headword, *_key_cells(each.key), sense.label, group.label], each)
    )


def agreement_table(pairs: list[Agreement]) -> Table:
    return [each.name for each in fields(Agreement)], (list(astuple(pair)) for pair in pairs)
