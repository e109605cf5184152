"""What could be a term, by the trees. Tags and heads decide, so that any label scheme and language serves."""

from typing import NamedTuple

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.lists.sequences import Passage
from corpora.base.arrays import Array, offsets
from corpora.base.tags import UPOS
from corpora.base.word_classes import tagged

MOST_WORDS = 6
TAGS = ("NOUN", "PROPN", "ADJ", "VERB")  # that a term may have
_MOST_LINKS = 2  # as in "rules of the game"
_AROUND = 100  # tokens
# Labels, by their first part. Under one of these, a verb or a foreign word describes a noun.
_ATTRIBUTES = {"amod", "compound", "nn", "flat"}
# These join two phrases, or a phrase and its clause.
_BORDERS = {"appos", "conj", "parataxis", "list", "nsubj", "nsubjpass", "advcl", "dislocated", "npadvmod"}


class Found(NamedTuple):
    """Per occurrence."""

    key: Array
    first: Array  # a position in the index
    length: Array  # in tokens
    head: Array  # counted from the first token
    tag: Array  # its head's, as a place in TAGS
    is_whole: Array  # No neighbouring noun or adjective belongs to it, or it to them.
    is_name: Array
    names_around: Array  # the share of names among the tokens on either side
    before: Array  # the spelling of the token there
    after: Array


def noun_phrases(tables: Tables, lexical: Array, names: Array, passage: Passage) -> Found:
    """Single words, and each noun with those of its neighbours that form a subtree with it.

    `lexical` tells the spellings that are content words, and `names` the entries that look like names.
    """
    tokens, (first, last) = tables.index.tokens, passage.words()
    at, words = passage.positions.take(last), np.arange(len(last))
    upos, label, ends = tokens.upos.take(at), tokens.deprel.take(at), passage.is_last.take(last)
    head = _heads(tokens.head.take(passage.positions), first, last)

    def labelled(labels: set[str]) -> Array:
        return np.array([name.partition(":")[0] in labels for name in tokens.lexicon.deprels]).take(label)

    spelled = lexical.take(passage.spelling)
    spelled = spelled.take(first) | spelled.take(last)
    is_noun = tagged(upos, "NOUN", "PROPN") & spelled
    is_full = is_noun | spelled & (tagged(upos, "ADJ") | tagged(upos, "VERB", "X") & labelled(_ATTRIBUTES))
    is_link = tagged(upos, "ADP", "PART")
    is_link |= tagged(upos, "DET") & np.roll(is_link, 1)
    head[labelled(_BORDERS)] = 0
    may_follow = np.append((is_full | is_link)[1:] & ~ends[:-1], False)
    # The heads of the nouns and adjectives on either side, seen from this word.
    none = 2 * MOST_WORDS
    attached = is_full & (head != 0)
    before = np.roll(np.where(attached, head - 1, none), 1)
    after = np.roll(np.where(attached, head + 1, none), -1)

    def describe(start: Array, size: int, top: Array) -> tuple[Array, ...]:
        end, up = start + size - 1, head.take(start + top) + top
        grows = (before.take(start) == top) | (after.take(end) + size - 1 == top)
        grows |= ((up == -1) | (up == size)) & is_full.take(start + up, mode="clip")
        return start, end, start + top, ~grows

    single = np.flatnonzero(tagged(upos, *TAGS) & spelled)
    rows = [describe(single, 1, np.zeros_like(single))]
    start = words[is_full]
    links = np.zeros(len(start), np.int8)
    for size in range(2, MOST_WORDS + 1):
        links = links + is_link.take(start + size - 1, mode="clip")
        going = np.flatnonzero(may_follow.take(start + size - 2) & (links <= _MOST_LINKS))
        start, links = start.take(going), links.take(going)
        some, places = start[is_full.take(start + size - 1)], np.arange(size, dtype=np.int8)[:, None]
        heads = head.take(some + places) + places
        is_top = (heads < 0) | (heads >= size) | (heads == places)
        one = np.flatnonzero(is_top.sum(axis=0, dtype=np.int8) == 1)
        some, top = some.take(one), (is_top * places).sum(axis=0, dtype=np.int8).take(one)
        kept = is_noun.take(some + top)
        # "axis turbine" would tear "horizontal axis" apart.
        for neighbour in (before.take(some), after.take(some + size - 1) + size - 1):
            kept &= (neighbour < 0) | (neighbour >= size) | (neighbour == top)
        rows.append(describe(some[kept], size, top[kept]))

    start, end, top, is_whole = map(np.concatenate, zip(*rows, strict=True))
    start, end = first.take(start), last.take(end)
    tag = np.array([TAGS.index(each) if each in TAGS else 0 for each in UPOS], np.int8).take(upos.take(top))
    length, top = (end - start + 1).astype(np.int16), (last.take(top) - start).astype(np.int16)
    is_name = names.take(tokens.entry.take(passage.positions)) & ~np.roll(passage.is_last, 1)
    around = _share_around(is_name, start, end)
    is_name = is_name.take(start) | is_name.take(end)
    beside = (passage.spelling.take(each, mode="wrap") for each in (start - 1, end + 1))
    key, position = passage.keys(start, end), passage.positions.take(start)
    return Found(key, position, length, top, tag, is_whole, is_name, around, *beside)


def _share_around(marked: Array, first: Array, last: Array) -> Array:
    sums = offsets(marked)
    before = sums.take(first) - sums.take(first - _AROUND, mode="clip")
    after = sums.take(last + 1 + _AROUND, mode="clip") - sums.take(last + 1)
    return ((before + after) / (2 * _AROUND)).astype(np.float32)


def _heads(offset: Array, first: Array, last: Array) -> Array:
    """Per word, how many words away its head is. Without trees, each word leans on the next."""
    if not offset.any():
        return np.ones(len(last), np.int8)
    words = np.arange(len(last))
    word_of = words.repeat(last - first + 1)
    by_last, by_first = (word_of.take(at + offset.take(at)) - words for at in (last, first))
    by_last = np.where(by_last == 0, by_first, by_last)
    return by_last.clip(-2 * MOST_WORDS, 2 * MOST_WORDS).astype(np.int8)
