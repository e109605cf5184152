"""Sentences as they were written."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from corpora.base.arrays import Array, offsets, pick, spans
from corpora.store.tokens import TokenIndex
from corpora.store.whole_words import rest_of_word


@dataclass(frozen=True, slots=True)
class Written:
    first: int  # the position of its first token
    text: str
    starts: list[int]  # per token, in code points
    ends: list[int]

    def marks(self, positions: Iterable[int]) -> list[tuple[int, int]]:
        """The spans of these tokens, in order. Words that are written as one, like "du", share a span."""
        found = {(self.starts[at - self.first], self.ends[at - self.first]) for at in positions}
        marks: list[tuple[int, int]] = []
        for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
            if not marks or end > marks[-1][1]:  # The span of "long-term" covers those of its other parts.
                marks.append((start, end))
        return marks

    def mark_of(self, position: int, marks: list[tuple[int, int]]) -> int:
        return next(
            number for number, (_, end) in enumerate(marks) if end >= self.ends[position - self.first]
        )


def written(index: TokenIndex, sentences: Array) -> list[Written]:
    tokens, sentences = index.tokens, np.asarray(sentences, np.int64)
    positions, firsts = tokens.positions(sentences), tokens.sentence_starts[sentences]
    bounds = offsets(tokens.sentence_starts[sentences + 1] - firsts)
    forms = pick(tokens.lexicon.originals, tokens.lexicon.written[tokens.entry[positions]]).to_pylist()
    spaced = index.spaced[positions]
    fused = _join_multiword_tokens(index, positions, forms, spaced)

    lengths = np.fromiter(map(len, forms), np.int64, len(forms))
    spaced &= lengths > 0  # a whitespace token
    for first, end in fused:
        spaced[end - 1] = index.spaced[positions[end - 1]]
        spaced[first : end - 1] = False
    starts = offsets(lengths + spaced)
    text = "".join(
        [form + " " if space else form for form, space in zip(forms, spaced.tolist(), strict=True)]
    )
    origin = np.repeat(starts[bounds[:-1]], np.diff(bounds))
    left, right = (starts[:-1] - origin).tolist(), (starts[:-1] + lengths - origin).tolist()
    reach = tokens.lexicon.reach(tokens.entry[positions])
    for last in np.flatnonzero(reach).tolist():
        left[last] = left[last - reach[last]]
    for first, end in fused:
        left[first:end], right[first:end] = [left[first]] * (end - first), [right[first]] * (end - first)
    return [
        Written(position, text[starts[first] : starts[end]].rstrip(), left[first:end], right[first:end])
        for position, (first, end) in zip(firsts.tolist(), pairwise(bounds.tolist()), strict=True)
    ]


def written_stretches(index: TokenIndex, firsts: Array, lengths: Array) -> list[str]:
    """Runs of tokens out of context: each word has its commonest capitals, wherever it stood."""
    tokens, starts = index.tokens, index.multiword.start
    # What begins or ends within a word, such as "zum" or 読んだ, takes it whole.
    before, after = rest_of_word(index, firsts)[0], rest_of_word(index, firsts + lengths - 1)[1]
    before = before + tokens.lexicon.reach(tokens.entry.take(firsts - before))
    firsts, lengths = firsts - before, before + lengths + after
    positions = spans(firsts, lengths)
    entries = tokens.entry.take(positions)
    forms = tokens.lexicon.vocabulary.shown(tokens.lexicon.form.take(entries), "form")
    reach = tokens.lexicon.reach(entries)
    # A script without capitals stays as written: an Arabic word's vowel signs depend on its place.
    caseless = np.flatnonzero(np.array([form.lower() == form.upper() for form in forms], bool) & (reach == 0))
    own = pick(tokens.lexicon.originals, tokens.lexicon.written.take(entries.take(caseless))).to_pylist()
    for at, form in zip(caseless.tolist(), own, strict=True):
        forms[at] = form
    reach = np.minimum(reach, positions - firsts.repeat(lengths))  # A run may begin within that word.
    for last in np.flatnonzero(reach).tolist():  # The last part spells all of a hyphenated word.
        forms[last - reach[last] : last] = [""] * reach[last]
    gaps, bounds = index.spaced.take(positions), offsets(lengths).tolist()
    edges = starts.searchsorted(np.stack([firsts, firsts + lengths]).astype(starts.dtype))
    for number in np.flatnonzero(edges[0] < edges[1]).tolist():
        run = slice(bounds[number], bounds[number + 1])
        words = forms[run]
        _join_multiword_tokens(index, positions[run], words, gaps[run])
        forms[run] = words
    pieces = [form + " " if gap else form for form, gap in zip(forms, gaps.tolist(), strict=True)]
    return ["".join(pieces[first:end]).strip() for first, end in pairwise(bounds)]


def _join_multiword_tokens(
    index: TokenIndex, positions: Array, forms: list[str], spaced: Array
) -> list[tuple[int, int]]:
    """Changes `forms` and `spaced`. Gives the runs of words that do not spell their token."""
    multiword, fused = index.multiword, []
    if not len(multiword.start):
        return []
    number = np.searchsorted(multiword.start, positions)
    firsts = np.flatnonzero(multiword.start.take(number, mode="clip") == positions)
    surfaces = pick(multiword.written.values, multiword.written.codes[number[firsts]]).to_pylist()
    for first, length, surface in zip(
        firsts.tolist(), multiword.length[number[firsts]].tolist(), surfaces, strict=True
    ):
        words = forms[first : first + length]
        spaced[first : first + length - 1] = False
        if "".join(words).lower() == surface.lower():
            cuts = [0, *accumulate(map(len, words[:-1])), len(surface)]
            forms[first : first + length] = [surface[start:end] for start, end in pairwise(cuts)]
        else:
            forms[first : first + length] = [surface] + [""] * (length - 1)
            fused.append((first, first + length))
    return fused
