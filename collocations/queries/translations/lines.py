"""The parallel concordance: hits beside their translations, in which the likely equivalent is marked."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from collocations.queries.concordance.bounds import bound_of, within_bound
from collocations.queries.concordance.options import LINES_SHOWN, HitOptions, Positive
from collocations.queries.concordance.search import Search, search
from collocations.queries.cql.parser import is_cql
from collocations.queries.hits.hits import Hits, HitSet, KnownHits
from collocations.queries.hits.lines import Line, lines_of
from collocations.queries.sources import Source
from collocations.queries.translations.equivalents import Evidence
from collocations.queries.translations.parallel import Parallel
from collocations.queries.translations.passages import Passages, Phrases
from collocations.queries.translations.translate import TranslateOptions, Translation, Translations, translate
from corpora.base.arrays import Array, positions_in, spans
from corpora.base.errors import UserError
from corpora.base.options import Text
from corpora.base.sheets import Sheet
from corpora.store.sentences import written

MOST_LINES, _MOST_TOKENS = 20_000, 2_000_000
_FILTER = "Words or phrases with commas between them, or a query in CQL."


class ParallelOptions(TranslateOptions):
    has: Text = Field(default="", title="translation has", description=_FILTER)
    lacks: Text = Field(default="", title="lacks", description=_FILTER)
    equivalent: Text = Field(
        default="", description="Only the hits counted for this translation: its lemmas."
    )
    top: int = Field(default=LINES_SHOWN, ge=1, le=MOST_LINES, title="lines per page")
    page: Positive = 1


@dataclass(slots=True)
class ParallelLine(Line):
    """`before` and `after` have what else the translation renders."""

    language: str = ""
    translation: str = ""
    translation_marks: list[tuple[int, int]] = field(default_factory=list)

    @property
    def translated(self) -> Line:
        return replace(self, text=self.translation, marks=self.translation_marks, near=[])


@dataclass(frozen=True)
class ParallelJson:
    hits: int
    matching: Annotated[int | None, Field(description="The hits that pass the filters, if there are any.")]
    cut: Annotated[str | None, Field(description="What the limits for readers have kept back, if anything.")]
    more: bool
    translations: list[Translation]
    lines: list[ParallelLine]


@dataclass(frozen=True)
class ParallelConcordance(ParallelJson):
    Json = ParallelJson

    found: Translations
    hint = None

    @property
    def search(self) -> Search:
        return self.found.search

    def sheet(self) -> Sheet:
        node = self.search.found.phrases, self.search.node_is_base
        header = ["source", "sentence", "left", "hit", "right", "text", "equivalent", "translation"]
        rows = (
            [
                *(line.source, line.sentence, *line.parts(*node), line.text),
                " ".join(line.translation[start:end] for start, end in line.translation_marks),
                line.translation,
            ]
            for line in self.lines
        )
        notes = [self.cut, f"These are the first {MOST_LINES:,} lines." if self.more else None]
        return Sheet(f"translations of {self.search.title}", header, rows, " ".join(filter(None, notes)))


def every_line(source: Source, options: ParallelOptions) -> Sheet:
    return parallel_concordance(source, options.but(top=MOST_LINES, page=1)).sheet()


def parallel_concordance(source: Source, options: ParallelOptions) -> ParallelConcordance:
    """In corpus order. Hits without a translation are left out."""
    found = translate(source, options)
    parallel, hits, cut = found.parallel, found.search.read(options), None
    if bounds := [bound for bound in map(bound_of, (source, parallel.other)) if bound is not None]:
        whole, hits = hits, within_bound(found.search.found, min(bounds), 0)
        if hits is found.search.found:
            hits = whole
        else:
            cut = f"Readers get {hits.count:,} of the {found.hits:,} hits, drawn at random."
    skip, matching = options.top * (options.page - 1), None
    if options.has or options.lacks or options.equivalent:
        hits = _filtered(found, hits, options)
        matching = hits.count
    first = _first_translated(parallel, hits, skip + options.top + 1)
    lines = _lines(found, first[skip : skip + options.top])
    return ParallelConcordance(
        found.hits, matching, cut, len(first) > skip + options.top, found.translations, lines, found
    )


def _first_translated(parallel: Parallel, found: HitSet, size: int) -> Hits:
    reach = int(1.2 * size / parallel.coverage)
    while True:
        hits = found.first(reach)
        translated = hits[parallel.link_at(hits.base) >= 0]
        if len(translated) >= size or len(hits) < reach:
            return translated[:size]
        reach *= 4


def _filtered(found: Translations, hits: HitSet, options: ParallelOptions) -> HitSet:
    parallel = found.parallel
    link = parallel.link_at(hits.all.base)
    kept = link >= 0
    if options.equivalent:
        named = zip(found.translations, found.evidence.equivalents, strict=True)
        counted = next((each.links for shown, each in named if shown.name == options.equivalent), None)
        if counted is None:
            raise UserError(f"“{options.equivalent}” is none of the translations found. Choose another.")
        kept &= np.isin(link, counted)
    for typed, wanted in ((options.has, True), (options.lacks, False)):
        for query in filter(str.strip, [typed] if is_cql(typed) else typed.split(",")):
            kept[kept] = _have(parallel, link[kept], query) == wanted
    return KnownHits(hits.tables, hits.all[kept], phrases=hits.phrases)


def _have(parallel: Parallel, links: Array, query: str) -> Array:
    found, (first, length) = (
        search(parallel.other.tables, HitOptions(q=query)).found,
        parallel.there.bounds(links),
    )
    return found.before(first + length) > found.before(first)


def _lines(found: Translations, hits: Hits) -> list[ParallelLine]:
    parallel, phrases = found.parallel, found.search.found.phrases
    here, there, links = parallel.here, parallel.there, parallel.link_at(hits.base)
    if here.bounds(links)[1].sum() + there.bounds(links)[1].sum() > _MOST_TOKENS:
        raise UserError("These sentences are too long for one answer. Ask for fewer, or filter them.")
    own, lines = here.tables.sentence_of(hits.base), []
    before, after = here.stretches(here.starts[links], own), here.stretches(own + 1, here.ends[links])
    translations = _translations(parallel, links, _marked_tokens(parallel, found.evidence, links))
    for line, earlier, later, (text, marks) in zip(
        lines_of(here.tables, hits, phrases=phrases), before, after, translations, strict=True
    ):
        known = {each.name: getattr(line, each.name) for each in fields(Line)}
        known |= {"before": earlier, "after": later}
        lines.append(
            ParallelLine(**known, language=found.language, translation=text, translation_marks=marks)
        )
    return lines


def _marked_tokens(parallel: Parallel, evidence: Evidence, links: Array) -> list[list[int]]:
    """The first equivalent that each link has, or else the usual translations of the single words."""
    passages, lexicon = Passages(parallel.there, links, evidence.every_word), evidence.lexicon
    phrases, marked = Phrases(passages, lexicon), dict[int, tuple[int, ...]]()
    for each in evidence.equivalents:
        marked = phrases.places(each.words) | marked
    parts: dict[int, tuple[int, ...]] = {}
    for words in evidence.parts:
        first = {
            passage: tokens for word in reversed(words) for passage, tokens in phrases.places((word,)).items()
        }
        parts |= {passage: parts.get(passage, ()) + tokens for passage, tokens in first.items()}
    found = [
        passages.positions[list(marked.get(at) or parts.get(at, ()))].tolist() for at in range(len(links))
    ]
    for each in evidence.equivalents:  # What was counted is what is marked.
        rows = positions_in(np.sort(each.links), links)
        for at in np.flatnonzero(rows >= 0).tolist():
            found[at] = each.hits[np.argsort(each.links)[rows[at]]].tolist()
    return found


def _translations(
    parallel: Parallel, links: Array, marked: list[list[int]]
) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    there = parallel.there
    sizes = there.ends[links] - there.starts[links]
    sentences = iter(written(there.tables.index, spans(there.starts[links], sizes)))
    for size, tokens in zip(sizes.tolist(), marked, strict=True):
        text, marks = "", []
        for sentence in (next(sentences) for _ in range(size)):
            own = (at for at in tokens if 0 <= at - sentence.first < len(sentence.starts))
            marks += [(start + len(text), end + len(text)) for start, end in sentence.marks(own)]
            text += f"{sentence.text} "
        yield text.rstrip(), marks
