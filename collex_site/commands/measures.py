"""`collex measures`."""

import click

from collex_site.commands.output import print_table


@click.command()
def measures() -> None:
    """List the association measures."""
    from collocations.scoring.measures import DEFAULT_MEASURE, LEARNED, MEASURES, SPREAD, TOKENS_FOR_SPREAD

    print_table([(measure.key, measure.favours) for measure in (*MEASURES.values(), LEARNED)], left=2)
    click.echo(
        f"\nAdd {SPREAD} to a key, and a burst in one passage counts once. The default is {DEFAULT_MEASURE}, "
        f"or t-score below {TOKENS_FOR_SPREAD:,} tokens."
    )
