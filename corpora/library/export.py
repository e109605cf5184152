"""A corpus as CoNLL-U, with the annotation that it came with. Importing that gives the same tables."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db import transaction

from corpora.base import sql
from corpora.base.arrays import Array, Strings, buffers_of, offsets, pick, run_starts, strings_of, to_numpy
from corpora.base.errors import UserError
from corpora.base.parallel import in_threads
from corpora.library.parts import TEXTS
from corpora.library.versions import contents_of, kept_text_ids
from corpora.models import Corpus
from corpora.store.annotation import Annotation
from corpora.store.chunks import read_chunks
from corpora.store.surface import with_required_comments

# A chunk's sentences, the first one's number, those that begin a text, and the comments that go before them.
_Part = tuple[Annotation, int, Array, Strings]


def export_conllu(corpus: Corpus) -> Iterator[bytes]:
    """The texts that can be queried now."""
    if not (corpus.version and corpus.version.texts):
        raise UserError("This corpus has no finished texts yet. Add some, or wait until they are parsed.")
    return in_threads(_conllu, _parts(corpus.pk))


def _parts(corpus_id: int) -> Iterator[_Part]:
    with transaction.atomic():
        # Texts may be removed and erased during a long download.
        sql.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        contents = contents_of(
            sql.execute("SELECT version_id FROM corpora_corpus WHERE id = %s", [corpus_id])[0][0]
        )
        text_ids, latest = np.intersect1d(contents.text_ids, kept_text_ids(corpus_id), assume_unique=True), 0
        number = 1
        for annotation, sentence_texts in read_chunks(contents.chunk_ids.tolist(), text_ids):
            if len(annotation):
                starts = run_starts(sentence_texts)
                starts = starts[int(sentence_texts[0] == latest) :]  # A text may go on from the chunk before.
                latest = sentence_texts[-1]
                yield annotation, number, starts, _headings(corpus_id, sentence_texts[starts].tolist())
                number += len(sentence_texts)


def _headings(corpus_id: int, text_ids: list[int]) -> Strings:
    query = f"SELECT id, name, metadata FROM {TEXTS} WHERE id = ANY(%(ids)s::bigint[])"
    rows = sql.execute(query, {"corpus": corpus_id, "ids": text_ids})
    headings = {
        text_id: f"# newdoc id = {name}\n" + "".join(f"# meta::{k} = {v}\n" for k, v in metadata.items())
        for text_id, name, metadata in rows
    }
    return strings_of(headings[text_id] for text_id in text_ids)


def _conllu(part: _Part) -> bytes:
    """Every piece of the output is one of a few distinct strings, so one `take` writes it all."""
    annotation, first_number, text_starts, headings = part
    lengths, bounds = annotation.sentence_lengths, offsets(annotation.sentence_lengths)
    notes = with_required_comments(annotation, first_number)
    nothing, tab, newline = strings_of(["", "\t", "\n"])
    number = np.arange(1, len(annotation) + 1) - np.repeat(bounds[:-1], lengths)
    unlabelled = to_numpy(pc.match_substring_regex(annotation.deprel.values, "^_$"))[annotation.deprel.codes]
    no_head = int(lengths.max()) + 1
    head = np.where(annotation.head != 0, number + annotation.head, np.where(unlabelled, no_head, 0))

    def ended(strings: Strings, end: pa.Scalar) -> Strings:
        return pc.binary_join_element_wise(strings, end, nothing)

    tables = [
        strings_of([*(f"{n}\t" for n in range(no_head)), "_\t", "\n"]),
        ended(annotation.entry.values, tab),
        ended(annotation.deprel.values, tab),
        ended(annotation.extra.values, newline),
        headings,
        ended(notes.line, newline),
    ]
    _, entries, deprels, extras, first_heading, _, end = offsets(np.array([len(t) for t in tables]))
    words = np.column_stack(
        [
            number,
            entries + annotation.entry.codes,
            head,
            deprels + annotation.deprel.codes,
            extras + annotation.extra.codes,
        ]
    )
    # Between two sentences come the first one's last notes, a blank line, a heading and the next notes.
    sentences = np.arange(len(lengths))
    before = np.concatenate([bounds[text_starts], bounds[notes.sentence] + notes.words_before, bounds[1:]])
    order = np.lexsort([before, np.concatenate([text_starts, notes.sentence, sentences])])
    others = np.concatenate([np.arange(first_heading, end), np.full(len(lengths), no_head + 1)])
    pieces = np.insert(words.reshape(-1), words.shape[1] * before[order], others[order])
    return buffers_of(pick(pa.concat_arrays(tables), pieces))[1].tobytes()
