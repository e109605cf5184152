"""What an entry, a sense or a collocation says besides its words, such as labels and a note."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from collocations.entries import models
from collocations.entries.keys import written_as
from collocations.entries.labels import Labels
from collocations.entries.translations import Translated, Translations, said_in
from corpora.base.tags import tag_name
from corpora.library.corrections import Corrected


@dataclass(frozen=True, slots=True)
class Reference:
    """To another headword, which need not have an entry yet."""

    headword: str
    word: str
    pos: str

    def __str__(self) -> str:
        return f"{self.headword} ({tag_name(self.pos)})"


@dataclass(slots=True, kw_only=True)
class Remarked(Translated):
    labels: list[str] = field(default_factory=list)
    note: str = ""
    see: list[Reference] = field(default_factory=list)


def standing_remarks(rows: Sequence[models.Remarks]) -> list[models.Remarks]:
    """Of those about one thing. After a merge there are several, until someone edits them as one."""
    replaced = {number for row in rows for number in row.replaces}
    return [row for row in rows if row.pk not in replaced]


def joined(texts: Iterable[str]) -> str:
    return " / ".join(dict.fromkeys(filter(None, texts)))


def remark(
    thing: Remarked,
    rows: Sequence[models.Remarks],
    labels: Labels,
    correct: Corrected,
    drafted: Translations | None,
) -> None:
    """Without any row, it keeps the labels that its habits have given it."""
    thing.translate(said_in(rows := standing_remarks(rows)), drafted)
    if not rows:
        return
    thing.labels = labels.named(key for row in rows for key in row.labels)
    thing.note = joined(row.note for row in rows)
    targets = {correct((word, pos)): (shown, word, pos) for row in rows for shown, word, pos in row.see}
    thing.see = [
        Reference(written_as(shown, (word, pos), now), *now) for now, (shown, word, pos) in targets.items()
    ]
