"""Turns a phrase, as people write it, into a query over the corpus's tokens."""

import math
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from collocations.evidence.cql import MOST_ALTERNATIVES, Either, Item, Query, Test, followed_by
from collocations.tables import Tables
from corpora.store.arrays import spans
from corpora.store.vocabulary import Unit

_LONGEST_PIECE = 60


def phrase_query(tables: Tables, phrase: str, unit: Unit) -> Query:
    """With the unit lemma, each word also stands for the forms of the lemma that it spells."""
    attributes = ("lc", "lemma") if unit == "lemma" else ("lc",)

    def item(word: str) -> Item:
        return Item(Either(tuple(Test(name, each) for name in attributes for each in _spellings(word))))

    query: Query = ((),)
    for piece in phrase.split():
        ways = _tokenisations(tables, tables.vocabulary.key(piece))[: MOST_ALTERNATIVES // len(query)]
        query = followed_by(query, tuple(tuple(map(item, way)) for way in ways))
    return query


def _spellings(word: str) -> list[str]:
    """Keyboards and typesetters disagree on the apostrophe."""
    return list(dict.fromkeys([word, word.replace("'", "’"), word.replace("’", "'")]))


def _tokenisations(tables: Tables, piece: str) -> list[tuple[str, ...]]:
    """French du is de and le, and a tokenizer may have cut a word at its hyphen or apostrophe."""
    ways = [way for each in _spellings(piece) if (way := _multiword_tokens(tables).get(each))]
    if not piece.isalnum() and len(piece) <= _LONGEST_PIECE and (cut := _likeliest_cut(tables, piece)):
        ways.append(cut)
    if not ways or any(map(tables.vocabulary.find, _spellings(piece))):
        ways.append((piece,))
    return list(dict.fromkeys(ways))


@lru_cache(8)
def _multiword_tokens(tables: Tables) -> dict[str, tuple[str, ...]]:
    multiword, tokens, vocabulary = tables.index.multiword, tables.index.tokens, tables.vocabulary
    surfaces = multiword.written.values.to_pylist()
    example = np.full(len(surfaces), -1)
    example[multiword.written.codes] = np.arange(len(multiword.start))
    used = np.flatnonzero(example >= 0)
    starts, lengths = multiword.start[example[used]].astype(np.int64), multiword.length[example[used]]
    words = iter(vocabulary.keys(tokens.lexicon.form[tokens.entry[spans(starts, lengths)]]))
    return {
        vocabulary.key(surfaces[code]): tuple(islice(words, length))
        for code, length in zip(used.tolist(), lengths.tolist(), strict=True)
    }


def _likeliest_cut(tables: Tables, piece: str) -> tuple[str, ...]:
    """Into two or more known forms, at or next to punctuation. Empty if there is no way."""
    signs = [at for at, letter in enumerate(piece) if not letter.isalnum()]
    cuts = {len(piece), *signs, *(at + 1 for at in signs), *(at - 1 for at in signs if piece[at] in "'’")}
    frequency, total = tables.vocabulary.frequency[1], len(tables.index.tokens) + 1

    @cache
    def best(start: int) -> tuple[float, tuple[str, ...]]:
        ways = [(0.0 if start == len(piece) else math.inf, tuple[str, ...]())]
        for end in (cut for cut in cuts if cut > start and cut - start < len(piece)):
            form = piece[start:end]
            count = sum(frequency[word] for each in _spellings(form) for word in tables.vocabulary.find(each))
            if count:
                cost, rest = best(end)
                ways.append((cost + math.log(total / count), (form, *rest)))
        return min(ways)

    return best(0)[1]
