"""CoNLL-U becomes columns. Python never touches a single word, only distinct values and faults."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from corpora.base.arrays import Array, Coded, Strings, pick, strings_from_buffers, strings_of, to_numpy
from corpora.base.errors import Problem
from corpora.base.limits import SENTENCE_WORDS
from corpora.base.spelling import clean
from corpora.store.annotation import Annotation, Notes
from corpora.store.mending import mend
from corpora.store.surface import space_as_in_comments

_TAB, _NEWLINE, _HASH = b"\t\n#"
_ID = re.compile(r"(\d{1,6})(?:([-.])(\d{1,6}))?", re.ASCII)
_HEADING = re.compile(r"#\s*(?:newdoc(?:[\s_]*+id\b)?\s*+[=:]?(.*)|meta::([^=]+)=(.*))")
_IS_HEADING = r"^#\s*(newdoc(\s*$|\s*[=:]|[\s_]*id\b|\s+[^=]*$)|meta::)"
_NO_SPACE = r"[\t|]SpaceAfter=No(\||\s*$)"
_WORD, _RANGE, _EMPTY_NODE = range(3)
_NO_HEAD, _BAD_HEAD = -1, -2


@dataclass(frozen=True)
class _Lines:
    data: bytes
    separators: Array  # the positions of all tabs and newlines
    first: Array  # each line's first separator
    tabs: Array
    start: Array
    end: Array
    initial: Array

    @classmethod
    def of(cls, data: bytes) -> "_Lines":
        buffer = np.frombuffer(data, np.uint8)
        separators = np.flatnonzero(buffer - np.uint8(_TAB) <= 1)
        last = np.flatnonzero(buffer.take(separators) == _NEWLINE)
        end = separators.take(last)
        first, start = np.append(0, last[:-1] + 1), np.append(0, end[:-1] + 1)
        return cls(data, separators, first, last - first, start, end, buffer.take(start))

    def between(self, start: Array, end: Array) -> Strings:
        bounds = np.zeros(2 * len(start) + 1, np.int32)
        bounds[1::2], bounds[2::2] = start, end
        return pick(strings_from_buffers(bounds, self.data), np.arange(1, len(bounds), 2))

    def whole(self, lines: Array) -> Strings:
        return self.between(self.start[lines], self.end[lines])

    def text(self, line: int) -> str:
        return self.data[self.start[line] : self.end[line]].decode()


def decode(data: bytes, file: str, first_line: int = 1) -> tuple[Annotation, list[Problem]]:
    """A faulty sentence is left out and reported. `first_line` is 0 where lines mean nothing to the user."""
    data = data.replace(b"\0", b"")  # PostgreSQL takes it in no name or label.
    annotation, problems = _decode(data, file)
    if problems and (mended := mend(data, [(problem.line or 1) - 1 for problem in problems])) != data:
        annotation, problems = _decode(mended, file)
    if first_line == 1:
        return annotation, problems
    return annotation, [
        replace(problem, line=first_line - 1 + problem.line if first_line and problem.line else None)
        for problem in problems
    ]


def _decode(data: bytes, file: str) -> tuple[Annotation, list[Problem]]:
    lines = _Lines.of(data if data.endswith(b"\n") else data + b"\n")
    rows = np.flatnonzero((lines.initial != _NEWLINE) & (lines.initial != _HASH))
    ids = Coded.of(lines.between(lines.start[rows], lines.separators.take(lines.first[rows])))
    id_table = np.array([_read_id(text) for text in ids.values.to_pylist()], np.int32).reshape(-1, 3)
    is_word = (id_table[:, 0] == _WORD).take(ids.codes)
    words, others = rows[is_word], rows[~is_word]
    number = id_table[:, 1].take(ids.codes[is_word])

    # A word numbered 1 begins a sentence even where the blank line is missing.
    begins = np.append(number == 1, True)
    begins[np.searchsorted(words, np.flatnonzero(lines.initial == _NEWLINE))] = begins[0] = True
    bounds = np.flatnonzero(begins)
    lengths = np.diff(bounds).astype(np.int32)
    sentence_start = np.repeat(bounds[:-1].astype(np.int32), lengths)
    expected = np.arange(1, len(words) + 1, dtype=np.int32) - sentence_start

    # A line with the wrong number of columns gets empty fields, and its sentence is left out below.
    complete, end, first = lines.tabs[words] == 9, lines.end[words], lines.first[words]
    after_id = np.where(complete, lines.separators.take(first) + 1, end)
    after_feats = np.where(complete, lines.separators.take(first + 5, mode="clip"), end)
    entry = Coded.of(lines.between(after_id, after_feats))
    tail = Coded.of(lines.between(after_feats + complete, end))
    head_values, deprel, extra = _split_tails(tail.values)

    head_number = head_values.take(tail.codes)
    in_range = (head_number != _BAD_HEAD) & (head_number <= np.repeat(lengths, lengths))
    head = np.where(in_range & (head_number > 0), head_number - expected, 0)
    faults = [
        (~complete, "found {columns} columns, expected 10. Put tabs between columns, and _ in empty ones."),
        (number != expected, "found the ID {id}, expected {expected}. Number each sentence's words from 1."),
        (~in_range, "the head {head} is no word of this sentence. Give a word's ID, or 0 for the root."),
        (expected > SENTENCE_WORDS, f"a sentence may have {SENTENCE_WORDS:,} words. Add blank lines."),
        ((head_number == expected) | _on_cycle(head), "the heads run in a circle. Attach one word to 0."),
    ]
    keep, found = np.ones(len(lengths), dtype=bool), []
    for wrong, message in faults:
        at = np.flatnonzero(wrong)
        sentences, firsts = np.unique(np.searchsorted(bounds, at, "right") - 1, return_index=True)
        found += [(int(word), message) for word in at[firsts][keep[sentences]]]
        keep[sentences] = False
    problems = [
        _problem(file, 1 + int(words[at]), lines.text(words[at]), expected[at], message)
        for at, message in sorted(found)
    ]

    notes, headings = _read_notes(lines, words, bounds, others, id_table[ids.codes[~is_word]])
    spaced = ~to_numpy(pc.match_substring_regex(extra.values, _NO_SPACE))[extra.codes].take(tail.codes)
    _space_multiword_tokens(spaced, notes, bounds)
    annotation = Annotation(
        entry=entry,
        head=head.astype(np.int16),
        deprel=Coded(deprel.codes.take(tail.codes), deprel.values),
        extra=Coded(extra.codes.take(tail.codes), extra.values),
        spaced=spaced,
        sentence_lengths=lengths,
        notes=notes,
        headings=headings,
    )
    space_as_in_comments(annotation)
    return annotation.select(keep), problems


def _read_id(text: str) -> tuple[int, int, int]:
    """The kind of line, its number, and the number of words that it spans."""
    match = _ID.fullmatch(text.strip())
    if match is None:
        return _WORD, -1, 0
    if match[2] == "-":
        return _RANGE, int(match[1]), int(match[3]) - int(match[1]) + 1
    return (_EMPTY_NODE if match[2] else _WORD), int(match[1]), 0


def _split_tails(tails: Strings) -> tuple[Array, Coded, Coded]:
    """HEAD, DEPREL, and DEPS with MISC."""
    padded = pc.replace_substring_regex(tails, "^$", "_\t_\t_\t_")
    # Without a head, a label joins nothing.
    fields = pc.split_pattern(
        pc.replace_substring_regex(padded, r"^ *_? *\t[^\t]*", "_\t_"), "\t", max_splits=2
    )
    heads, deprel, extra = (Coded.of(pick(fields.values, np.arange(n, 3 * len(tails), 3))) for n in range(3))
    labels = Coded.of(strings_of(clean(label) or "dep" for label in deprel.values.to_pylist()))
    deprel = Coded(labels.codes.take(deprel.codes), labels.values)
    numbers = [
        _NO_HEAD if text == "_" else int(text) if re.fullmatch(r" *[0-9]{1,6} *", text) else _BAD_HEAD
        for text in heads.values.to_pylist()
    ]
    return np.array(numbers, np.int32).take(heads.codes), deprel, extra


def _on_cycle(head: Array) -> Array:
    """Which words never reach a root. Each round doubles the distance climbed."""
    above = np.arange(len(head)) + head
    climbing = np.arange(len(head))
    for round_number in range(SENTENCE_WORDS.bit_length()):
        if round_number < 3:
            above = above.take(above)
            continue
        climbing = climbing[head.take(above.take(climbing)) != 0]
        above[climbing] = above.take(above.take(climbing))
    stuck = np.zeros(len(head), dtype=bool)
    stuck[climbing[head.take(above.take(climbing)) != 0]] = True
    return stuck


def _problem(file: str, line: int, text: str, expected: int, message: str) -> Problem:
    fields = [clean(field)[:20] for field in text.split("\t")]
    head = fields[6] if len(fields) > 6 else ""
    cause = message.format(columns=len(fields), id=fields[0], expected=expected, head=head)
    return Problem(file, f"{cause} The sentence was skipped.", line)


def _read_notes(
    lines: _Lines, words: Array, bounds: Array, others: Array, other_ids: Array
) -> tuple[Notes, list[tuple[int, str | None, dict[str, str]]]]:
    comments = np.flatnonzero(lines.initial == _HASH)
    is_heading = to_numpy(pc.match_substring_regex(lines.whole(comments), _IS_HEADING))
    headings: list[tuple[int, str | None, dict[str, str]]] = []
    places = np.searchsorted(bounds, np.searchsorted(words, comments[is_heading]))
    for line, sentence in zip(comments[is_heading].tolist(), places.tolist(), strict=True):
        match = _HEADING.fullmatch(lines.text(line).strip())
        if match and match[2] is None:
            headings.append((sentence, clean(match[1] or ""), {}))
        elif match:
            if not headings:
                headings.append((0, None, {}))
            headings[-1][2][clean(match[2]).strip()] = clean(match[3]).strip()

    comments = comments[~is_heading]
    at = np.concatenate([comments, others])
    span = np.concatenate([np.zeros(len(comments), np.int32), other_ids[:, 2]])
    trails = np.append(
        np.zeros(len(comments), bool), (other_ids[:, 0] == _EMPTY_NODE) & (other_ids[:, 1] > 0)
    )
    position = np.searchsorted(words, at)
    sentence = np.searchsorted(bounds, position - trails, "right") - 1
    order = np.argsort(at)
    order = order[(sentence[order] >= 0) & (sentence[order] < len(bounds) - 1)]
    at, span, position, sentence = at[order], span[order], position[order], sentence[order]
    # A range that overruns its sentence or lacks columns is kept as written, but shows nothing.
    span[(span < 2) | (position + span > bounds[sentence + 1]) | (lines.tabs[at] < 1)] = 0
    words_before = (position - bounds[sentence]).astype(np.int32)
    return Notes(sentence.astype(np.int32), words_before, span, lines.whole(at)), headings


def _space_multiword_tokens(spaced: Array, notes: Notes, bounds: Array) -> None:
    """The range line says whether a space follows; it holds for the last of its words."""
    ranges = np.flatnonzero(notes.span)
    last = bounds[notes.sentence[ranges]] + notes.words_before[ranges] + notes.span[ranges] - 1
    spaced[last] &= ~to_numpy(pc.match_substring_regex(pick(notes.line, ranges), _NO_SPACE))
