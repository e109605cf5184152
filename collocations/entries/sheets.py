"""A team's decisions, headwords and entries as rows for a spreadsheet."""

from collections.abc import Iterable

from collocations.entries.agreement import Agreement
from collocations.entries.entry import Entry
from collocations.entries.headwords import Listed
from collocations.entries.keys import Key
from collocations.entries.quotes import Quote
from collocations.entries.review import JudgedCandidate
from corpora.base.sheets import Sheet

_KEY_COLUMNS = ["pos", "type", "role", "preposition", "collocate", "collocate_pos", "further_pairs"]


def _key_cells(key: Key) -> list[str]:
    pairs = (
        " ".join(filter(None, (pair.base, pair.type, pair.preposition, pair.collocate))) for pair in key.chain
    )
    return [key.pos, key.type, key.role, key.preposition, *key.partner, "; ".join(pairs)]


def decision_sheet(name: str, judged: Iterable[JudgedCandidate]) -> Sheet:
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
    return Sheet(name, header, rows)


def headword_sheet(name: str, listed: list[Listed]) -> Sheet:
    header = ["headword", "pos", "status", "assignee", "accepted", "rejected", "disputed"]
    return Sheet(name, header, ([getattr(each, column) for column in header] for each in listed))


def entry_sheet(name: str, found: Iterable[Entry]) -> Sheet:
    """One row for each example, or for a collocation without any."""

    columns = ["sense", "group", "wording", "cofreq", "example", "source", "unchecked"]
    all_rows = (
        [
            *(entry.headword, *_key_cells(each.key), sense.label, group.label, each.wording, each.cofreq),
            *(quote.text, quote.source, "yes" if each.unchecked or quote.unchecked else "no"),
        ]
        for entry in found
        for sense in entry.senses
        for group in sense.groups
        for each in group.collocations
        for quote in each.examples or [Quote("", [], None, "")]
    )
    return Sheet(name, ["headword", *_KEY_COLUMNS, *columns], all_rows)


def agreement_sheet(name: str, pairs: list[Agreement]) -> Sheet:
    return Sheet.of(name, Agreement, pairs)
