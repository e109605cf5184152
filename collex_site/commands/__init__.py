"""The commands. Each imports Collex only once it runs, so that `collex --help` is quick."""

from typing import TYPE_CHECKING

from collex_site import bootstrap

if TYPE_CHECKING:
    from corpora.models import Corpus


def open_corpus(name: str) -> "Corpus":
    bootstrap.start()
    from corpora.library.catalogue import existing_corpus

    corpus = existing_corpus(name)
    if corpus.version and corpus.version.words == "earlier":
        from collex_site.commands.foreground import finish

        # Someone who uses only commands has no worker that would bring it under the present word rules.
        finish(corpus.pk, corpus.jobs.filter(kind__in=["publish", "index", "build"], after_intake=False))
        corpus = existing_corpus(name)
    return corpus
