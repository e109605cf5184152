"""`collex concordance`."""

from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from collex_site.commands.output import LongList, print_long_json, tell
from collex_site.commands.queries import QueryCommand
from collocations.queries.catalogue import QUERIES

if TYPE_CHECKING:
    from collocations.queries.hits.lines import Line
    from collocations.queries.sources import Source


class ConcordanceCommand(QueryCommand):
    """It prints lines while it reads them, since there may be millions."""

    @cached_property
    def _parameters(self) -> list[click.Parameter]:
        corpus, *options = (each for each in super()._parameters if each.name not in ("word", "q", "view"))
        search = click.Option(["--search"], is_flag=True, help="Take WORD as a phrase, CQL or a rule.")
        return [corpus, click.Argument(["word"]), search, *options]

    def _run(self, corpus: str, as_json: bool, **given: Any) -> None:
        if given.pop("search"):
            given["q"] = given.pop("word")
        super()._run(corpus, as_json, **given)

    def show(self, source: "Source", options: Any, *, in_json: bool) -> None:
        result = self.query.run(source, options)
        if in_json:
            print_long_json(result.as_json(LongList(chain.from_iterable(result.batches()), len(result.page))))
            return
        search, count = result.search, result.search.found.count
        sampled = f", lines from a sample of {result.sample:,}" if result.sample else ""
        tell(f"{search.title}: {count:,} hit{'s' * (count != 1)}{sampled}")
        if result.hint:
            tell(result.hint)
        for lines in result.batches():
            click.echo("\n".join(f"{line.source}\t{_bracketed(line)}" for line in lines))


def _bracketed(line: "Line") -> str:
    text = line.text
    for start, end in reversed(line.marks):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return f"{line.before} {text} {line.after}".strip()


concordance = ConcordanceCommand(QUERIES["concordance"])
