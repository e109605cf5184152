"""`collex export`."""

import sys

import click

from collex_site import bootstrap


@click.command()
@click.argument("name", metavar="CORPUS")
def export(name: str) -> None:
    """Write a corpus as CoNLL-U, with its texts' names and metadata."""
    bootstrap.start()
    from corpora.library.catalogue import existing_corpus
    from corpora.library.export import export_conllu

    sys.stdout.buffer.writelines(export_conllu(existing_corpus(name)))
