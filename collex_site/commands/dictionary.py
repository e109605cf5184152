"""`collex import`."""

from pathlib import Path

import click

from collex_site.commands import open_corpus
from collex_site.commands.foreground import finish
from collex_site.commands.output import json_option, print_json, tell
from corpora.base.errors import UserError

_NOTES_TOLD = 20


@click.command("import")
@click.argument("corpus")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=False)
@click.option("--user", default="", help="The editor who accepts the collocations. The default is the owner.")
@click.option("--dry-run", is_flag=True, help="Only say what it would do.")
@click.option("--undo", type=int, metavar="NUMBER", help="Take this import back.")
@json_option
def import_dictionary(
    corpus: str, file: Path | None, user: str, dry_run: bool, undo: int | None, as_json: bool
) -> None:
    """Import a dictionary from DMLex, TEI Lex-0, NVH, CSV or XLSX, as entries. The team's work stays."""
    if (file is None) == (undo is None):
        raise click.UsageError("Give either a FILE or --undo.")
    found = open_corpus(corpus)
    from dataclasses import asdict

    from collocations.entries.headwords import team
    from collocations.entries.imports import editions, findings
    from collocations.entries.models import Edition

    def work(edition: Edition) -> None:
        if (status := finish(found.pk, editions.jobs_of(edition))).halted:
            editions.take_back(found, edition.pk)
            raise UserError(status.message)
        edition.refresh_from_db(fields=["report", "notes", "imported"])

    if file is None:
        tell(editions.take_back(found, undo or 0).message)
    else:
        people = team(found)
        named = (
            people.filter(username=user)
            if user
            else people.filter(pk=found.owner_id or 0) or people.filter(is_superuser=True)
        )
        if (person := named.first()) is None:
            raise UserError(
                "Imported collocations are someone's decision. Give --user a member of the team. "
                "`collex serve` makes the first account."
            )
        with file.open("rb") as stream:
            edition = editions.preview(found, person, file.name, stream, file.stat().st_size)
        work(edition)
        if dry_run or not (edition.report or {}).get("changes"):
            editions.take_back(found, edition.pk)
        else:
            editions.confirm(found, person, edition.pk)
            work(edition)
            tell(f"To take it back: collex import {found.name} --undo {edition.pk}")
        report = editions.report_of(edition)
        assert report
        if as_json:
            print_json(asdict(report) | {"notes": edition.notes})
        else:
            click.echo("\n".join(report.lines))
            for note in edition.notes[:_NOTES_TOLD]:
                tell(": ".join(filter(None, note)))
            if edition.notes[_NOTES_TOLD:]:
                tell(f"--json lists all {len(edition.notes):,} notes.")
    finish(found.pk, findings.review_jobs(found))
