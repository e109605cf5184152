"""A look on the web is a harvest for one word or phrase. Its pages keep their sentences with it, parsed."""

from collections.abc import Sequence

from django.db import transaction

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.base.spelling import fold
from corpora.harvest import harvests
from corpora.harvest.access import require_web
from corpora.harvest.models import LOOK, Harvest
from corpora.models import Corpus

_MOST_WORDS = 6


def latest_look(corpus: Corpus, word: str) -> Harvest | None:
    return corpus.harvests.filter(kind=LOOK, lines=[_key(corpus, word)]).order_by("pk").last()


def _key(corpus: Corpus, word: str) -> str:
    return fold(" ".join(word.split()), corpus.language)


@transaction.atomic
def look(corpus: Corpus, word: str, forms: Sequence[Sequence[str]], *, again: bool = False) -> Harvest:
    """`forms` has the known ones of each of its words. An earlier look serves, or goes on, unless `again`."""
    parts = (key := _key(corpus, word)).split()
    if not any(map(str.isalnum, key)) or len(parts) > _MOST_WORDS or len(key) > limits.WORD_CHARACTERS:
        raise UserError(f"Name a word, or a phrase of up to {_MOST_WORDS} words.")
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
    if (earlier := latest_look(corpus, word)) and not again:
        if harvests.summary(earlier).state == Harvest.State.STOPPED:
            harvests.resume(earlier)
        return earlier
    require_web()
    harvests.require_parser(corpus)
    looks = corpus.harvests.filter(kind=LOOK).order_by("-pk")
    for each in {*looks.filter(lines=[key]), *looks[limits.LOOKS_KEPT - 1 :]}:
        harvests.delete(each)
    known = [[*dict.fromkeys([part, *own])] for part, own in zip(parts, forms, strict=True)]
    harvest = corpus.harvests.create(kind=LOOK, lines=[key], size=limits.LOOK_PAGES, cursor={"forms": known})
    harvests.enqueue_turn(harvest)
    return harvest
