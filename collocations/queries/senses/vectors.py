"""Vectors for the meaning of each use: the encoder's, and the corpus's own."""

from typing import TYPE_CHECKING

import numpy as np

from collocations.databases.match_index import evenly
from collocations.queries.senses.contexts import NEARNESS, STEPS, Contexts
from collocations.queries.words.headword import Headword
from corpora.base.arrays import Array, offsets
from corpora.base.word_classes import CONTENT, tagged
from corpora.library.postings import postings
from corpora.store.sentences import written

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from corpora.parsers.encoder import Encoder

_MOST_WORDS, _USES_PER_WORD, _TOPICS = 4000, 60, 100
_ANY_PLACES = 300
_MOST_LETTERS = 400  # on each side of a word


def unit_rows(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + np.float32(1e-9))


def likeness(vectors: Array) -> Array:
    """For each two, leaving aside what all have in common."""
    centred = unit_rows(vectors - vectors.mean(axis=0))
    return centred @ centred.T


def encoded(encoder: "Encoder", headword: Headword, heads: Array) -> tuple[Array, Array]:
    """Those of the word itself, and those of its surroundings."""
    tables, marked = headword.tables, []
    for sentence, head in zip(written(tables.index, tables.sentence_of(heads)), heads.tolist(), strict=True):
        ((start, end),) = sentence.marks([head])
        first = max(start - _MOST_LETTERS, 0)
        marked.append((sentence.text[first : end + _MOST_LETTERS], start - first, end - first))
    word, surroundings = map(unit_rows, encoder.encode(marked).swapaxes(0, 1))
    # A plural is seldom a sense, but may hint at one. So half of each form's own part is taken out.
    tokens = tables.index.tokens
    form = np.unique(tokens.lexicon.form[tokens.entry[heads]], return_inverse=True)[1]
    has_form = np.eye(form.max() + 1, dtype=np.float32)[form]
    own = has_form.T @ (word - word.mean(axis=0)) / (has_form.sum(axis=0)[:, None] + 3)
    return word - own[form] / 2, surroundings


def topics(headword: Headword, heads: Array) -> Array:
    """A word is the company that it keeps in the corpus, and a use is the sum of the words round it.

    It stands in contrast to any other place in the corpus. The cost does not grow with the corpus.
    """
    tables = headword.tables
    anywhere = evenly(np.array([len(tables.index.tokens)]), _ANY_PLACES)[0]
    nearby = _bags(Contexts.of(headword, np.append(heads, anywhere)))
    present = nearby.sum(axis=0)
    present[headword.head if headword.unit == "lemma" else []] = 0
    words = np.argsort(-present, kind="stable")[: min(np.count_nonzero(present), _MOST_WORDS)]
    rarity = np.log1p(len(tables.index.tokens) / (tables.vocabulary.frequency[0][words] + 10))
    vectors = unit_rows(
        nearby[:, words] @ (_word_vectors(headword, words) * rarity[:, None].astype(np.float32))
    )
    return unit_rows(vectors[: len(heads)] - vectors[len(heads) :].mean(axis=0))


def _word_vectors(headword: Headword, words: Array) -> Array:
    """The main axes of their positive mutual information with the words nearby."""
    from scipy.sparse import csr_array

    index = postings(headword.tables.version_key, "lemma")
    rank, word = evenly(index.frequency(words).astype(np.int64), _USES_PER_WORD)
    places = index.nth(words, word, rank).astype(np.int64)
    bags = _bags(Contexts.of(headword, places))
    bounds = bags.indptr[offsets(np.bincount(word, minlength=len(words)))]
    company = csr_array((bags.data, bags.indices, bounds), (len(words), bags.shape[1]))
    company.sum_duplicates()
    rows, columns = company.sum(axis=1), company.sum(axis=0) ** 0.75
    expected = rows.repeat(np.diff(company.indptr)) * columns[company.indices] / columns.sum()
    company.data = np.log(company.data / expected).clip(0)
    company = company[:, np.flatnonzero(columns > 1)]
    if not company.count_nonzero():
        return np.zeros((len(words), 1), np.float32)
    # A randomised singular value decomposition. Importing scikit-learn's would take longer than this does.
    axes = np.random.default_rng(0).standard_normal((company.shape[1], _TOPICS), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(company @ axes)[0]
        axes = company.T @ basis
    strength, turn = np.linalg.eigh(axes.T @ axes)
    vectors = unit_rows(basis @ turn * strength.clip(0) ** 0.25)
    return vectors - vectors.mean(axis=0)


def _bags(contexts: Contexts) -> "csr_array":
    """For each use, the lemmas of the content words round it."""
    from scipy.sparse import csr_array

    lexicon = contexts.tokens.lexicon
    counts = contexts.inside & (STEPS != 0) & tagged(contexts.tokens.upos[contexts.positions], *CONTENT)
    entries = np.broadcast_to(NEARNESS, counts.shape)[counts], lexicon.lemma[contexts.entries[counts]]
    return csr_array((*entries, offsets(counts.sum(axis=1))), (len(counts), len(lexicon.vocabulary)))


def shared_words(headword: Headword, heads: Array) -> Array:
    """For each two uses, how alike their collocates and other words are. Rarer ones count for more."""
    features = Contexts.of(headword, heads).features()
    having = np.bincount(features.indices)[features.indices]
    features.data *= np.log(len(heads) / having) * (having > 1)
    alike = (features @ features.T).toarray()
    length = np.sqrt(alike.diagonal() + np.float32(1e-9))
    return alike / length / length[:, None]
