"""`collex exercises`, `levels` and `graded`."""

from pathlib import Path
from typing import Any

import click

from collex_site.commands import open_corpus
from collex_site.commands.output import json_option, print_json, tell
from collex_site.commands.queries import QueryCommand
from collocations.learners.catalogue import GRADED
from corpora.base.errors import UserError

graded = QueryCommand(GRADED)

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("corpus")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option("--kind", help="choice (the default), type, match, odd, guess, synonyms or mixed.")
@click.option("--pos", help="A UPOS tag. The default is each word's commonest.")
@click.option("--level", help="Only collocations and sentences that fit this level or band.")
@click.option("--per-word", metavar="N", help="The most items for a word. The default is 3.")
@click.option("--entries", is_flag=True, help="Only the collocations that the team has accepted.")
@click.option("--database", help="The database to use.")
@click.option("--seed", metavar="N", help="Another number gives another set.")
@click.option("--replace", multiple=True, metavar="ID", help="Replace the item with this `id`.")
@click.option(
    "--to", type=_FILE, help="Write a worksheet (.docx), Moodle XML (.xml) or an Anki deck (.apkg)."
)
@json_option
def exercises(corpus: str, words: tuple[str, ...], to: Path | None, as_json: bool, **given: Any) -> None:
    """Print exercises on the words' collocations. Nothing is stored."""
    found = open_corpus(corpus)
    from collocations.learners.exercises.exercises import SetOptions, exercises_for
    from collocations.learners.exercises.exports import FORMATS, plain_text
    from collocations.queries.sources import Source

    writers = {f".{each.suffix}": each.write for each in FORMATS.values()}
    if to and to.suffix.lower() not in writers:
        raise UserError(f"The file's name must end in one of {', '.join(writers)}.")
    options = SetOptions.of(given)
    made = exercises_for(Source.of(found, options), words, options)
    for note in made.notes:
        tell(note)
    if to and not made.items:
        raise UserError("There is nothing to write. Choose other words, or another level.")
    if to:
        to.write_bytes(writers[to.suffix.lower()](to.stem, made.items, found.language))
    if as_json:
        print_json(made.as_json())
    elif made.items and not to:
        click.echo(plain_text(made.items))


@click.command()
@click.argument("corpus")
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--remove", is_flag=True, help="Go back to bands of frequency.")
def levels(corpus: str, file: Path | None, remove: bool) -> None:
    """Give a corpus a word list with levels, as CSV or XLSX, and print its levels."""
    found = open_corpus(corpus)
    from collocations.learners.levels.word_lists import remove_word_list, save_word_list, word_list_of

    if file and remove:
        raise UserError("Give either a file or --remove.")
    if remove:
        remove_word_list(found)
    if file:
        with file.open("rb") as opened:
            for skipped in save_word_list(found, file.name, opened).skipped:
                tell(f"Skipped: {skipped}.")
    kept = word_list_of(found)
    counts = (f"{level}\t{count}" for level, count in kept.sizes.items()) if kept else ()
    click.echo("\n".join(counts) or "The corpus has no list, so its words are in bands of frequency.")
