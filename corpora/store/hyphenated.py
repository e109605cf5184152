"""Words that a tokenizer has cut at their hyphens become whole.

No token goes. The last part carries the word, with its place in the tree, and the others hang on it.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.base import limits
from corpora.base.arrays import (
    Array,
    distinct,
    matching,
    offsets,
    pick,
    positions_in,
    spans,
    strings_of,
    to_numpy,
)
from corpora.base.tags import UPOS
from corpora.store.word_rules import Entries, Hyphens, Trees

_MOST_TOKENS = 13  # seven parts
_DEEPEST = 100  # Bad input may have circles.
_NOUN, _PROPN, _ADJ, _VERB, _NUM = map(UPOS.index, ("NOUN", "PROPN", "ADJ", "VERB", "NUM"))


def join_hyphenated(rules: Hyphens, entries: Entries, trees: Trees, xpos_names: list[str]) -> Entries:
    """Adds entries for the whole words, and changes `trees`."""
    first, size = _runs(entries, trees)
    if not len(first):
        return entries
    parts, bounds, last = spans(first, size), offsets(size)[:-1], first + size - 1
    # The word takes the place of its highest part, which cannot close a circle.
    root = np.maximum.reduceat((_DEEPEST - _depths(trees, parts)) << 40 | parts, bounds) & (1 << 40) - 1
    core = np.where((root - first) % 2, last, root)
    tag, is_attribute = _tags(rules, entries, trees, first, core, root, last)
    objects = trees.labelled(rules.verbal_labels)
    is_verb = positions_in(np.sort(objects + trees.head[objects]), core) >= 0
    is_verb |= entries.among(entries.form, rules.verb_prefixes)[trees.entry[first]]
    instead = np.array([UPOS.index(rules.participles.get(name, "VERB")) for name in xpos_names])
    tag = np.where((tag == _VERB) & ~is_verb, instead[entries.xpos[trees.entry[core]]], tag)

    places = np.arange(size.max())
    spelled = np.where(places < size[:, None], trees.entry.take(first[:, None] + places, mode="clip"), 0)
    described = np.column_stack([spelled, size, core - first, tag]).astype(np.uint32)
    _, examples, variant = np.unique(
        described.view(f"V{4 * described.shape[1]}")[:, 0], return_index=True, return_inverse=True
    )
    count = len(entries.form)
    entries = _with_words(entries, described[examples].astype(np.int64))
    trees.entry[last] = count + variant

    label = np.where(is_attribute, trees.label_id("amod"), trees.deprel[root])
    head = np.where(trees.head[root] == 0, last, root + trees.head[root])
    trees.deprel[parts], trees.head[parts] = trees.label_id("goeswith"), last.repeat(size) - parts
    trees.deprel[last], trees.head[last] = label, head - last
    _reattach(trees, parts, last.repeat(size))
    return entries


def _runs(entries: Entries, trees: Trees) -> tuple[Array, Array]:
    """The first token of each, and how many it has. Numbers alone, as in 1914-18, are no word."""

    at = trees.where(matching(entries.spellings, "^[-‐‑]$")[entries.form])
    sentence = trees.sentence_of(at)
    at = at[(trees.sentence_starts[sentence] < at) & (at + 1 < trees.sentence_starts[sentence + 1])]
    is_part = matching(entries.spellings, r"^[\pL\pN]")[entries.form]
    at = at[~(trees.spaced[at - 1] | trees.spaced[at]) & is_part[trees.entry[[at - 1, at + 1]]].all(axis=0)]
    begins = np.flatnonzero(np.diff(at, prepend=-9) != 2)
    first, size = at[begins] - 1, 2 * np.diff(begins, append=len(at)) + 1
    parts, bounds = spans(first, size), offsets(size)

    def sums(values: Array) -> Array:
        return np.diff(offsets(values)[bounds])

    letters = to_numpy(pc.utf8_length(entries.spellings))[entries.form[trees.entry[parts]]]
    has_letter = matching(entries.spellings, r"\pL")[entries.form]
    kept = (size <= _MOST_TOKENS) & (sums(letters) <= limits.WORD_CHARACTERS)
    kept &= (sums(has_letter[trees.entry[parts]]) > 0) & (sums(trees.head[parts] != 0) > 0)
    return first[kept], size[kept]


def _depths(trees: Trees, positions: Array) -> Array:
    depths, rows = np.zeros(len(positions), np.int64), np.arange(len(positions))
    for _ in range(_DEEPEST):
        step = trees.head[positions]
        rows, positions = rows[step != 0], (positions + step)[step != 0]
        depths[rows] += 1
    return depths


def _tags(
    rules: Hyphens, entries: Entries, trees: Trees, first: Array, core: Array, root: Array, last: Array
) -> tuple[Array, Array]:
    """Each word's tag, and whether it is an adjective before a noun, as in "long-term interest"."""

    def tagged(positions: Array, tags: list[str]) -> Array:
        return np.isin(entries.upos[trees.entry[positions]], list(map(UPOS.index, tags)))

    def labelled(labels: list[str]) -> Array:
        return np.isin(trees.deprels, labels)[trees.deprel[root]]

    head, is_noun = root + trees.head[root], tagged(core, ["NOUN"])
    describes = tagged(first, rules.describing_tags) | ~is_noun | (last - first > 2)
    is_attribute = (head > last) & tagged(head, ["NOUN", "PROPN"]) & ~tagged(core, ["PROPN", "NUM"])
    is_attribute &= labelled(["amod"]) | (labelled(rules.modifier_labels) & describes)
    tag = entries.upos[trees.entry[core]]
    tag[labelled(rules.noun_labels) & ~tagged(core, ["PROPN", "NUM", "ADJ", "PRON"])] = _NOUN
    tag[is_attribute | labelled(rules.adjective_labels)] = _ADJ
    return tag, is_attribute


