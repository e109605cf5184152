"""A sentence's `# text` comment, and its relation to the forms and the spaces between them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.base.arrays import (
    Array,
    Strings,
    buffers_of,
    matching,
    offsets,
    pick,
    spans,
    strings_from_buffers,
    strings_of,
    to_numpy,
)
from corpora.store.annotation import Annotation, Notes

_TEXT, _SENT_ID = r"^#\s*text\s*=", r"^#\s*sent_id\s*="
_SPACE = ord(" ")


def space_as_in_comments(annotation: Annotation) -> None:
    """Some tools write `# text` and no SpaceAfter. Changes `spaced` where the forms spell the comment."""
    notes, lengths = annotation.notes, annotation.sentence_lengths
    bounds = offsets(lengths)
    unmarked = np.ones(len(lengths), dtype=bool)
    unmarked[np.searchsorted(bounds, np.flatnonzero(~annotation.spaced), "right") - 1] = False
    rows = np.flatnonzero(unmarked[notes.sentence])
    rows = rows[matching(pick(notes.line, rows), _TEXT)]
    if not len(rows):
        return
    sentences = notes.sentence[rows]
    text_bounds, data = buffers_of(pc.replace_substring_regex(pick(notes.line, rows), _TEXT, ""))
    words, firsts = spans(bounds[sentences], lengths[sentences]), offsets(lengths[sentences])
    forms = _surface_forms(annotation, words)
    size = to_numpy(pc.binary_length(forms)) - to_numpy(pc.count_substring(forms, " "))

    # With the spaces taken out, a comment and its forms are the same bytes. Places are counted in those.
    spaces = np.flatnonzero(data == _SPACE)
    text_bounds = text_bounds - np.searchsorted(spaces, text_bounds)
    space_at = np.zeros(text_bounds[-1] + 1, dtype=bool)
    space_at[spaces - np.arange(len(spaces))] = space_at[text_bounds] = True
    ends = offsets(size)
    fits = np.repeat(np.diff(text_bounds) == np.diff(ends[firsts]), lengths[sentences]) & (size > 0)
    places = ends[1:] + np.repeat(text_bounds[:-1] - ends[firsts[:-1]], lengths[sentences])
    annotation.spaced[words[fits]] = space_at[places[fits]]


def with_required_comments(annotation: Annotation, first_number: int) -> Notes:
    """Universal Dependencies wants `# sent_id` and `# text` above every sentence."""
    notes = annotation.notes
    everything = np.arange(len(annotation.sentence_lengths))
    unnamed, unwritten = (
        np.setdiff1d(everything, notes.sentence[matching(notes.line, key)]) for key in (_SENT_ID, _TEXT)
    )
    names = strings_of(f"# sent_id = s{first_number + number}" for number in unnamed.tolist())
    lines = pa.concat_arrays([notes.line, names, _text_comments(annotation, unwritten)])
    sentence = np.concatenate([notes.sentence, unnamed, unwritten])
    none = np.zeros(len(unnamed) + len(unwritten), np.int32)
    among_words = np.append((notes.words_before > 0) | ~matching(notes.line, "^#"), none)
    order = np.lexsort((among_words, sentence))
    return Notes(
        sentence=sentence[order],
        words_before=np.append(notes.words_before, none)[order],
        span=np.append(notes.span, none)[order],
        line=pick(lines, order),
    )


def paragraph_starts(annotation: Annotation) -> Array:
    """Per sentence, whether it begins a paragraph."""
    notes, starts = annotation.notes, np.zeros(len(annotation.sentence_lengths), dtype=bool)
    starts[notes.sentence[matching(notes.line, r"^#\s*newpar")]] = True
    return starts


def sentence_texts(annotation: Annotation, sentences: Array | slice = slice(None)) -> Strings:
    """As the forms spell them, with the space that follows the last."""
    lengths = annotation.sentence_lengths[sentences]
    words = spans(offsets(annotation.sentence_lengths)[:-1][sentences], lengths)
    forms, signs = _surface_forms(annotation, words), strings_of(["", " "])
    gaps = pick(signs, annotation.spaced[words] & (to_numpy(pc.binary_length(forms)) > 0))
    bounds, data = buffers_of(pc.binary_join_element_wise(forms, gaps, signs[0]))
    return strings_from_buffers(bounds[offsets(lengths)], data)


def _text_comments(annotation: Annotation, sentences: Array) -> Strings:
    start, nothing = strings_of(["# text = ", ""])
    texts = pc.utf8_trim_whitespace(sentence_texts(annotation, sentences))
    return pc.binary_join_element_wise(start, texts, nothing)


def _surface_forms(annotation: Annotation, words: Array) -> Strings:
    """A multiword token stands at its last word, and its other words are empty."""
    notes, entry = annotation.notes, annotation.entry
    ranges = np.flatnonzero(notes.span)
    first = offsets(annotation.sentence_lengths)[notes.sentence[ranges]] + notes.words_before[ranges]
    codes, empty = entry.codes.copy(), len(entry.values)
    codes[spans(first, notes.span[ranges])] = empty
    codes[first + notes.span[ranges] - 1] = empty + 1 + np.arange(len(ranges))
    tokens = pc.replace_substring_regex(pick(notes.line, ranges), r"^[^\t]*\t", "", max_replacements=1)
    fields = pc.split_pattern(pa.concat_arrays([entry.values, strings_of([""]), tokens]), "\t", max_splits=1)
    return pick(fields.values, to_numpy(fields.offsets)[codes[words]])
