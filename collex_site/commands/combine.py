"""`collex combine`."""

import click

from collex_site import bootstrap
from collex_site.commands.corpora import finish_and_report


@click.command()
@click.argument("name", metavar="CORPUS")
@click.argument("parts", metavar="PART...", nargs=-1, required=True)
@click.option("--public", is_flag=True, help="Let anyone read it who may read all of its parts.")
def combine(name: str, parts: tuple[str, ...], public: bool) -> None:
    """Query several corpora as one.

    If CORPUS is a combination already, it gets just these parts.
    """
    bootstrap.start()
    from corpora.library import combining
    from corpora.library.access import named
    from corpora.library.catalogue import set_public

    if corpus := named(" ".join(name.split())):
        combining.set_parts(corpus, parts, None)
        if public:
            set_public(corpus, True)
    else:
        corpus = combining.combine(name, parts, None, public=public)
    finish_and_report(corpus)
