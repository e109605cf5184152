"""Tells whether two texts are the same, or how much of one stands in the other, parsed or not."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress, groupby, pairwise
from operator import itemgetter

import numpy as np
import orjson
import xxhash

from corpora.base import sql
from corpora.base.arrays import Array, Coded, offsets
from corpora.store.annotation import Annotation
from corpora.store.chunks import Parts, among
from corpora.store.packing import unpack
from corpora.store.surface import paragraph_starts, sentence_texts

# Texts are compared by runs of letters. One mended word would spoil all long runs of a short text.
_LONG_RUN, _SHORT_RUN, _SHORT_TEXT = 20, 5, 600
_SAMPLED, _SAMPLED_ONCE_REMOVED, _FEWEST_COMPARED = 1024, 256, 4
# So many letters in a row are another sentence, not a mended word. A thin sample needs enough runs too.
_PASSAGE, _FEWEST_IN_PASSAGE = 60, 8
_ALL = 1 << 32
_ODD = np.uint64(0x9E3779B97F4A7C15)
_NONE = np.zeros(0, np.uint32)

# Some of a text: its id, its paragraphs, and a number for each token's annotation if it has any.
_Stretch = tuple[int, list[str], bytes]


@dataclass(frozen=True, slots=True)
class Fingerprint:
    wording: str  # a checksum, like the next two
    annotation: str  # empty until the text is parsed
    first_paragraph: str
    letters: int
    long_runs: Array  # all their hashes below `ceiling`, in the text's order
    ceiling: int
    short_runs: Array  # only of a short text

    def share_in(self, other: "Fingerprint") -> float:
        """About how much of this text stands in the other."""
        if self.wording == other.wording:
            return 1
        own, others = self.short_runs, other.short_runs
        if not (len(own) and len(others)):
            if len(found := self._long_runs_in(other)) < _FEWEST_COMPARED:
                return self.letters <= _SHORT_TEXT and self.first_paragraph == other.first_paragraph
            return float(found.mean())
        return float(among(own, others).mean())

    def passages_not_in(self, other: "Fingerprint") -> float:
        """About how much of this text is whole passages that the other lacks."""
        if not len(found := self._long_runs_in(other)):
            return 0
        gaps = np.diff(np.flatnonzero(np.concatenate([[True], found, [True]]))) - 1
        shortest = max(_FEWEST_IN_PASSAGE, _PASSAGE * min(self.ceiling, other.ceiling) / _ALL)
        return int(gaps[gaps >= shortest].sum()) / len(found)

    def _long_runs_in(self, other: "Fingerprint") -> Array:
        return among(self.long_runs[self.long_runs < other.ceiling], np.sort(other.long_runs))

    def faded(self) -> "Fingerprint":
        """With so few runs that nobody could piece the text together by guessing one from the next."""
        runs, ceiling = _lowest(self.long_runs, min(self.ceiling, _ALL // 8), _SAMPLED_ONCE_REMOVED)
        return replace(self, long_runs=runs, ceiling=ceiling, short_runs=_NONE)


def fingerprints(corpus_id: int, text_ids: Iterable[int], *, runs: bool) -> Iterator[tuple[int, Fingerprint]]:
    """Without `runs` it is much quicker, and they only tell lengths and whether texts are the same."""
    wanted = np.unique(np.fromiter(text_ids, np.int64))
    for text_id, stretches in groupby(_stretches(corpus_id, wanted), itemgetter(0)):
        wording, annotation, is_parsed = xxhash.xxh3_128(), xxhash.xxh3_128(), True
        first, count, opening, long_runs, ceiling = "", 0, "", _NONE, _ALL
        for _, paragraphs, tokens in stretches:
            spaced = "".join(f"{' '.join(paragraph.split())}\n" for paragraph in paragraphs)
            first = first or xxhash.xxh3_64_hexdigest(spaced.partition("\n")[0].encode())
            wording.update(spaced.encode())
            annotation.update(tokens)
            is_parsed &= bool(tokens)
            letters = spaced.replace(" ", "").replace("\n", "").lower()
            count += len(letters)
            if runs:
                opening = (opening + letters)[:_SHORT_TEXT]
                found = np.append(long_runs, _hashed_runs(letters, _LONG_RUN))
                long_runs, ceiling = _lowest(found, ceiling, _SAMPLED)
        short_runs = np.unique(_hashed_runs(opening, _SHORT_RUN)) if 0 < count <= _SHORT_TEXT else _NONE
        checksums = wording.hexdigest(), annotation.hexdigest() if is_parsed else ""
        yield text_id, Fingerprint(*checksums, first, count, long_runs, ceiling, short_runs)


def _lowest(hashes: Array, ceiling: int, most: int) -> tuple[Array, int]:
    """A sample that any two texts draw alike."""
    below = hashes[hashes < ceiling]
    distinct, places = np.unique(below, return_index=True)
    return below[np.sort(places[:most])], int(distinct[most]) if len(distinct) > most else ceiling


def _hashed_runs(letters: str, length: int) -> Array:
    codes = np.frombuffer(letters.encode("utf-32-le"), np.uint32).astype(np.uint64)
    if len(codes) < length:
        return _NONE
    sums = np.convolve(codes, np.full(length, _ODD).cumprod(), "valid")
    return ((sums ^ sums >> np.uint64(32)) * _ODD >> np.uint64(32)).astype(np.uint32)


def _stretches(corpus_id: int, wanted: Array) -> Iterator[_Stretch]:
    if not len(wanted):
        return
    listing = "SELECT id, parts FROM corpora_chunk WHERE corpus_id = %s ORDER BY id"
    for chunk_id, listed in sql.execute(listing, [corpus_id]):
        if not among(unpack(Parts, listed).text_ids, wanted).any():
            continue
        # A worker may have parsed or dropped the chunk since it was listed.
        query = "SELECT parts, annotation, raw FROM corpora_chunk WHERE id = %s"
        for parts, annotation, raw in sql.execute(query, [chunk_id]):
            if annotation is None:
                yield from _unparsed(raw, wanted)
            else:
                texts = unpack(Parts, parts).sentence_texts()
                if (keep := among(texts, wanted)).any():
                    yield from parsed_paragraphs(unpack(Annotation, annotation).select(keep), texts[keep])


def _unparsed(raw: bytes, wanted: Array) -> Iterator[_Stretch]:
    passages = orjson.loads(raw)
    keep = among(np.array([text_id for text_id, _ in passages]), wanted)
    for text_id, own in groupby(compress(passages, keep), itemgetter(0)):
        yield text_id, [_spelled(passage) for _, passage in own], b""


def _spelled(passage: str | dict[str, str] | list[tuple[str, bool]]) -> str:
    passage = passage["text"] if isinstance(passage, dict) else passage
    return passage if isinstance(passage, str) else "".join(form + " " * spaced for form, spaced in passage)


def parsed_paragraphs(annotation: Annotation, texts: Array) -> Iterator[_Stretch]:
    sentences, bounds = sentence_texts(annotation).to_pylist(), offsets(annotation.sentence_lengths)
    tokens = annotation.head.astype(np.uint64)
    for column in (annotation.entry, annotation.deprel, annotation.extra):
        tokens = tokens * _ODD + _hashed_values(column)
    starts = paragraph_starts(annotation)
    # Sentences that came as tokens have no paragraphs, and each was a passage of its own.
    breaks = starts if starts.any() else ~starts
    lines = ["\n" * begins + sentence for begins, sentence in zip(breaks.tolist(), sentences, strict=True)]
    parts = Parts.of(texts, annotation.sentence_lengths)
    for text_id, (first, end) in zip(
        parts.text_ids.tolist(), pairwise(offsets(parts.sentences).tolist()), strict=True
    ):
        paragraphs = "".join(lines[first:end]).removeprefix("\n").split("\n")
        yield text_id, paragraphs, tokens[bounds[first] : bounds[end]].tobytes()


def _hashed_values(column: Coded) -> Array:
    hashes = (xxhash.xxh3_64_intdigest(value.encode()) for value in column.values.to_pylist())
    return np.fromiter(hashes, np.uint64).take(column.codes)
