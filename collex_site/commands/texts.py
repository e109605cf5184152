"""`collex metadata`, `duplicates` and `language`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from collex_site.commands import foreground, open_corpus
from collex_site.commands.corpora import parser_choice
from collex_site.commands.output import print_table, tell
from corpora.base.errors import UserError
from corpora.base.values import READINGS, Reading

if TYPE_CHECKING:
    from corpora.models import Corpus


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


@click.command("duplicates")
@click.argument("name", metavar="CORPUS")
@click.option("--remove", is_flag=True, help="Remove the copies, and keep one text of each group.")
def list_duplicates(name: str, remove: bool) -> None:
    """List the texts that are nearly the same as another."""
    corpus = open_corpus(name)
    from corpora.library.duplicates import duplicates, remove_duplicates

    if not (found := duplicates(corpus, size=None)).texts:
        tell("No two texts are nearly the same.")
        return
    rows = [(each.original, each.name, f"{int(100 * each.share)}%") for each in found.copies]
    print_table([("original", "copy", "in common"), *rows], left=2)
    if remove:
        remove_duplicates(corpus, found.revision)
        _finish(corpus)
        tell("The copies are removed.")


@click.command()
@click.argument("name", metavar="CORPUS")
@click.argument("code", metavar="LANGUAGE")
@click.option("--parser", type=click.Choice(["stanza", "spacy"]), help="The default is stanza.")
@click.option("--model", metavar="NAME|FOLDER", help="The parser's model.")
def language(name: str, code: str, parser: str | None, model: str | None) -> None:
    """Give a corpus another language. What Collex has parsed is parsed again."""
    corpus = open_corpus(name)
    from corpora.intake.language import change_language
    from corpora.parsers import languages

    choice = parser_choice(None, code, parser, model)
    change_language(corpus, choice)
    _finish(corpus)
    click.echo(f"{corpus.name} is in {languages().get(choice.language, choice.language)}.")


def _finish(corpus: "Corpus") -> None:
    status = foreground.finish(corpus.pk, corpus.jobs.filter(essential=True))
    if status.halted:
        cause = status.message or "It was cancelled."
        raise UserError(f"{status.activity} stopped. {cause} Nothing is lost: run this command again.")
