"""`collex senses`."""

from typing import TYPE_CHECKING, Any

import click

from collex_site.commands.output import print_json, tell
from collex_site.commands.queries import QueryCommand
from collocations.queries.catalogue import QUERIES

if TYPE_CHECKING:
    from collocations.queries.sources import Source


class SensesCommand(QueryCommand):
    def show(self, source: "Source", options: Any, *, in_json: bool) -> None:
        result = self.query.run(source, options)
        if result.message:
            tell(result.message)
        if in_json:
            print_json(result)
            return
        click.echo(f"{result.word} ({result.pos}), frequency {result.frequency:,}")
        for number, sense in enumerate(result.senses, start=1):
            collocates = ", ".join(f"{each.word} {each.cofreq:,}" for each in sense.collocates)
            click.echo(f"\n{number}. {sense.label or result.word} ({sense.share:.0%})\n   {collocates}")
            for line in sense.examples:
                click.echo(f"     {line.text}")
            if sense.uses:
                click.echo(f"   Texts: {', '.join(sense.uses)}")


senses = SensesCommand(QUERIES["senses"])
