"""A concordance: a search's hits in some order, a page at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Annotated

import numpy as np
from pydantic import Field

from collocations.databases.tables import Tables
from collocations.queries.concordance.bounds import bound_of, held_context, within_bound
from collocations.queries.concordance.options import EXAMPLES_SHOWN, ConcordanceOptions, Order
from collocations.queries.concordance.search import Extent, Search, search
from collocations.queries.examples.preferences import preferences_of
from collocations.queries.examples.ranking import RANKED_HITS, rank_examples
from collocations.queries.hits.hits import Hits, HitSet
from collocations.queries.hits.lines import Line, add_context, lines_of, mark_near
from collocations.queries.options import MOST_ROWS
from collocations.queries.sources import Source
from corpora.base.arrays import Array, run_starts
from corpora.base.errors import UserError
from corpora.base.sheets import Sheet

MOST_SORTED = 5_000_000
# A hit costs as much as its sentence is long, and a sentence may have thousands of tokens.
MOST_TOKENS_SHOWN, MOST_TOKENS_RANKED = 5_000_000, 12_000_000
_TOKENS_AT_ONCE, _SORTED_WORDS = 150_000, 3


@dataclass(frozen=True)
class ConcordanceJson(Extent):
    cut: Annotated[str | None, Field(description="What the limits for readers have kept back, if anything.")]

    more: bool
    version: str
    lines: list[Line]


@dataclass(frozen=True)
class Concordance:
    Json = ConcordanceJson

    search: Search
    options: ConcordanceOptions
    sample: int | None  # If set, the lines come from so many of the hits.
    more: bool  # whether another page follows
    page: Hits | list[Line]  # Examples are lines already, with their reasons.
    hint: str | None
    cut: str | None = None  # what a reader's bound has kept back, in words
    readable: int | None = None  # If set, the bound leaves only so many of the hits.

    @property
    def version(self) -> str:
        return version_of(self.search.found.tables)

    @property
    def drawn(self) -> int | None:
        """The size of a sample that is not merely a reader's share."""
        return None if self.sample == self.readable else self.sample

    @cached_property
    def _lengths(self) -> Array:
        """Per line, about how many tokens it has with its context."""
        page = self.page
        positions = (
            np.array([line.positions[0] for line in page], np.int64) if isinstance(page, list) else page.base
        )
        return _sentence_lengths(self.search.found.tables, positions) * (1 + 2 * self.options.context)

    def batches(self) -> Iterator[list[Line]]:
        found = self.search.found
        firsts = run_starts(self._lengths.cumsum() // _TOKENS_AT_ONCE).tolist()
        for first, end in pairwise([*firsts, len(self.page)]):
            some = self.page[first:end]
            lines = some if isinstance(some, list) else lines_of(found.tables, some, phrases=found.phrases)
            add_context(found.tables, lines, self.options.context)
            if self.search.near:
                mark_near(found.tables, lines, self.options.unit, self.search.near)
            yield lines

    def lines(self) -> Iterator[Line]:
        """For one answer, which a server holds in memory."""
        if len(self.page) > MOST_ROWS or self._lengths.sum() > MOST_TOKENS_SHOWN:
            raise UserError(
                f"An answer holds up to {MOST_ROWS:,} lines and {MOST_TOKENS_SHOWN:,} tokens. Take a sample, "
                "filter the hits or ask for them in pages. `collex concordance` has no such limit."
            )
        return chain.from_iterable(self.batches())

    def as_json(self, lines: list[Line] | None = None) -> ConcordanceJson:
        """A command hands in `lines` that are read while they are written."""
        lines = list(self.lines()) if lines is None else lines
        extent = self.search.found.count, self.sample, self.hint
        return ConcordanceJson(*extent, self.cut, self.more, self.version, lines)

    def sheet(self) -> Sheet:
        search = self.search
        header = ["source", "sentence", "left", "hit", "right", "text", "example score"]
        node = search.found.phrases, search.node_is_base
        rows = (
            (line.source, line.sentence, *line.parts(*node), line.text, line.score) for line in self.lines()
        )
        note = " ".join(filter(None, [search.sample_note(self.drawn), self.cut]))
        return Sheet(f"concordance {search.title}", header, rows, note)


def version_of(tables: Tables) -> str:
    return tables.version_key.hex[:8]


def every_line(source: Source, options: ConcordanceOptions) -> Sheet:
    """A line for every hit, whatever the order and the page."""
    top = MOST_ROWS if options.order == "examples" else None
    return concordance(source, options.but(top=top, page=1, exact=True), duplicates=True).sheet()


def concordance(source: Source, options: ConcordanceOptions, *, duplicates: bool = False) -> Concordance:
    tables, bound = source.tables, bound_of(source)
    result = search(tables, options)
    top = options.top or (EXAMPLES_SHOWN if options.order == "examples" else 1 << 32)
    skip = min(top * (options.page - 1), 1 << 32)
    quick = {"corpus": None, "examples": max(RANKED_HITS, 2 * top)}.get(options.order, result.found.quick)
    # Without `top`, every line is asked for.
    quick = quick if options.top or options.order == "examples" else None
    found, cut = result.found, None
    if bound is not None:
        found, options, cut = _bounded(found, options, bound, quick)
    read = replace(result, found=found).read(options, quick)
    page: Hits | list[Line]
    if options.order == "examples":
        _at_most(read, MOST_ROWS, "ranked as examples")
        if _sentence_lengths(tables, read.all.base).sum() > MOST_TOKENS_RANKED:
            raise UserError("These sentences are too long to be ranked all at once. Take a smaller sample.")
        best = rank_examples(read, preferences_of(source.corpus), top, skip, MOST_ROWS, duplicates=duplicates)
        more, page = best.more, best.lines
    else:
        if options.order == "corpus":
            hits = read.first(skip + top + 1)
        else:
            _at_most(read, MOST_SORTED, "sorted")
            hits = _sorted(read, options.order, result.node_is_base)
        more, page = len(hits) > skip + top, hits[skip : skip + top]
    sample = None if read is result.found else read.count
    left = found.count if cut and found is not result.found else None
    return Concordance(result, options, sample, more, page, result.hint(has_hits=len(page) > 0), cut, left)


def _bounded(
    found: HitSet, options: ConcordanceOptions, bound: int, quick: int | None
) -> tuple[HitSet, ConcordanceOptions, str | None]:
    """The hits and the options that a reader is held to, and what that keeps back."""
    context, narrowed = held_context(options.context, bound)
    notes = [narrowed] if narrowed else []
    # The usual examples are the first that a reader may have, so the others need not be drawn.
    usual = quick == RANKED_HITS <= bound and not (options.sample or options.seed or options.exact or context)
    hits = within_bound(found, RANKED_HITS if usual else bound, context)
    if hits is not found and not (usual and hits.count == RANKED_HITS):
        notes.append(
            f"These lines come from {hits.count:,} of the {found.count:,} hits, drawn at random. "
            f"A query gives readers at most {bound:,} lines{', context included' * bool(context)}, "
            "and at most half of a long text."
        )
    cut = " ".join([*notes, "The corpus's owner can lift this limit."]) if notes else None
    return hits, options.but(context=context), cut


def _sentence_lengths(tables: Tables, positions: Array) -> Array:
    sentences, starts = tables.sentence_of(positions), tables.index.tokens.sentence_starts
    return starts[sentences + 1] - starts[sentences]


def _at_most(found: HitSet, most: int, treated: str) -> None:
    if found.count > most:
        raise UserError(f"Up to {most:,} hits can be {treated}. Take a sample, or filter them.")


def _sorted(found: HitSet, order: Order, node_is_base: bool) -> Hits:
    """By the lower-case forms of three tokens, read away from the hit."""
    hits, tokens = found.all, found.tables.index.tokens
    first = (hits.base if node_is_base else hits.collocate).astype(np.int64)
    last = hits.last if found.phrases else first
    sentences = found.tables.sentence_of(first)
    low, high = tokens.sentence_starts[sentences], tokens.sentence_starts[sentences + 1]
    start, step = {"left": (first - 1, -1), "hit": (first, 1), "right": (last + 1, 1)}[order]
    keys = []
    for distance in reversed(range(_SORTED_WORDS)):
        at = start + step * distance
        forms = tokens.lexicon.form.take(tokens.entry.take(at, mode="clip"))
        keys.append(
            np.where((low <= at) & (at < high), tokens.lexicon.vocabulary.spelling_id.take(forms), -1)
        )
    return hits[np.lexsort(keys)]
