"""Token indexes that never see the database."""

import numpy as np

from corpora.store.decode import decode
from corpora.store.indexing import Words, build_index
from corpora.store.tokens import TokenIndex, Tokens


def index_from_conllu(data: bytes, language: str, words: Words = "plain") -> TokenIndex:
    annotation, _ = decode(data, "CoNLL-U")
    starts = [sentence for sentence, name, _ in annotation.headings if name is not None]
    texts = np.searchsorted(starts, np.arange(len(annotation.sentence_lengths)), "right")
    return build_index(
        [(annotation, texts)],
        len(annotation),
        language,
        lambda _, dtype, size: np.empty(size, dtype),
        (),
        words,
    )


def tokens_from_conllu(data: bytes, language: str, words: Words = "plain") -> Tokens:
    return index_from_conllu(data, language, words).tokens
