"""`collex serve` and `collex worker`."""

import click


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option(
    "--workers",
    type=click.IntRange(min=0),
    help="Processes that parse and build. By default one per core, if memory allows. 0: pages only.",
)
def serve(host: str, port: int, workers: int | None) -> None:
    """Start Collex, with its database and workers. Ctrl-C stops it."""
    from collex_site import running

    running.serve(host, port, workers)


@click.command()
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    help="Processes that parse and build. By default one per core, if memory allows.",
)
def worker(workers: int | None) -> None:
    """Parse and build for a Collex that runs here or on another machine."""
    from collex_site import running

    running.work(workers)
