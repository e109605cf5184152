"""The commands. Each imports Collex only once it runs, so that `collex --help` is quick."""

from typing import TYPE_CHECKING

from collex_site import bootstrap

if TYPE_CHECKING:
    from corpora.models import Corpus


def open_corpus(name: str) -> "Corpus":
    bootstrap.start()
    from corpora.library.catalogue import existing_corpus

    return existing_corpus(name)
