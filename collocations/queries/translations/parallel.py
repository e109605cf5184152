"""Two linked corpora, as the queries of this package read them."""

from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

import numpy as np

from collocations.databases.match_index import words_at
from collocations.databases.tables import Tables
from collocations.queries.sources import Source
from corpora.base.arrays import Array, spans
from corpora.base.errors import UserError
from corpora.base.tags import UPOS
from corpora.base.word_classes import CONTENT, tagged
from corpora.parallel.links import Links, linked_corpora, links_between
from corpora.store.cache import derived
from corpora.store.sentences import written

_LINKS_AT_ONCE, _MOST_COUNTED = 20_000, 1_000_000


@dataclass(frozen=True)
class Side:
    """One corpus's half of some links.

    Taggers waver, so a word is the spelling of a lemma, and whether it is a content word, as "have" may be.
    """

    tables: Tables
    starts: Array  # per link, its first sentence
    ends: Array

    def bounds(self, links: Array) -> tuple[Array, Array]:
        """The first token of each link, and its number of tokens."""
        starts = self.tables.index.tokens.sentence_starts
        first = starts.take(self.starts.take(links))
        return first, starts.take(self.ends.take(links)) - first

    def tokens(self, links: Array) -> tuple[Array, Array]:
        """Their positions, and for each an index into `links`."""
        first, lengths = self.bounds(links)
        return spans(first, lengths), np.arange(len(links)).repeat(lengths)

    def words(self, positions: Array) -> Array:
        vocabulary, lemmas = self.tables.vocabulary, words_at(self.tables, positions, "lemma")
        return 2 * vocabulary.spelling_id.take(lemmas).astype(np.int64) + tagged(
            vocabulary.tag.take(lemmas), *CONTENT
        )

    def lemmas(self, word: int) -> list[int]:
        vocabulary, (spelling, is_content) = self.tables.vocabulary, divmod(word, 2)
        found = range(*vocabulary.first_word[spelling : spelling + 2].tolist())
        return [each for each in found if (UPOS[vocabulary.tag[each]] in CONTENT) == is_content]

    def stretches(self, starts: Array, ends: Array) -> list[str]:
        """Runs of sentences, as they were written."""
        sentences = iter(written(self.tables.index, spans(starts, ends - starts)))
        return [" ".join(next(sentences).text for _ in range(size)) for size in (ends - starts).tolist()]


@dataclass(frozen=True)
class Parallel:
    source: Source
    other: Source
    links: Links

    @classmethod
    def of(cls, source: Source, other: Source) -> "Parallel":
        keys = source.tables.version_key, other.tables.version_key
        return cls(source, other, links_between(source.corpus, other.corpus, *keys))

    @cached_property
    def here(self) -> Side:
        return Side(self.source.tables.whole, self.links.starts, self.links.ends)

    @cached_property
    def there(self) -> Side:
        return Side(self.other.tables, self.links.other_starts, self.links.other_ends)

    @cached_property
    def back(self) -> "Parallel":
        return Parallel.of(self.other, self.source)

    @property
    def coverage(self) -> float:
        """About which share of the first corpus is translated."""
        return max(len(self.links.starts), 1) / max(len(self.links.link_of), len(self.links.starts), 1)

    @cached_property
    def frequency(self) -> Array:
        """Of each word of the first corpus, in the sentences that are translated."""
        return _frequency(
            self.here.tables, self.other.tables.version_key, len(self.links.starts), side=self.here
        )

    def link_at(self, positions: Array) -> Array:
        """Or -1."""
        return self.links.link_of.take(self.here.tables.sentence_of(positions)).astype(np.int64)


@derived
def _frequency(tables: Tables, other_version: UUID, size: int, *, side: Side) -> Array:
    """A mended link hardly changes it, so the number of links is key enough."""
    step, counts = 1 + size // _MOST_COUNTED, np.zeros(2 * len(tables.vocabulary.spellings), np.int64)
    for first in range(0, size, step * _LINKS_AT_ONCE):
        links = np.arange(first, min(first + step * _LINKS_AT_ONCE, size), step)
        counts += np.bincount(side.words(side.tokens(links)[0]), minlength=len(counts))
    return np.maximum(step * counts, 1).astype(np.float32)


def other_source(source: Source, name: str) -> Source:
    """Without a name, the first linked corpus that may be read."""
    if not name and (linked := linked_corpora(source.visitor, source.corpus)):
        name = linked[0].name
    if other := source.other(name):
        return other
    raise UserError("Name the other corpus. None is linked to this one as its translation.")
