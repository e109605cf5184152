"""`collex build`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from collex_site.commands import foreground, open_corpus
from collex_site.commands.output import tell
from corpora.base.errors import UserError

if TYPE_CHECKING:
    from collocations.editor.drafts import Draft
    from corpora.models import Corpus


@click.command()
@click.argument("corpus_name", metavar="CORPUS")
@click.argument("name", metavar="DATABASE")
@click.option(
    "--grammar",
    "source",
    required=True,
    metavar="PRESET|FILE",
    help="A preset's name, a TOML file, or an earlier version such as mine~1.",
)
@click.option(
    "--where", multiple=True, metavar="KEY=VALUE", help="Only texts with, say, genre=news or year=1990..1999."
)
@click.option("--skip-repeats", is_flag=True, help="Count a repeated sentence once.")
def build(corpus_name: str, name: str, source: str, where: tuple[str, ...], skip_repeats: bool) -> None:
    """Make a collocation database, or replace one."""
    corpus = open_corpus(corpus_name)
    from collocations.databases.builds import count_distinct_pairs
    from collocations.databases.definitions import earlier_version, save_database
    from collocations.databases.tables import tables_of
    from corpora.library.catalogue import checked_name
    from corpora.library.metadata import describe, parse_where

    if corpus.version_id is None:
        raise UserError(f"The corpus “{corpus.name}” has no parsed texts yet. Add some with `collex add`.")
    old = corpus.databases.filter(name=checked_name(name)).first()
    draft = _draft(corpus, source)
    if draft.where and not where:
        tell(f"“{source}” chooses the texts with {describe(draft.where)}. --where replaces that choice.")
    database = save_database(
        corpus,
        name,
        draft.grammar(None),
        preset_name=draft.preset,
        where=parse_where(where) or draft.where,
        skip_repeats=skip_repeats or draft.skip_repeats,
        replacing=old,
    )
    if old and (kept := earlier_version(old)) and kept != earlier_version(database):
        command = shlex.join(["collex", "build", corpus.name, old.name, "--grammar", kept.name])
        tell(
            f"The rules and the choice of texts that “{old.name}” had are kept. To have them back: {command}"
        )
    status = foreground.finish(corpus.pk, corpus.jobs.filter(kind="build", subject=database.pk))
    built = corpus.builds.filter(database=database, retired=None).first()
    if status.halted or built is None:
        raise UserError(f"The database was not built. {status.message or 'It was cancelled or deleted.'}")
    count = count_distinct_pairs(tables_of(built.key))
    click.echo(f"{database.name}: {count:,} pairs of lemmas from {built.tokens:,} tokens")


def _draft(corpus: "Corpus", source: str) -> "Draft":
    from collocations.databases.definitions import corpus_labels, grammar_text
    from collocations.editor.drafts import Draft
    from collocations.editor.workbench import draft_of_preset
    from collocations.grammar import PRESETS
    from corpora.base.spelling import clean

    if earlier := corpus.earlier_versions.filter(name=clean(source)).first():
        return Draft.stored(earlier)
    if source in PRESETS:
        return draft_of_preset(corpus, source)
    if not Path(source).exists():
        raise UserError(f"“{source}” is neither a file nor a preset. The presets are: {', '.join(PRESETS)}.")
    with Path(source).open("rb") as file:
        return Draft.of_file(grammar_text(file), corpus_labels(corpus))
