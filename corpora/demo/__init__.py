"""The demo corpus: twelve invented English texts with model-labelled Universal Dependencies.

Four of them are translated into French, in a linked corpus.
"""

import time
from collections.abc import Iterable
from contextlib import suppress
from importlib.resources import files

from django.db import transaction

from corpora.base.errors import UserError
from corpora.base.limits import MB
from corpora.intake.uploads import receive
from corpora.jobs.running import has_room, run_next
from corpora.library.access import named
from corpora.library.catalogue import create_corpus
from corpora.models import Corpus, Milestone
from corpora.parallel.linking import link
from corpora.parsers import ParserChoice
from corpora.readers import ReadOptions

NAME = "demo"
HEADWORDS = ["decision", "rain", "attention", "role", "strong"]
FILE = "collex-demo.conllu"
# By name, each corpus's language and file.
CORPORA = {NAME: ("en", FILE), "demo-fr": ("fr", "collex-demo-fr.conllu")}


def install() -> None:
    """Once per installation, so that a deleted demo stays deleted. It can be queried on return."""
    with transaction.atomic():
        # On a full disk it would stay empty, so it waits for a later start.
        if has_room(MB) and Milestone.objects.get_or_create(name=NAME)[1]:
            with suppress(UserError):  # A name may be taken.
                english, french = (_add(name, *made_of) for name, made_of in CORPORA.items())
                link(english, french)
    # This also finishes what an interrupted first start left.
    for name, (_, file) in reversed(CORPORA.items()):
        while (found := named(name)) and (kinds := _first_jobs(found, file)):
            if not run_next(found.pk, kinds):
                time.sleep(0.05)


def _add(name: str, language: str, file: str) -> Corpus:
    corpus = create_corpus(name, choice := ParserChoice(language=language), None, public=True)
    with (files(__name__) / file).open("rb") as content:
        receive(corpus, [(file, content)], ReadOptions(language), choice)
    return corpus


def _first_jobs(corpus: Corpus, file: str) -> list[str]:
    """The users' own texts are the workers' business."""
    if corpus.uploads.exclude(originals__name=file).exclude(files__name=file).exists():
        return []
    # A job with a message has met an obstacle, such as a full disk, which must not keep Collex from starting.
    jobs = corpus.jobs.filter(essential=True, state="open", message="")
    return list(jobs.values_list("kind", flat=True))


def demo_among(corpora: Iterable[Corpus]) -> Corpus | None:
    """A corpus of the users' own may have the same name."""
    found = (corpus for corpus in corpora if corpus.name == NAME)
    return next((each for each in found if each.texts.filter(file__name=FILE, removed=False).exists()), None)
