"""Words of other annotated formats come out as CoNLL-U, with their tags mapped to UPOS."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from corpora.base import limits
from corpora.base.arrays import Array, Coded, Strings, buffers_of, offsets, pick, strings_of
from corpora.base.errors import Problem
from corpora.base.tags import universal_tags
from corpora.readers.cells import (
    DEPREL,
    FEATS,
    HEAD,
    ID,
    UPOS,
    XPOS,
    Words,
    constants,
    is_one_of,
    joined,
    repeated,
)
from corpora.readers.items import Conllu, Item, clean_metadata
from corpora.readers.sentences import Sentences
from corpora.readers.source import Source

BLOCK_BYTES = 2 * limits.MB
_FEW_WORDS = 1000
NO_SPACE = "SpaceAfter=No"
# In place of a head's number.
NO_HEAD, BAD_HEAD = -1, -2


def numerals(numbers: Array) -> Strings:
    """NO_HEAD is written as _."""
    return pick(strings_of(["_", *map(str, range(numbers.max(initial=0) + 1))]), numbers + 1)


def heading_comments(name: str, metadata: dict[str, str]) -> str:
    fields = "".join(f"\n# meta::{key} = {value}" for key, value in clean_metadata(metadata.items()).items())
    return f"# newdoc id = {name}{fields}"


def _tree_faults(heads: Array, sentences: Sentences) -> dict[int, str]:
    """For each faulty sentence, the first word whose head is wrong, and what is wrong with it."""
    starts, lengths = sentences.bounds[sentences.of_word], np.diff(sentences.bounds)
    outside = (heads == BAD_HEAD) | (heads > lengths[sentences.of_word])
    top = len(heads)
    above = parents = np.append(np.where((heads > 0) & ~outside, starts + heads - 1, top), top)
    for _ in range(int(lengths.max(initial=0)).bit_length()):
        above = above.take(above)
    wrong = np.flatnonzero(np.where(sentences.anywhere(outside), outside, above[:-1] != top))
    faults = {}
    for word in wrong[np.unique(sentences.of_word[wrong], return_index=True)[1]].tolist():
        if outside[word]:
            faults[word] = "the head is no word of this sentence. Give a word's number, or 0 for the root."
            continue
        climbed = set()
        while word not in climbed:
            climbed.add(word)
            word = parents.item(word)
        faults[word] = "the heads run in a circle. Attach one word to 0."
    return faults


class Treebank:
    """Writes one file's blocks, and remembers what holds for all of them."""

    def __init__(self, source: Source, keep_tags: bool) -> None:
        self.source, self.keep_tags = source, keep_tags
        # The heading of a text that has no sentence yet.
        self.waiting: list[tuple[int, str]] = []
        self.tags: tuple[set[str], set[str]] = set(), set()
        self.has_trees = self.known_tags = self.told_of_tags = False

    def add_sentences(
        self,
        words: Words,
        sentences: Sentences,
        headings: list[tuple[int, str]],
        heads: Array | None,
        lines: Array,
        ranges: Sequence[tuple[int, str]] = (),
    ) -> Iterator[Item]:
        """Numbers the words and checks their trees. Headings and ranges come with the word that follows."""
        kept = np.ones(len(sentences), bool)
        words = [numerals(sentences.numbers), *words[ID + 1 :]]
        if heads is not None:
            for word, fault in _tree_faults(heads, sentences).items():
                yield Problem(self.source.name, f"{fault} The sentence was skipped.", int(lines[word]))
                kept[sentences.of_word[word]] = False
            words[HEAD] = numerals(np.where(kept[sentences.of_word], heads, 0))
        kept_words = kept[sentences.of_word]
        if not kept.all():
            words = [pick(field, np.flatnonzero(kept_words)) for field in words]

        before = offsets(kept_words)
        begun = {int(before[word]): heading for word, heading in self.waiting + headings}
        self.waiting = [(0, begun.pop(len(words[ID])))] if len(words[ID]) in begun else []
        notes = [*begun.items(), *((before[word], line) for word, line in ranges if kept_words[word])]
        ends = before[sentences.bounds[1:][kept]]
        others = pa.concat_arrays([repeated("", len(ends)), strings_of(line for _, line in notes)])
        places = np.append(ends, np.array([word for word, _ in notes], np.int64))
        yield from self.add_lines(words, others, places)

    def add_lines(self, words: Words, others: Strings, places: Array, first_line: int = 0) -> Iterator[Item]:
        """The lines that are no words come with the number of words before each."""
        tags, known_tags = self._map_tags(words)
        # A few words that are left over from the block before are too few to judge anew.
        if len(tags):
            self.known_tags = known_tags or (self.known_tags and len(tags) < _FEW_WORDS)
            known_tags = self.known_tags
        self.has_trees = (
            self.has_trees or not (is_one_of(words[HEAD], "_") | is_one_of(words[DEPREL], "_")).all()
        )
        wanted = self.has_trees or self.keep_tags
        if wanted and not known_tags and any(self.tags) and not self.told_of_tags:
            self.told_of_tags = True
            yield Problem(
                self.source.name,
                "its tags are of a set that Collex does not know, so its words are tagged and parsed anew. "
                "To keep its annotation, convert the tags to Universal Dependencies.",
            )
        lines = pa.concat_arrays([joined([*words[:UPOS], tags, *words[FEATS:]]), others])
        order = np.insert(np.arange(len(tags)), places, np.arange(len(tags), len(lines)))
        data = buffers_of(joined([pick(lines, order), constants("")[0]], "\n"))[1].tobytes()
        if len(data) > len(lines):
            yield Conllu(data, first_line, needs_parsing=not (wanted and known_tags))

    def _map_tags(self, words: Words) -> tuple[Strings, bool]:
        """UPOS and XPOS, with UPOS from whichever is better understood. False if neither is."""
        coded = Coded.of(joined([words[UPOS], words[XPOS]]))
        pairs = [pair.split("\t") for pair in coded.values.to_pylist()]
        counts = np.bincount(coded.codes).tolist()
        mappings, understood = [], []
        for column, seen in enumerate(self.tags):
            seen.update(pair[column] for pair in pairs if pair[column] != "_")
            mapping = {tag: upos for tag, upos in universal_tags(seen).items() if upos != "X" or tag == "X"}
            mappings.append(mapping)
            understood.append(
                sum(n for pair, n in zip(pairs, counts, strict=True) if pair[column] in mapping)
            )
        better = int(understood[1] > understood[0])

        def tags(pair: list[str]) -> str:
            upos = mappings[better].get(pair[better]) or mappings[1 - better].get(pair[1 - better])
            xpos = pair[0] if pair[1] == "_" and upos != pair[0] else pair[1]
            return f"{upos or ('_' if xpos == '_' else 'X')}\t{xpos}"

        return pick(strings_of(map(tags, pairs)), coded.codes), 2 * understood[better] >= len(coded.codes)
