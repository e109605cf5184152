"""A corpus as flat arrays: what rules are matched against and concordances are read from."""

from dataclasses import dataclass

import numpy as np

from corpora.base.arrays import Array, Coded, Strings, offsets, positions_in, spans
from corpora.store.vocabulary import Unit, Vocabulary


@dataclass(frozen=True)
class Lexicon:
    """Each distinct annotation of a token is one entry. All arrays are per entry."""

    lemma: Array  # word ids
    form: Array
    upos: Array  # after the word rules
    xpos: Array
    feats: Array
    written: Array  # the form as written, an index into the vocabulary's originals
    spelled: Array  # likewise, the whole word's form: long-term, where only "term" is written
    written_lemma: Array  # likewise, in two rows: the lemma, and the lemma without its particle
    verbs: Array  # Not per entry: rows of plain verbs' entries, and of those joined with a particle
    # Not per entry: rows of a token's own entry, that of the word which it carries (ascending), and how
    # many tokens before it spell that word too. Those are 2 for "long-term", and none for "sich befinden".
    joined: Array
    xpos_names: list[str]
    feats_names: list[str]
    deprels: list[str]
    vocabulary: Vocabulary

    def words(self, unit: Unit) -> Array:
        return self.lemma if unit == "lemma" else self.form

    def hyphenated(self, unit: Unit) -> Array:
        """Rows of last parts and of whole words: term, long-term."""
        return self.words(unit).take(self.joined[:2, self.joined[2] > 0])

    def reach(self, entries: Array) -> Array:
        """How many tokens before each belong to its word."""
        return self._if_joined(entries, self.joined[2], np.zeros(entries.shape, np.int64))

    def alone(self, entries: Array) -> Array:
        """The entries that the tokens have by themselves."""
        return self._if_joined(entries, self.joined[0], entries.astype(np.int64))

    def _if_joined(self, entries: Array, values: Array, otherwise: Array) -> Array:
        row = positions_in(self.joined[1], entries)
        return np.where(row < 0, otherwise, values[row]) if len(values) else otherwise

    @property
    def originals(self) -> Strings:
        return self.vocabulary.originals


@dataclass(frozen=True)
class Tokens:
    """Whole sentences."""

    entry: Array  # uint32
    upos: Array  # uint8
    deprel: Array  # uint8, unless there are too many labels
    head: Array  # int16: the offset to the head; 0 for a root, or without a tree
    sentence_starts: Array  # int64, and one past the end
    lexicon: Lexicon

    def __len__(self) -> int:
        return len(self.entry)

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_starts) - 1

    def sentences(self, first: int, end: int) -> "Tokens":
        starts = self.sentence_starts[first : end + 1]
        return self._at(slice(starts[0], starts[-1]), starts - starts[0])

    def positions(self, sentences: Array) -> Array:
        """Where the tokens of `take(sentences)` stand in the whole."""
        starts = self.sentence_starts[sentences]
        return spans(starts, self.sentence_starts[sentences + 1] - starts)

    def take(self, sentences: Array) -> "Tokens":
        sentences = np.asarray(sentences, dtype=np.int64)
        lengths = self.sentence_starts[sentences + 1] - self.sentence_starts[sentences]
        return self._at(self.positions(sentences), offsets(lengths))

    def sentence_of(self, positions: Array) -> Array:
        return np.searchsorted(self.sentence_starts, np.asarray(positions, dtype=np.int64), "right") - 1

    def _at(self, where: slice | Array, starts: Array) -> "Tokens":
        return Tokens(
            self.entry[where], self.upos[where], self.deprel[where], self.head[where], starts, self.lexicon
        )


@dataclass(frozen=True)
class MultiwordTokens:
    """Words that are written as one, such as French "du"."""

    start: Array  # token positions, ascending
    length: Array
    written: Coded


@dataclass(frozen=True)
class TokenIndex:
    """One version of a corpus."""

    tokens: Tokens
    spaced: Array  # per token: whether a space follows
    multiword: MultiwordTokens
    text_ids: Array  # the texts' keys in PostgreSQL, in corpus order
    text_starts: Array  # each text's first sentence, and one past the end
    entry_counts: Array  # how often each entry of the lexicon occurs
    deprel_counts: Array
    # Only by these two can other texts bear on a text's words.
    reflexives: list[str]  # the verbs that were taken to be so by nature
    mapped_tags: list[str]  # how the tags of another set were read: NN=NOUN

    def text_of(self, sentences: Array) -> Array:
        """Indexes into `text_ids`."""
        return np.searchsorted(self.text_starts, np.asarray(sentences, dtype=np.int64), "right") - 1
