"""The texts of a corpus that are nearly the same, and removing all but one of each group."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np
import xxhash
from django.db import transaction

from corpora.base.arrays import Array, run_starts
from corpora.base.errors import Stale
from corpora.base.tags import UPOS
from corpora.library.removal import remove_texts
from corpora.library.revisions import take_turn
from corpora.library.versions import kept_text_ids, token_index
from corpora.models import Corpus, Text
from corpora.store.cache import stored
from corpora.store.chunks import among
from corpora.store.duplicates import Copies, near_duplicates
from corpora.store.repeats import spelling_hashes

PAGE = 50


@dataclass(frozen=True)
class Copy:
    id: int
    name: str
    tokens: int
    share: float  # of its runs of three words that the original has too, or the other way round if less
    original_id: int
    original: str


@dataclass(frozen=True)
class Duplicates:
    """The totals count the copies, without the one text of each group that would stay."""

    groups: int
    texts: int
    tokens: int
    revision: str
    copies: list[Copy]


@stored("duplicates", format=1)
def _copies(version_key: UUID) -> Copies:
    index = token_index(version_key)
    tokens = index.tokens
    hashes = spelling_hashes(tokens.lexicon) * (tokens.lexicon.upos != UPOS.index("PUNCT"))
    bounds = tokens.sentence_starts[index.text_starts]
    return near_duplicates(lambda start, end: hashes.take(tokens.entry[start:end]), bounds)


def _present(corpus: Corpus) -> tuple[Array, Array, Array, Array]:
    """The ids of copies and originals, the copies' tokens and the shares, where neither has been removed."""
    if not (corpus.version and corpus.version.tokens):
        return (np.zeros(0, np.int64),) * 4
    index, found = token_index(corpus.version.key), _copies(corpus.version.key)
    kept = among(index.text_ids, kept_text_ids(corpus.pk))
    both = kept[found.copy] & kept[found.original]
    copies, sizes = found.copy[both], np.diff(index.tokens.sentence_starts[index.text_starts])
    return index.text_ids[copies], index.text_ids[found.original[both]], sizes[copies], found.share[both]


def duplicates(corpus: Corpus, start: int = 0, size: int | None = PAGE) -> Duplicates:
    copies, originals, tokens, shares = _present(corpus)
    shown = slice(start, None if size is None else start + size)
    rows = list(zip(*(each[shown].tolist() for each in (copies, originals, tokens, shares)), strict=True))
    texts = Text.objects.filter(pk__in={pk for row in rows for pk in row[:2]})
    names = dict(texts.values_list("pk", "name"))
    listed = [Copy(pk, names[pk], count, share, other, names[other]) for pk, other, count, share in rows]
    return Duplicates(len(run_starts(originals)), len(copies), int(tokens.sum()), _revision(copies), listed)


def _revision(copies: Array) -> str:
    return xxhash.xxh3_64_hexdigest(copies.tobytes())


@transaction.atomic
def remove_duplicates(corpus: Corpus, revision: str | None = None) -> int:
    """With a `revision`, it removes nothing but the copies that were listed with it."""
    copies, *_ = _present(take_turn(corpus))
    if revision not in (None, _revision(copies)):
        raise Stale("Nothing was removed: the texts have changed since you saw this list. Look at it again.")
    return remove_texts(corpus, corpus.texts.filter(pk__in=copies.tolist()))
