"""A table with a row for each collocation, or for each of its examples."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator

from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.headwords import tag_named
from collocations.entries.imports import NAMES, File, collocation, known_name, quote, read_marks, remark
from collocations.entries.remarks import Remarked
from collocations.entries.sheets import LEVELS
from collocations.entries.translations import Translated
from corpora.readers import read_table

Row = defaultdict[str, str]

_READ = {
    *NAMES, "type", "role", "preposition", "collocate_pos", "further_pairs", "cofreq", "source", "unchecked",
    "sense_number", "collocation_number", "collocate_shown", "chain", "heading", "origin", "marks",
    "collocation_unchecked", "example_origin", "translations_unchecked",
    *(f"{level}_{kind}" for level in ("sense", "entry") for kind in ("labels", "note", "see")),
}  # fmt: skip
_TRANSLATION = re.compile(rf"(?:({'|'.join(LEVELS)})_)?translation(?:_(\w+))?")
# Our own CSV keeps a spreadsheet from taking a cell for a formula.
_GUARD = re.compile(r"^'(?=[-=+@])")


def from_table(file: File) -> Iterator[Entry]:
    source, expected = file.source, [*NAMES["headword"], "lemma"]
    table = read_table(
        source.name, io.BytesIO(b"".join(source.chunks())), expected=expected, language=file.options.language
    )
    names = list(map(known_name, table.header))
    names = names if "headword" in names else ["headword" if name == "lemma" else name for name in names]
    if "headword" not in names or not (
        {"collocation", "collocate", "definition", "pos"} & {*names}
        or any(map(_TRANSLATION.fullmatch, names))
    ):
        raise source.unreadable(
            "the table needs a first row that names the columns “headword” and “collocation”. "
            f"It has: {', '.join(table.header[:12])[:300]}."
        )
    entries: dict[tuple[str, str], Entry] = {}
    senses: dict[tuple[str, ...], Sense] = {}
    members: dict[tuple[str, ...], Collocation] = {}
    columns = [match for name in names if (match := _TRANSLATION.fullmatch(name))]
    known = {*_READ, *(match[0] for match in columns)}

    def translate(thing: Translated, row: Row, *levels: str | None) -> None:
        for match in (each for each in columns if each[1] in levels):
            for text in [row[match[0]]] if match[1] == "example" else row[match[0]].split("; "):
                unchecked = match[1] in row["translations_unchecked"].split("; ")
                file.translate(thing, match[2] or "", text, unchecked=unchecked)

    read = [at for at, name in enumerate(names) if name in known and name not in names[:at]]
    unread, above = [at for at in range(len(names)) if at not in read], dict[str, str]()
    for cells in table.rows:
        row = Row(str, {names[at]: _GUARD.sub("", cells[at]) for at in read if cells[at]})
        file.skipped.update(f"column {table.header[at]}" for at in unread if cells[at])
        # People write a headword once, and leave the cells below it empty.
        if not row["headword"]:
            same = (
                "headword",
                "pos",
                *(() if row["sense"] or row["definition"] else ("sense", "definition")),
            )
            row |= {name: above.get(name, "") for name in same}
        above, word = row, (row["headword"], tag_named(row["pos"]) or row["pos"])
        if word not in entries:
            entries[word] = Entry(word[0], "", row["pos"])
            _remarks(entries[word], row, "entry_labels", "entry_note", "entry_see")
            translate(entries[word], row, "entry")
        place = (*word, row["sense_number"] or row["sense"] or row["definition"])
        has_collocation = row["collocation"] or row["collocate"]
        if place not in senses and (place[2] or has_collocation):
            senses[place] = Sense(
                len(senses) + 1 if place[2] else None, row["sense"], definition=row["definition"]
            )
            _remarks(senses[place], row, "sense_labels", "sense_note", "sense_see")
            translate(senses[place] if place[2] else entries[word], row, "sense")
            entries[word].senses.append(senses[place])
        if not has_collocation:
            _remarks(senses.get(place) or entries[word], row, "label", "note", "see")
            translate(senses.get(place) or entries[word], row, None)
            file.skipped.update(["example without a collocation"] * bool(row["example"]))
            continue
        own = (*place, row["collocation_number"], row["group"], row["collocation"], row["collocate"])
        if own not in members:
            members[own] = _collocation(row)
            senses[place].add(row["group"], members[own])
        translate(members[own], row, "collocation", None)
        if row["example"]:
            about = read_marks(row["marks"]), row["source"], row["example_origin"]
            members[own].examples.append(quote(row["example"], *about, unchecked=row["unchecked"] == "yes"))
            translate(members[own].examples[-1], row, "example")
    return iter(entries.values())


def _remarks(thing: Remarked, row: Row, labels: str, note: str, see: str) -> None:
    for kind, column in (("label", labels), ("see", see)):
        for each in row[column].split("; "):
            remark(thing, kind, each)
    remark(thing, "note", row[note])


def _collocation(row: Row) -> Collocation:
    details = {"collocate": row["collocate"]}
    # Tables from before there was a column `heading` have their keys too.
    if row["heading"] or (row["type"] and row["collocate_pos"]):
        shown = row["collocate_shown"] or row["collocate"] * (not row["heading"])
        details = row | {"lemma": row["collocate"], "collocate": shown, "frequency": row["cofreq"]}
    made = collocation(row["collocation"], details, unchecked=row.get("collocation_unchecked") == "yes")
    _remarks(made, row, "label", "note", "see")
    return made
