"""The words and pairs that have come into a corpus with its latest additions."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

import numpy as np

from collocations.counting.blocks import COLUMN, FREQUENT, Cells
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE, FIELDS, TEXTS
from collocations.databases.slices import metadata_revision, of_texts
from collocations.databases.tables import Tables
from collocations.queries.hits.texts import counted_tokens
from corpora.base import sql
from corpora.base.arrays import Array, positions_in
from corpora.base.tags import UPOS
from corpora.library.postings import postings
from corpora.store.cache import derived, stored
from corpora.store.chunks import among

LEAST_WORD_HITS = 2
MOST_ADDITIONS = 30
_CONTENT_WORDS = [UPOS.index(tag) for tag in ("NOUN", "VERB", "ADJ", "ADV")]
# A text that has grown or was mended is no addition, since most of it is old.
_ADDITIONS = """
    SELECT upload.id, created FROM corpora_upload upload WHERE corpus_id = %s AND EXISTS (
        SELECT FROM corpora_file file JOIN corpora_text ON file_id = file.id
        WHERE upload_id = upload.id AND NOT removed AND first_self IS NULL
    ) ORDER BY id DESC LIMIT %s
"""
_TEXTS_SINCE = """
    SELECT ARRAY(SELECT text.id FROM corpora_text text JOIN corpora_file file ON file_id = file.id
        WHERE corpus_id = %s AND upload_id >= %s AND first_self IS NULL ORDER BY 1)
"""


@dataclass(frozen=True)
class Novelties:
    """Those in the most texts come first."""

    words: Array  # lemmas
    pairs: Cells  # of words that were there before


def additions(corpus_id: int) -> dict[int, datetime]:
    """The latest uploads that have brought texts, the last first. The very first is no addition."""
    return dict(sql.execute(_ADDITIONS, [corpus_id, MOST_ADDITIONS + 1], prepare=True)[:-1])


def added_texts(tables: Tables, since: int) -> Tables | None:
    """The slice of that upload and all later ones, if the database counts both them and older texts."""
    texts, tokens = _texts(tables, since, metadata_revision(tables.corpus_id)), counted_tokens(tables)
    return of_texts(tables, texts) if tokens[texts].any() and tokens[~texts].any() else None


@derived
def _texts(tables: Tables, since: int, revision: UUID | None) -> Array:
    [(ids,)] = sql.execute(_TEXTS_SINCE, [tables.corpus_id, since])
    return among(tables.index.text_ids, np.array(ids, np.int64))


def prepare_novelties(tables: Tables) -> None:
    if (latest := next(iter(additions(tables.corpus_id)), None)) and (added := added_texts(tables, latest)):
        novelties(added)


@stored("novelties", format=1)
def novelties(added: Tables) -> Novelties:
    """What occurs repeatedly in this slice, and nowhere else in its database."""
    frequency, vocabulary = added.frequency("lemma"), added.vocabulary
    before = added.whole.frequency("lemma") - frequency
    # An old spelling under another tag is mostly the tagger's mistake.
    is_new = np.bincount(vocabulary.spelling_id, before).take(vocabulary.spelling_id) == 0
    words = np.flatnonzero(is_new & (frequency >= LEAST_WORD_HITS) & np.isin(vocabulary.tag, _CONTENT_WORDS))
    texts = postings(added.version_key, "lemma").texts[words]
    return Novelties(words[np.lexsort((-frequency[words], -texts))], _new_pairs(added, before > 0))


def _new_pairs(added: Tables, is_old: Array) -> Cells:
    def keys(cells: Cells) -> Array:
        size = len(is_old)
        return (cells[:, COLUMN].astype(np.int64) * size + cells[:, BASE]) * size + cells[:, COLLOCATE]

    wanted = is_old & np.isin(added.vocabulary.tag, _CONTENT_WORDS)
    cells = np.concatenate([np.zeros((0, FIELDS), np.uint32), *added.pairs("lemma", FREQUENT)])
    is_mirror = (added.facing[cells[:, COLUMN]] == cells[:, COLUMN]) & (cells[:, BASE] > cells[:, COLLOCATE])
    cells = cells[wanted[cells[:, BASE]] & wanted[cells[:, COLLOCATE]] & ~is_mirror]
    cells = cells[keys(cells).argsort()]
    own, is_new = keys(cells), np.zeros(len(cells), bool)
    for everywhere in added.whole.pairs("lemma", FREQUENT) if len(cells) else ():
        at = positions_in(own, keys(everywhere))
        is_new[at[(at >= 0) & (everywhere[:, COFREQ] == cells[at, COFREQ])]] = True
    cells = cells[is_new]
    return cells[np.lexsort((~cells[:, COFREQ], ~cells[:, TEXTS]))]
