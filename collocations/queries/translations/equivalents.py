"""The words and phrases that translate some hits."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from collocations.queries.translations.choosing import MOST_WORDS, Choice
from collocations.queries.translations.lexicon import LEAST_PASSAGES, Word, lexicon_of
from collocations.queries.translations.parallel import Parallel
from collocations.queries.translations.passages import Passages
from corpora.base.arrays import Array, distinct
from corpora.base.word_classes import CONTENT, tagged

LONGEST_PASSAGE = 250  # tokens. In a longer one, anything meets anything.


@dataclass(frozen=True)
class Equivalent:
    words: tuple[int, ...]  # Each joins one of those before it.
    links: Array
    hits: Array  # per link, a row of its words' positions
    literal: bool
    verbal: bool  # whether it translates a verb


@dataclass(frozen=True)
class Evidence:
    links: Array  # that were read
    equivalents: list[Equivalent] = field(default_factory=list)  # the best first. No link counts for two.
    lexicon: dict[int, Word] = field(default_factory=dict)
    every_word: bool = False  # whether function words count

    @property
    def parts(self) -> list[list[int]]:
        """For each word that was looked up, its usual translations, the commonest first."""
        found: defaultdict[int, list[int]] = defaultdict(list)
        for word, facts in sorted(self.lexicon.items(), key=lambda each: -max(each[1].rates)):
            if facts.striking and facts.strength(facts.slot) > 0.6 and np.quantile(facts.rivals, 0.8) < 1:
                found[facts.slot].append(word)
        return list(found.values())


def evidence_for(parallel: Parallel, tokens: Array, hit: Array, scale: float = 1) -> Evidence:
    """`tokens` are those of a sample of hits, which stands for `scale` times as many. `hit` numbers them."""
    link = parallel.link_at(tokens)
    links = distinct(link[link >= 0])
    links = links[
        np.maximum(parallel.here.bounds(links)[1], parallel.there.bounds(links)[1]) <= LONGEST_PASSAGE
    ]
    own, tags = _own_words(parallel, tokens, hit)
    if len(links) <= LEAST_PASSAGES or not 0 < len(own) <= MOST_WORDS:
        return Evidence(links)
    translations = Passages(parallel.there, links, every_word=not tagged(tags, *CONTENT).any())
    lexicon = lexicon_of(parallel, links, translations, own, scale * len(links))
    found = [
        Equivalent(
            each.words,
            links[list(each.places)],
            translations.positions[list(map(list, each.places.values()))],
            each.literal,
            bool(tagged(tags, "VERB").any()),
        )
        for each in Choice(translations, lexicon, tags.tolist()).best()
    ]
    return Evidence(links, found, lexicon, translations.every_word)


def _own_words(parallel: Parallel, tokens: Array, hit: Array) -> tuple[Array, Array]:
    """The words that most hits have, and their commonest tags. Content words, if there are any."""
    words, tags = parallel.here.words(tokens), parallel.here.tables.index.tokens.upos.take(tokens)
    found, counts = np.unique(distinct(hit.astype(np.int64) << 32 | words) & 0xFFFFFFFF, return_counts=True)
    own = found[2 * counts > len(distinct(hit))]
    tags = np.array([np.bincount(tags[words == word]).argmax() for word in own], np.int64)
    content = tagged(tags, *CONTENT)
    return (own[content], tags[content]) if content.any() else (own, tags)
