"""`collex limits`."""

import click

from collex_site import bootstrap


@click.command()
@click.argument("name", metavar="CORPUS")
@click.option("--lines", metavar="N|all", help="The most lines that a reader gets from one query.")
@click.option(
    "--budget/--no-budget", default=None, help="Whether visitors who are not signed in have a budget of work."
)
def limits(name: str, lines: str | None, budget: bool | None) -> None:
    """Show or change a corpus's limits for readers."""
    bootstrap.start()
    from corpora.library.catalogue import existing_corpus, set_limits, typed_lines

    corpus = existing_corpus(name)
    set_limits(
        corpus,
        corpus.reader_lines if lines is None else typed_lines(lines),
        corpus.visitor_budget if budget is None else budget,
    )
    bound = "all" if corpus.reader_lines is None else f"up to {corpus.reader_lines:,}"
    click.echo(f"Readers get {bound} lines from a query.")
    click.echo(
        f"Visitors who are not signed in have {'a' if corpus.visitor_budget else 'no'} budget of work."
    )
