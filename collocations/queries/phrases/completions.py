"""What the search box offers: words, and the frequent phrases that begin with what was typed."""

from collections.abc import Iterator

import numpy as np

from collocations.databases.match_index import evenly
from collocations.databases.tables import Tables
from collocations.queries.phrases.lookup import Phrase, find_phrase, phrase_of
from collocations.queries.phrases.runs import are_tops, signs_at, usual_signs
from collocations.queries.words.headword import are_apart
from collocations.queries.words.lookup import Word, near_spellings, readings, word_completions
from corpora.base.arrays import Array, distinct_rows
from corpora.base.tags import UPOS
from corpora.base.word_classes import CONTENT, tagged
from corpora.library.postings import postings
from corpora.store.cache import derived
from corpora.store.sentences import written_stretches
from corpora.store.vocabulary import Unit

_MOST, _MOST_BESIDE_WORDS = 10, 4
_SAMPLED, _CONSIDERED, _LEAST_HITS, _FURTHER_TOKENS = 5000, 300, 3, 3
_FIXED_SHARE = 0.25  # of a stem's uses, for a preposition that follows no verb: in terms of
_ADP, _VERB = UPOS.index("ADP"), UPOS.index("VERB")
_LAST = [*map(UPOS.index, CONTENT), _ADP]
_NO_WORDS = [UPOS.index(tag) for tag in ("PUNCT", "SYM", "NUM", "X")]


def completions(tables: Tables, typed: str, unit: Unit) -> list[Word]:
    words = word_completions(tables, typed, unit, _MOST)
    phrases = _phrases(tables, typed, unit, max(_MOST - len(words), _MOST_BESIDE_WORDS))
    found = {(each.word, each.pos): each for each in (*words[: _MOST - len(phrases)], *phrases)}
    return list(found.values()) or (near_spellings(tables, typed, unit) if typed.strip() else [])


def _phrases(tables: Tables, typed: str, unit: Unit, most: int) -> list[Word]:
    found: dict[str, Word] = {}
    for phrase in _begun_by(tables, tables.vocabulary.key(typed), unit):
        if phrase and not phrase.counted_as and tables.index.tokens.upos[phrase.rows[0, -1]] in _LAST:
            found.setdefault(phrase.name, phrase.described)
        if len(found) == most:
            break
    return sorted(found.values(), key=lambda each: -each.frequency)


def _begun_by(tables: Tables, key: str, unit: Unit) -> Iterator[Phrase | None]:
    """The last word may be unfinished, also in a script without spaces."""
    if " " in key:
        yield find_phrase(tables, key, unit)
    stems = [key.rpartition(" ")[0]] if " " in key else [] if key.isascii() else [key[:-1], key[:-2]]
    for stem in filter(None, (key, *stems)):
        for text, run in _continuations(tables, stem, unit, stem == key):
            if text.startswith(key):
                signs = usual_signs(tables, np.array([run]), unit)
                yield phrase_of(tables, text, unit, tuple(signs.tolist()))


@derived
def _continuations(tables: Tables, stem: str, unit: Unit, needs_content: bool) -> list[tuple[str, range]]:
    """The stem with what often follows it, in lower case and as some tokens. The commonest first."""
    runs = _stem_runs(tables, stem, unit)
    tokens, length, least = tables.index.tokens, runs.shape[1], _LEAST_HITS if len(runs) <= _SAMPLED else 2
    runs, found = (
        runs[evenly(np.array([len(runs)]), _SAMPLED)[0]].astype(np.int64),
        list[tuple[int, int, int]](),
    )
    if needs_content:  # Whoever has typed "in" is mostly on the way to "interest".
        runs = runs[tagged(tokens.upos[runs], *CONTENT).any(axis=1)]
    ends = tokens.sentence_starts.take(tables.sentence_of(runs[:, 0]) + 1)
    for size in range(length + 1, length + _FURTHER_TOKENS + 1):
        longer = runs[runs[:, 0] + size <= ends, :1] + np.arange(size)
        longer = longer[_hang_together(tables, longer)]
        rows, counts = distinct_rows(signs_at(tables, longer, unit))
        tags = tokens.upos[longer[rows]]
        is_loose = (tags[:, -1] == _ADP) & (tags[:, 0] != _VERB) & (counts < _FIXED_SHARE * len(runs))
        often = (counts >= least) & ~is_loose
        found += zip(
            (-counts[often]).tolist(), [size] * often.sum(), longer[rows[often], 0].tolist(), strict=True
        )
    _, sizes, firsts = np.array(sorted(found)[:_CONSIDERED], np.int64).reshape(-1, 3).T
    whole, begun = (
        written_stretches(tables.index, firsts, each) for each in (sizes, np.full(len(sizes), length))
    )
    key = tables.vocabulary.key
    texts = (stem + key(text).removeprefix(key(start)) for text, start in zip(whole, begun, strict=True))
    return list(zip(texts, map(range, firsts, firsts + sizes), strict=True))


def _stem_runs(tables: Tables, stem: str, unit: Unit) -> Array:
    if " " in stem and (phrase := find_phrase(tables, stem, unit)):
        return phrase.rows[~are_apart(phrase.rows)]
    return postings(tables.version_key, unit).positions_of_any(readings(tables, stem, unit)[:1])[:, None]


def _hang_together(tables: Tables, runs: Array) -> Array:
    """Whether each is one piece of its tree, and ends in a content word or a preposition."""
    tokens = tables.index.tokens
    tags, has_tree = tokens.upos[runs], tokens.head[runs].any(axis=1)
    is_whole = (are_tops(tables, runs).sum(axis=1) == 1) | ~has_tree
    return is_whole & np.isin(tags[:, -1], _LAST) & ~np.isin(tags, _NO_WORDS).any(axis=1)
