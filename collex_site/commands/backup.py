"""`collex backup` and `collex restore`."""

from pathlib import Path

import click

from collex_site import bootstrap
from collex_site.commands.output import progress_bar


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Write accounts, corpora and decisions to one file.

    Collex may be running. An earlier backup of the same name is replaced.
    """
    bootstrap.start()
    from collex_site.backup.saving import back_up

    with progress_bar("Backing up") as bar:
        contents = back_up(file, bar)
    click.echo(f"{click.format_filename(file)}: {contents}, {file.stat().st_size / 2**20:,.1f} MB")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Erase the accounts, corpora and decisions that are here now.")
def restore(file: Path, replace: bool) -> None:
    """Bring back everything in a backup.

    Stop Collex first. If anything goes wrong, nothing is changed.
    """
    bootstrap.start(migrate=False)
    from collex_site.backup import restoring

    with progress_bar("Restoring") as bar:
        contents = restoring.restore(file, bar, replace=replace)
    click.echo(f"Restored {contents}.")
