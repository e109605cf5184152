"""`collex metadata`, `duplicates` and `language`."""

from pathlib import Path
from typing import Any, get_args

import click

from collex_site.commands import foreground, open_corpus
from collex_site.commands.output import print_table, tell
from corpora.base.errors import UserError
from corpora.base.values import READINGS, Reading


@click.command()
@click.argument("name", metavar="CORPUS")
@click.option("--table", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="CSV or XLSX.")
@click.option("--preview", is_flag=True, help="Only tell what the table would change.")
@click.option(
    "--read",
    type=(str, click.Choice(get_args(Reading))),
    metavar="FIELD TYPE",
    help=f"How a field's values are read: {', '.join(READINGS)}.",
)
@click.option("--rename", nargs=2, metavar="FIELD NAME", help="Rename a field, or merge it into another.")
@click.option("--drop", metavar="FIELD", help="Drop a field from all texts.")
def metadata(name: str, table: Path | None, preview: bool, read: Any, rename: Any, drop: str | None) -> None:
    """List or change the fields of a corpus's metadata."""
    if preview and (read or rename or drop or not table):
        raise UserError("Only a table can be previewed. Give --preview with --table alone.")
    corpus = open_corpus(name)
    from corpora.library.field_types import questions
    from corpora.library.metadata import fields
    from corpora.library.metadata_edits import change_field, drop_field
    from corpora.library.metadata_tables import apply_table

    if table:
        with table.open("rb") as file:
            result = apply_table(corpus, table.name, file, preview=preview)
        for message in (*result.warnings(), *(result.questions if preview else ())):
            tell(str(message))
        if preview:
            changes = [(c.field, c.kind, f"{c.added:,}", f"{c.replaced:,}") for c in result.columns]
            print_table([("field", "type", "new", "replaced"), *changes], left=2)
            return
    if read:
        change_field(corpus, read[0], reading=read[1])
    if rename:
        change_field(corpus, rename[0], name=rename[1])
    if drop:
        drop_field(corpus, drop)
    if table or read or rename or drop:
        foreground.finish(corpus.pk, corpus.jobs.filter(kind="build"))
    rows = [
        (field.key, field.reading, ", ".join(value[:30] for value, _ in field.values), f"{field.texts:,}")
        for field in fields(corpus.pk, 3)
    ]
    print_table([("field", "type", "commonest values", "texts"), *rows], left=3)
    for question in questions(corpus.pk):
        tell(str(question))
