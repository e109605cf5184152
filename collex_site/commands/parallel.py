"""`collex link` and `align`."""

import click

from collex_site.commands import foreground, open_corpus
from corpora.base.errors import UserError


@click.command()
@click.argument("name", metavar="CORPUS")
@click.argument("other_name", metavar="OTHER")
def link(name: str, other_name: str) -> None:
    """Align two corpora as translations of each other."""
    corpus, other = open_corpus(name), open_corpus(other_name)
    from corpora.parallel import linking

    alignment = linking.link(corpus, other)
    status = foreground.finish(alignment.corpus_id, alignment.corpus.jobs.filter(kind="link"))
    if status.halted:
        raise UserError(f"{status.activity} stopped. {status.message}")
