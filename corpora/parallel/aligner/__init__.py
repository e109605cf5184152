"""Aligns the sentences of a text with those of its translation. `docs/methods.md` describes how."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise, starmap
from typing import TYPE_CHECKING

import numpy as np
from scipy.ndimage import convolve1d
from threadpoolctl import threadpool_limits

from corpora.base.arrays import Array
from corpora.parallel.aligner.lengths import Lengths
from corpora.parallel.aligner.paths import Band, Steps
from corpora.parallel.aligner.words import EncodedWords, SharedWords, Words, unit

if TYPE_CHECKING:
    from corpora.parsers.encoder import Encoder

_SHAPES = np.array([(one, other) for one in range(1, 6) for other in range(1, 6) if one + other <= 6])
_ROUGH_SHAPES = np.array([(1, 1), (1, 2), (2, 1)])
_FEW_CELLS, _FEW_SENTENCES = 250_000, 20  # Then all ways are tried.
_ROUNDS = 2  # The first teaches the second the ratio of lengths, and some words.
_RADIUS = 4  # sentences round the last path
# Logarithms of how likely things are beforehand: each sentence in a link beyond one on each side, a break
# that is no full stop within a link, an omission, and each further sentence that it takes.
_FURTHER, _WEAK_BREAK, _OPENING, _GOING_ON = -2.0, 1.0, -4.5, -1.0
_LEAST_CHANCE = 0.2  # Below it, no link is better.
_BY_LUCK = 1.7  # the score that links between unrelated passages seldom pass, on average
_NEIGHBOURS, _BENEFIT_OF_DOUBT = 21, 3  # links. A short text cannot prove itself, so good ones are added.

Scorer = Callable[[Array, Array, Array], Array]  # by shape, and by the row and column in which a link ends


def align(
    text: Sequence[str],
    translation: Sequence[str],
    encoder: "Encoder | None" = None,
    progress: Callable[[float], None] = lambda share: None,
) -> tuple[Array, Array]:
    """The links in order, as rows of a start and an end in each text, and the confidence in each."""
    if not (text and translation):
        return np.zeros((0, 4), np.int64), np.zeros(0)
    texts = text, translation
    with threadpool_limits(1, "blas"):  # The matrices are small: more threads would wait for each other.
        found = _align(texts, [EncodedWords(texts, encoder, progress)] if encoder else [])
        # The encoder may not know one of the languages.
        if encoder and not _is_convincing(found[1]) and _is_convincing((without := _align(texts, []))[1]):
            return without
    return found


def _is_convincing(confidence: Array) -> bool:
    return confidence.sum() > len(confidence) / 2


def _align(texts: Sequence[Sequence[str]], encoded: list[Words]) -> tuple[Array, Array]:
    lengths, shared, last = Lengths(texts), SharedWords(texts), (len(texts[0]), len(texts[1]))
    words = [shared, *encoded]
    gists = [np.hstack([_centred(each.gists[side]) for each in words]) for side in (0, 1)]
    corners = _rough_path(gists, [lengths.scores])
    scorers = [_prior(texts), lengths.scores, *(each.scores for each in words)]
    for _ in range(_ROUNDS):
        band = Band.around(corners, _RADIUS)
        scores = _scores(band, _SHAPES, scorers)
        chances = Steps(band, _SHAPES, scores, _OPENING, _GOING_ON).chances()
        # The path with the most links that are right, as far as one can tell.
        shapes, rows, columns = Steps(band, _SHAPES, chances - _LEAST_CHANCE, 0, 0).best_path().T
        links = np.stack([rows - _SHAPES[shapes, 0], rows, columns - _SHAPES[shapes, 1], columns], axis=1)
        confidence = chances[shapes, band.cell(rows, columns)]
        lengths.learn(likely := links[confidence > 0.5])
        shared.learn(likely)
        corners = _corners(rows, columns, last)
    by_luck = _BY_LUCK + np.sum([each.by_luck * each.in_links(links) for each in words], axis=0)
    return links, confidence * _chance_of_translation(scores[shapes, band.cell(rows, columns)], by_luck)


def _chance_of_translation(scores: Array, by_luck: Array) -> Array:
    """Unrelated passages have a best path too, but its links score no more than luck gives."""
    reached, lucky = (convolve1d(each, np.ones(_NEIGHBOURS), mode="constant") for each in (scores, by_luck))
    doubt = _BENEFIT_OF_DOUBT * by_luck
    odds = ((reached + 2 * doubt) / (lucky + doubt)).clip(0) ** 6
    return odds / (1 + odds)


def _prior(texts: Sequence[Sequence[str]]) -> Scorer:
    def is_weak(before: str, after: str) -> bool:
        return before.endswith((";", ":", ",")) or after[:1].islower()

    weak_breaks = [np.cumsum([0, 0, *starmap(is_weak, pairwise(text))]) for text in texts]

    def scores(shapes: Array, rows: Array, columns: Array) -> Array:
        one, other = (
            _FURTHER * more + _WEAK_BREAK * (breaks[ends] - breaks[np.maximum(ends - more, 0)])
            for more, breaks, ends in zip(shapes.T[:, :, None] - 1, weak_breaks, (rows, columns), strict=True)
        )
        return one[:, :, None] + other[:, None, :]

    return scores


def _centred(vectors: Array) -> Array:
    """What all sentences of a text have in common tells none from another."""
    return unit(vectors - vectors.mean(axis=0))


def _rough_path(gists: list[Array], others: Sequence[Scorer] = ()) -> Array:
    """The path for runs of two sentences shows where to look, and so on: that keeps the work linear."""
    last = len(gists[0]), len(gists[1])
    if last[0] * last[1] <= _FEW_CELLS or min(last) <= _FEW_SENTENCES:
        band = Band(np.zeros(last[0] + 1, np.int64), np.full(last[0] + 1, last[1] + 1))
    else:
        halved = [np.add.reduceat(each, np.arange(0, len(each), 2)) for each in gists]
        band = Band.around(np.minimum(2 * _rough_path(halved), last), 30 if others else 10)
    one, other = map(_centred, gists)
    sample = one[:: len(one) // 100 + 1] @ other[:: len(other) // 100 + 1].T
    by_chance = max(float(sample.std()), 0.02)

    def likeness(shapes: Array, rows: Array, columns: Array) -> Array:
        found = [
            one[np.maximum(rows - down, 0)] @ other[np.maximum(columns - across, 0)].T
            for down, across in shapes
        ]
        found[1:] = [np.maximum(found[0], each) - by_chance for each in found[1:]]
        return np.stack(found) / by_chance - 1

    steps = Steps(band, _ROUGH_SHAPES, _scores(band, _ROUGH_SHAPES, [likeness, *others]), _OPENING, _GOING_ON)
    _, rows, columns = steps.best_path().T
    return _corners(rows, columns, last)


def _corners(rows: Array, columns: Array, last: tuple[int, int]) -> Array:
    """A long stretch without links is crossed in a straight line, which keeps the band narrow."""
    rows, columns = np.r_[0, rows, last[0]], np.r_[0, columns, last[1]]
    distance = np.arange(sum(last) + 1)
    down = np.interp(distance, rows + columns, rows).astype(np.int64)
    return np.stack([down, distance - down], axis=1)


def _scores(band: Band, shapes: Array, scorers: Sequence[Scorer]) -> Array:
    scores = np.zeros((len(shapes), band.size), np.float32)
    for rows, columns in band.tiles():
        cells = band.cell(rows[:, None], columns)
        total = reduce(np.add, (scorer(shapes, rows, columns) for scorer in scorers))
        scores[:, cells[cells >= 0]] = total[:, cells >= 0]
    return scores
