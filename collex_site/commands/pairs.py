"""`collex pairs`."""

from typing import TYPE_CHECKING, Any

from collex_site.commands.output import print_sheet
from collex_site.commands.queries import QueryCommand
from collocations.queries.catalogue import QUERIES

if TYPE_CHECKING:
    from collocations.queries.sources import Source


class PairsCommand(QueryCommand):
    """Unlike the page, it has no threshold of its own, and writes a symmetric type's pairs in both orders."""

    def show(self, source: "Source", options: Any, *, in_json: bool) -> None:
        from collocations.queries.lists.pair_list import pair_list

        if in_json or options.against or options.against_where:
            super().show(source, options.but(min_freq=options.min_freq or 1), in_json=in_json)
        else:
            key = options.type or next(iter(source.tables.types))
            print_sheet(
                pair_list(source.tables, key, options, options.preposition).sheet(source.corpus.title)
            )


pairs = PairsCommand(QUERIES["pairs"])
pairs.help = "Write all pairs of a type as CSV, the best first. With --json, write one page of them."
