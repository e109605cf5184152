"""`collex sketch`."""

from typing import TYPE_CHECKING, Any

import click

from collex_site.commands import open_corpus
from collex_site.commands.output import print_json, print_table, tell
from collex_site.commands.queries import QueryCommand
from collocations.queries.catalogue import QUERIES

if TYPE_CHECKING:
    from collocations.queries.sketch.columns import Column


class SketchCommand(QueryCommand):
    """A saved view counts only when it is named."""

    def _run(self, corpus: str, as_json: bool, **given: Any) -> None:
        found = open_corpus(corpus)
        from collocations.queries.sketch.related import related_words
        from collocations.queries.sketch.sketch import word_sketch
        from collocations.queries.sources import Source
        from collocations.saved_views.reading import NONE, Viewing

        viewing = Viewing.of(found, {"view": NONE} | {key: value for key, value in given.items() if value})
        options, source = viewing.options, Source.of(found, viewing.options)
        result = word_sketch(source, options, viewing.column_order)
        if result.options.measure != options.measure:
            tell(
                f"Ranked by {result.measure}. "
                f"There is no learned ranking for {options.unit}s in this database."
            )
        if as_json:
            print_json(result.as_json())
            return
        click.echo(
            f"{result.word} ({result.pos}), frequency {result.frequency:,}; cofreq ≥ {result.min_freq}"
        )
        for column in result.columns:
            _print_column(column, result.measure)
        if not result.columns:
            tell("No collocate was found." + " Try --min-freq 1." * (result.min_freq > 1))
        readings = related_words(source.tables, result).readings
        if others := [each for each in readings if (each.word, each.pos) != (result.word, result.pos)]:
            listed = "; ".join(f"{each.word} --pos {each.pos} ({each.frequency:,})" for each in others)
            tell(f"Other readings: {listed}")


def _print_column(column: "Column", measure: str) -> None:
    click.echo(f"\n{column.label} ({column.type}, {len(column.items)} of {column.candidates:,})")
    rows = [(i.word, i.pos, f"{i.cofreq:,}", f"{i.texts:,}", f"{i.score:.3f}") for i in column.items]
    table: list[tuple[str, ...]] = [("", "", "cofreq", "texts", measure), *rows]
    if column.groups:
        groups = ["group", *(str(group or "") for group in column.groups)]
        table = [(*row, group) for row, group in zip(table, groups, strict=True)]
    if column.phrasings:
        notes = [("", ""), *((each.citation, each.habit_labels) for each in column.phrasings)]
        table = [(*row[:2], *note, *row[2:]) for row, note in zip(table, notes, strict=True)]
    print_table(table, left=4 if column.phrasings else 2, indent="  ")


sketch = SketchCommand(QUERIES["sketch"])
