"""The equivalents of a word, a sketch's row or any other hits."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from collocations.queries.concordance.options import HitOptions
from collocations.queries.concordance.search import Search, search
from collocations.queries.hits.hits import Hits
from collocations.queries.sources import Source
from collocations.queries.translations.citing import citations_of, lemmas_of
from collocations.queries.translations.equivalents import Equivalent, Evidence, evidence_for
from collocations.queries.translations.parallel import Parallel, other_source
from corpora.base.arrays import Array, spans
from corpora.base.options import Text
from corpora.base.sheets import Sheet

_READ_HITS, _MOST_READ = 300, 20_000


class TranslateOptions(HitOptions):
    other: Text = Field(default="", title="into", description="A linked corpus. The default is the first.")


@dataclass(frozen=True)
class Translation:
    words: list[str]  # lemmas, in the order of their sentences
    tags: list[str]
    citation: str
    hits: int
    literal: Annotated[bool, Field(description="Whether it translates word for word.")]

    @property
    def name(self) -> str:
        """As the option `equivalent` takes it."""
        return " ".join(self.words)


@dataclass(frozen=True)
class TranslationsJson:
    hits: int
    read: Annotated[int, Field(description="The translated hits in which the translations were counted.")]
    other: str
    language: str
    translations: list[Translation]


@dataclass(frozen=True)
class Translations(TranslationsJson):
    Json = TranslationsJson

    search: Search
    parallel: Parallel
    evidence: Evidence
    hint = None

    def sheet(self) -> Sheet:
        rows = ([each.citation, each.name, each.hits, each.literal] for each in self.translations)
        note = f"Counted in {self.read:,} of the {self.hits:,} hits." if self.read < self.hits else None
        return Sheet(
            f"{self.search.title} in {self.other}", ["citation", "lemmas", "hits", "literal"], rows, note
        )


def translate(source: Source, options: TranslateOptions) -> Translations:
    parallel = Parallel.of(source, other_source(source, options.other))
    result = search(source.tables, options)
    found = result.found
    size = min(options.sample or (_MOST_READ if options.exact else hits_to_read(parallel)), _MOST_READ)
    sample = found.sample(size, options.seed)
    evidence = evidence_for(parallel, *_tokens_of(sample, found.phrases), found.count / max(len(sample), 1))
    other, cited = parallel.other.corpus, described(parallel, evidence.equivalents)
    shown = found.count, len(evidence.links), other.name, other.language, cited
    return Translations(*shown, result, parallel, evidence)


def hits_to_read(parallel: Parallel) -> int:
    """More where only a part of the corpus is translated."""
    return min(int(_READ_HITS / parallel.coverage), _MOST_READ)


def _tokens_of(hits: Hits, phrases: bool) -> tuple[Array, Array]:
    """Their positions, and the number of each one's hit."""
    numbers = np.arange(len(hits))
    if phrases:
        lengths = hits.last - hits.first + 1
        return spans(hits.first, lengths), numbers.repeat(lengths)
    return np.concatenate(hits.tokens).astype(np.int64), np.tile(numbers, len(hits.tokens))


def described(parallel: Parallel, equivalents: list[Equivalent]) -> list[Translation]:
    tables, found = parallel.other.tables, []
    for each, citation in zip(equivalents, citations_of(tables, equivalents), strict=True):
        order = np.median(each.hits - each.hits[:, :1], axis=0).argsort()
        words, tags = tables.vocabulary.named(lemmas_of(tables, each)[order], "lemma")
        found.append(Translation(words, tags, citation, len(each.links), each.literal))
    return found
