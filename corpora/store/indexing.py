"""Chunks become one token index."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.base.arrays import Array, Coded, offsets, pick, run_starts, strings_of
from corpora.base.errors import UserError
from corpora.base.parallel import in_threads
from corpora.base.spelling import clean
from corpora.store.annotation import Annotation
from corpora.store.hyphenated import join_hyphenated
from corpora.store.lemmas import tagged_by_stem, with_dictionary_forms
from corpora.store.lexicon import apply_corrections, make_lexicon, read_entries, sorted_spellings
from corpora.store.pronominal import join_pronominal
from corpora.store.tokens import MultiwordTokens, TokenIndex, Tokens
from corpora.store.vocabulary import folding
from corpora.store.word_rules import Trees, apply_word_rules, word_rules

Allocate = Callable[[str, Any, int], Array]
Part = tuple[Annotation, Array]  # with each sentence's text
# Plain words follow the rules that hold for every grammar. A grammar may ask for joined ones.
# Earlier ones are those of a version from before there were rules for spelling.
Words = Literal["plain", "joined", "earlier"]

_BLOCK = 1 << 20
# Both leave room for the labels that the word rules add.
_LABELS_IN_A_BYTE, _MOST_LABELS = 240, 65_500


def build_index(
    parts: Iterable[Part],
    size: int,
    language: str,
    allocate: Allocate,
    corrections: Sequence[Sequence[str]],
    words: Words = "plain",
    reflexives: list[str] | None = None,
) -> TokenIndex:
    """`size` is the number of tokens. `allocate` provides the long columns, by their names in the index."""
    entry, upos = allocate("tokens.entry", np.uint32, size), allocate("tokens.upos", np.uint8, size)
    deprel, head = allocate("tokens.deprel", np.uint8, size), allocate("tokens.head", np.int16, size)
    spaced = allocate("spaced", bool, size)
    known, at = strings_of([]), 0
    deprels: dict[str, int] = {}
    nothing = np.zeros(0, np.int32)
    lengths, texts, range_starts, range_lengths, range_forms = (
        [nothing],
        [nothing],
        [nothing],
        [nothing],
        [known],
    )

    def fill(part: tuple[Annotation, slice, Array, Array]) -> None:
        annotation, here, entries, labels = part
        entry[here], deprel[here] = entries.take(annotation.entry.codes), labels.take(annotation.deprel.codes)
        head[here], spaced[here] = annotation.head, annotation.spaced

    for group in _groups(parts):
        merged = Coded.of(pa.concat_arrays([known, *(annotation.entry.values for annotation, _ in group)]))
        codes, known = merged.codes[len(known) :], merged.values
        placed = []
        for annotation, sentence_texts in group:
            here = slice(at, at + len(annotation))
            own, codes = np.split(codes, [len(annotation.entry.values)])
            names = annotation.deprel.values.to_pylist()
            labels = [deprels.setdefault(clean(name).strip() or "_", len(deprels)) for name in names]
            if len(deprels) > _MOST_LABELS:
                raise UserError("The DEPREL column holds over 65,000 labels. Check the order of the columns.")
            placed.append((annotation, here, own, np.array(labels, np.uint16)))
            lengths.append(annotation.sentence_lengths)
            texts.append(sentence_texts)
            notes, ranges = annotation.notes, np.flatnonzero(annotation.notes.span)
            starts = at + offsets(annotation.sentence_lengths)
            range_starts.append(starts[notes.sentence[ranges]] + notes.words_before[ranges])
            range_lengths.append(notes.span[ranges])
            range_forms.append(
                pc.replace_substring_regex(pick(notes.line, ranges), r"^[^\t]*\t([^\t]*).*", r"\1")
            )
            at = here.stop
        if len(deprels) > _LABELS_IN_A_BYTE and deprel.itemsize == 1:
            narrow, deprel = deprel.copy(), allocate("tokens.deprel", np.uint16, size)
            deprel[:] = narrow
        list(in_threads(fill, placed))
    if at != size:
        raise ValueError(f"expected {size} tokens, found {at}")

    entries, xpos_names, feats_names = read_entries(known)
    trees = Trees(entry, head, deprel, list(deprels), spaced, offsets(np.concatenate(lengths)))
    rules, unified = word_rules(language, words == "earlier"), words != "earlier"
    if unified:
        entries = with_dictionary_forms(language, entries, xpos_names)
    if words == "joined":
        entries = tagged_by_stem(language, entries, xpos_names)
    entries = apply_word_rules(rules, entries, trees)
    entries = apply_corrections(folding(language, unified), entries, corrections)
    if words == "joined":
        entries = join_hyphenated(rules.hyphens, entries, trees, xpos_names) if rules.hyphens else entries
        entries, reflexives = join_pronominal(rules, entries, trees, feats_names, reflexives)
        entries = apply_corrections(folding(language, unified), entries, corrections)
    entry_counts = np.zeros(len(entries.form), np.int64)
    deprel_counts = np.zeros(len(trees.deprels), np.int64)

    def count(start: int) -> tuple[Array, Array]:
        block = slice(start, start + _BLOCK)
        rows = entry[block].astype(np.intp)
        upos[block] = entries.upos.take(rows)
        return np.bincount(rows), np.bincount(deprel[block])

    for by_entry, by_deprel in in_threads(count, range(0, size, _BLOCK)):
        entry_counts[: len(by_entry)] += by_entry
        deprel_counts[: len(by_deprel)] += by_deprel
    spellings = sorted_spellings(entries.spellings, folding(language, unified))
    lexicon = make_lexicon(
        language, unified, entries, spellings, entry_counts, xpos_names, feats_names, trees.deprels
    )

    sentence_texts = np.concatenate(texts)
    text_starts = run_starts(sentence_texts)
    surface = Coded.of(pa.concat_arrays(range_forms))
    return TokenIndex(
        tokens=Tokens(entry, upos, deprel, head, trees.sentence_starts, lexicon),
        spaced=spaced,
        multiword=MultiwordTokens(
            np.concatenate(range_starts).astype(np.int64),
            np.concatenate(range_lengths),
            Coded(surface.codes, strings_of(map(clean, surface.values.to_pylist()))),
        ),
        text_ids=sentence_texts[text_starts].astype(np.int64),
        text_starts=np.append(text_starts, len(sentence_texts)),
        entry_counts=entry_counts,
        deprel_counts=deprel_counts,
        reflexives=sorted(reflexives or []),
        mapped_tags=list(entries.mapped_tags),
    )


def _groups(parts: Iterable[Part]) -> Iterator[list[Part]]:
    """Lexicons merge many at a time, since each merge hashes all known entries again."""
    group: list[Part] = []
    weight = 0
    for part in parts:
        group.append(part)
        weight += 8 * len(part[0].entry.values) + len(part[0])
        if weight > 16_000_000:
            yield group
            group, weight = [], 0
    if group:
        yield group
