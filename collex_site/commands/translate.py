"""`collex translate`."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

from collex_site.commands.output import tell
from collex_site.commands.queries import QueryCommand
from collocations.queries.catalogue import QUERIES

if TYPE_CHECKING:
    from collocations.queries.sources import Source


class TranslateCommand(QueryCommand):
    @cached_property
    def _parameters(self) -> list[click.Parameter]:
        corpus, *options = (each for each in super()._parameters if each.name not in ("other", "word", "q"))
        return [corpus, click.Argument(["other"]), click.Argument(["word"]), *options]

    def show(self, source: "Source", options: Any, *, in_json: bool) -> None:
        if in_json:
            return super().show(source, options, in_json=True)
        result = self.query.run(source, options)
        tell(f"{result.search.title}: {result.hits:,} hits. Translations read: {result.read:,}.")
        for each in result.translations:
            click.echo(f"{each.hits}\t{each.citation}")
        if not result.translations:
            tell("The evidence is too thin for any translation.")
        return None


translate = TranslateCommand(QUERIES["translate"])
