"""Lexonomy sends one token for each word, but a corpus may have "self-esteem" or "im" as several."""

import re

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.words.lookup import several_tokens, spelled
from corpora.store.vocabulary import UNITS

# For definitions, it writes each word as it stands, brackets, stars and quotation marks included.
_DEFINED = re.compile(r'\[lc="(\S+?)"\|lemma_lc="\1"\]')
_SEARCHED = re.compile(r'\[(?:word|lemma)="((?:[^"\\\s]|\\\W)+)"\]')


def in_tokens(tables: Tables, query: str) -> str:
    """The query in the corpus's own tokens."""

    def parts(word: str) -> list[str]:
        hyphenated = [tables.index.tokens.lexicon.hyphenated(unit)[1] for unit in UNITS]
        if len(np.setdiff1d(spelled(tables.vocabulary, word), hyphenated)):
            return []
        return tables.vocabulary.keys(several_tokens(tables, word))

    def searched(token: re.Match[str]) -> str:
        return _tokens(parts(re.sub(r"\\(.)", r"\1", token[1]))) or token[0]

    if _DEFINED.search(query):
        return _DEFINED.sub(lambda token: _tokens(parts(token[1]) or [token[1]]), query)
    # A query that somebody has written may repeat or label a token, and stays as it is.
    return query if _SEARCHED.sub("", query).strip() else _SEARCHED.sub(searched, query)


def _tokens(words: list[str]) -> str:
    escaped = (re.sub(r'["\\]', r"\\\g<0>", word) for word in words)
    return "".join(f'[lc=="{word}"|lemma=="{word}"]' for word in escaped)
