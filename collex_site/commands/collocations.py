"""`collex pairs` and `collex measures`."""

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

import click

from collex_site.commands.output import print_table

if TYPE_CHECKING:
    from collocations.databases.tables import Tables

Command = TypeVar("Command", bound=Callable[..., None])

database_option = click.option("--database", help="The collocation database.  [default: default]")
unit_option = click.option("--unit", type=click.Choice(["lemma", "form"]), help="[default: lemma]")
pos_option = click.option("--pos", help="A UPOS tag, such as NOUN.  [default: the word's commonest]")
_SCORING = [
    database_option,
    unit_option,
    click.option("--measure", metavar="KEY", help="The association measure. See `collex measures`."),
    click.option("--min-freq", type=int, metavar="N", help="The least cofreq."),
    click.option("--min-texts", type=int, metavar="N", help="The least number of texts with the pair."),
    click.option("--min-score", type=float, metavar="X", help="The least score."),
    click.option(
        "--min-word-freq", type=int, metavar="N", help="The least frequency of the collocate itself."
    ),
    click.option("--hide-names", is_flag=True, help="Leave out collocates that are proper nouns."),
]


class WordCommand(click.Command):
    """Its last argument is a word, which may begin with a dash, as the suffix -hood does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        takes_value = {name: not option.is_flag for option in options for name in option.opts}
        for at, (before, arg) in enumerate(pairwise(["", *args])):
            dashed = arg.startswith("-") and not arg.startswith("--") and arg not in takes_value
            if dashed and not takes_value.get(before) and "--" not in args:
                return super().parse_args(ctx, [*args[:at], *args[at + 1 :], "--", arg])
        return super().parse_args(ctx, args)


def scoring_options(command: Command) -> Command:
    for option in reversed(_SCORING):
        command = option(command)
    return command


def tables_named(corpus: str, database: str) -> "Tables":
    from collocations.databases.tables import open_tables
    from corpora.library.catalogue import existing_corpus

    return open_tables(existing_corpus(corpus), database)


@click.command()
def measures() -> None:
    """List the association measures."""
    from collocations.scoring.measures import DEFAULT_MEASURE, LEARNED, MEASURES, SPREAD, TOKENS_FOR_SPREAD

    print_table([(measure.key, measure.favours) for measure in (*MEASURES.values(), LEARNED)], left=2)
    click.echo(
        f"\nAdd {SPREAD} to a key, and a burst in one passage counts once. The default is {DEFAULT_MEASURE}, "
        f"or {DEFAULT_MEASURE.removesuffix(SPREAD)} below {TOKENS_FOR_SPREAD:,} tokens."
    )
