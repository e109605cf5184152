"""A team's decisions, headwords and entries as rows for a spreadsheet."""

from collections.abc import Iterable, Iterator, Sequence

from collocations.entries.agreement import Agreement
from collocations.entries.decisions import Decision
from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.exports import details, written_marks
from collocations.entries.headwords import Listed
from collocations.entries.keys import Key
from collocations.entries.quotes import Quote
from collocations.entries.remarks import Remarked
from collocations.entries.review import JudgedCandidate
from collocations.entries.translations import Translated
from corpora.base.sheets import Sheet

_BETWEEN = "; "
LEVELS = "collocation", "example", "sense", "entry"  # that have translations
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


def _remark_cells(thing: Remarked) -> list[str]:
    return [_BETWEEN.join(thing.labels), thing.note, _BETWEEN.join(map(str, thing.see))]


def _translation_cells(languages: Sequence[str], *things: Translated) -> list[str]:
    """`things` are those of the `LEVELS`."""
    unchecked = (level for level, each in zip(LEVELS, things, strict=True) if each.translations_unchecked)
    cells = [_BETWEEN.join(each.translations.get(language, ())) for language in languages for each in things]
    return cells + [_BETWEEN.join(unchecked)] * bool(languages)


def _entry_rows(entry: Entry, languages: Sequence[str]) -> Iterator[list[object]]:
    for number, sense in enumerate(entry.senses or [Sense(None, "")], 1):
        above = [sense.id and number, sense.definition, *_remark_cells(sense), *_remark_cells(entry)]
        members = [(group.label, each) for group in sense.groups for each in group.collocations]
        for place, (group, each) in enumerate(members or [("", _nothing(entry))], 1):
            more = details(each)
            for quote in each.examples or [Quote("", [], None, "")]:
                yield [
                    *(entry.headword, *_key_cells(each.key), sense.label, group, each.wording, each.cofreq),
                    *(quote.text, quote.source, "yes" if each.unchecked or quote.unchecked else "no"),
                    *_remark_cells(each),
                    *above,
                    place if members else None,
                    *(more[name] for name in ("collocate", "chain", "heading", "origin")),
                    "yes" if each.unchecked else "no",
                    *(written_marks(quote.marks, quote.headword_mark), quote.origin),
                    *_translation_cells(languages, each, quote, sense, entry),
                ]


def _nothing(entry: Entry) -> Collocation:
    return Collocation(None, Key(entry.word, entry.pos, "", "", "", "", ""), "", "", None, [], Decision())


def entry_sheet(name: str, found: Iterable[Entry], languages: Sequence[str] = ()) -> Sheet:
    """One row for each example, or for a collocation, a sense or an entry that has nothing below it."""
    remarks = ["labels", "note", "see"]
    header = [
        *("headword", *_KEY_COLUMNS, "sense", "group", "wording", "cofreq", "example", "source", "unchecked"),
        *(*remarks, "sense_number", "definition"),
        *(f"{level}_{column}" for level in ("sense", "entry") for column in remarks),
        *("collocation_number", "collocate_shown", "chain", "heading", "origin", "collocation_unchecked"),
        *("marks", "example_origin"),
        *(f"{level}_translation_{language}" for language in languages for level in LEVELS),
        *["translations_unchecked"] * bool(languages),
    ]
    return Sheet(name, header, (row for entry in found for row in _entry_rows(entry, languages)))


def agreement_sheet(name: str, pairs: list[Agreement]) -> Sheet:
    return Sheet.of(name, Agreement, pairs)