def _with_words(entries: Entries, described: Array) -> Entries:
    """A row has the entries of a word's tokens, their number, the place of its core and its tag."""
    size, place, tag = described[:, -3:].T
    rows, starts = np.arange(len(described)), offsets(size)
    parts = described[:, :-3][np.arange(described.shape[1] - 3) < size[:, None]]
    core, last = described[rows, place], described[rows, size - 1]
    # Only the core inflects, or else a noun's end: mothers-in-law, start-ups. But two-thirds stays.
    inflecting = np.where((tag == _NOUN) & (entries.upos[core] != _NOUN), size - 1, place) + starts[:-1]
    inflects = (entries.upos[parts[inflecting]] == tag) & np.isin(tag, (_NOUN, _VERB))
    inflected = set(inflecting[inflects & (entries.upos[parts[starts[:-1]]] != _NUM)].tolist())
    forms, lemmas = (
        pick(entries.spellings, each[parts]).to_pylist() for each in (entries.form, entries.lemma)
    )
    opening = set(starts.tolist())
    # A lemma also tells whether a capital belongs to the word or to the start of a sentence.
    cited = [
        lemma.split()[0] if at in (opening if lemma.lower() == form.lower() else inflected) else form
        for at, (form, lemma) in enumerate(zip(forms, lemmas, strict=True))
    ]
    runs = list(map(slice, starts[:-1].tolist(), starts[1:].tolist()))
    spellings = strings_of("".join(pieces[run]) for pieces in (cited, forms) for run in runs)
    new, count = len(entries.spellings) + rows, len(entries.form)
    return replace(
        entries.with_variants(core, new, tag),
        written=np.append(entries.written, entries.written[last]),
        form=np.append(entries.form, new + len(rows)),
        spellings=pa.concat_arrays([entries.spellings, spellings]),
        joined=np.hstack([entries.joined, [last, count + rows, size - 1]]),
    )


def _reattach(trees: Trees, parts: Array, carriers: Array) -> None:
    """What depended on a part depends on the word."""
    sentences = distinct(trees.sentence_of(carriers))
    starts = trees.sentence_starts[sentences]
    tokens = spans(starts, trees.sentence_starts[sentences + 1] - starts)
    part = positions_in(parts, tokens + trees.head[tokens])
    tokens, part = tokens[part >= 0], part[part >= 0]
    trees.head[tokens] = carriers[part] - tokens
