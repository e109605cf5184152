"""Annotated sentences as columns: what a chunk holds. Nothing of the CoNLL-U source is lost."""

from dataclasses import dataclass, replace

import numpy as np

from corpora.base.arrays import Array, Coded, Strings, offsets, pick


@dataclass(frozen=True)
class Notes:
    """The lines that are no words: comments, multiword tokens and empty nodes, as written."""

    sentence: Array
    words_before: Array  # within the sentence
    span: Array  # the number of words in a multiword token, else 0
    line: Strings


@dataclass(frozen=True)
class Annotation:
    entry: Coded  # FORM, LEMMA, UPOS, XPOS and FEATS, with tabs between
    head: Array  # the offset from a word to its head; 0 for a root, or without a tree
    deprel: Coded
    extra: Coded  # DEPS and MISC
    spaced: Array  # whether a space follows the word
    sentence_lengths: Array
    notes: Notes
    # Where texts begin: (sentence, name, metadata). The name None goes on with the text before.
    headings: list[tuple[int, str | None, dict[str, str]]]

    def __len__(self) -> int:
        return len(self.head)

    def select(self, keep: Array) -> "Annotation":
        """The sentences for which `keep` is true."""
        if keep.all():
            return self
        words, kept_before = np.repeat(keep, self.sentence_lengths), offsets(keep)
        notes = np.flatnonzero(keep[self.notes.sentence])
        return replace(
            self,
            entry=self.entry.select(words),
            head=self.head[words],
            deprel=self.deprel.select(words),
            extra=self.extra.select(words),
            spaced=self.spaced[words],
            sentence_lengths=self.sentence_lengths[keep],
            notes=Notes(
                kept_before[self.notes.sentence[notes]].astype(np.int32),
                self.notes.words_before[notes],
                self.notes.span[notes],
                pick(self.notes.line, notes),
            ),
            headings=[(int(kept_before[at]), name, metadata) for at, name, metadata in self.headings],
        )
