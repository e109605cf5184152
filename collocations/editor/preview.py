"""What some rules would find, before anything is built."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from collocations.editor.examples import PairExample, awkwardness, pair_examples
from collocations.editor.sampling import Part, sample, sample_matcher
from collocations.grammar import Grammar, Matcher
from corpora.base.arrays import Array
from corpora.store.tokens import TokenIndex, Tokens

MOST_TOKENS = 4_000_000
TOP_PAIRS, EXAMPLES = 12, 6


@dataclass(frozen=True)
class TopPair:
    base: str
    collocate: str
    preposition: str | None
    cofreq: int  # in the sample


@dataclass(frozen=True)
class Preview:
    matches: int  # in the sample
    estimate: int  # for all tokens; exact unless `sampled`
    sampled: bool
    sample_tokens: int
    tokens: int
    pairs: list[TopPair]
    examples: list[PairExample]


# A tally has one column per pair of lemmas, and these rows. The last two are the positions of one match.
_WORDS, _SPLIT, _COFREQ, _BASE, _COLLOCATE = range(5)


def preview(index: TokenIndex, rules: Grammar, ranges: tuple[Array, Array] | None = None) -> Preview:
    """`rules` has one type. `ranges` are the first sentences of the texts to count, and their ends."""
    tokens = index.tokens
    matcher = sample_matcher(rules, tokens)
    seen = sample(tokens, partial(_tally_part, matcher), MOST_TOKENS, ranges)
    tally = _merged(seen.results)
    matches = int(tally[_COFREQ].sum())
    top = tally[:, np.argsort(-tally[_COFREQ], kind="stable")[:TOP_PAIRS]]
    shown = partial(tokens.lexicon.vocabulary.shown, unit="lemma")
    words = shown(top[_WORDS] >> 32), shown(top[_WORDS] & 0xFFFFFFFF)
    splits = (matcher.split_name(each) if rules.types[0].split else None for each in top[_SPLIT].tolist())
    pairs = list(map(TopPair, *words, splits, top[_COFREQ].tolist()))
    examples = pair_examples(index, *_varied(tokens, top, tally)[[_BASE, _COLLOCATE]])
    sampled = seen.tokens < seen.of_tokens
    return Preview(matches, seen.estimate(matches), sampled, seen.tokens, seen.of_tokens, pairs, examples)


def _tally_part(matcher: Matcher, part: Part) -> Array:
    lemmas, tallies = part.tokens.lexicon.lemma, []
    for found in matcher.match(part.tokens):
        base, collocate = (
            lemmas[part.tokens.entry[at]].astype(np.int64) for at in (found.base, found.collocate)
        )
        split = np.zeros_like(base) if found.split is None else found.split
        rows = [base << 32 | collocate, split, np.ones_like(base), found.base, found.collocate]
        tallies.append(_merged([np.stack(rows)]))
    tally = _merged(tallies) if len(tallies) != 1 else tallies[0]
    tally[_BASE:] = part.positions[tally[_BASE:]]
    return tally


def _merged(tallies: list[Array]) -> Array:
    tally = np.concatenate([np.zeros((5, 0), np.int64), *tallies], axis=1)
    order = np.lexsort(tally[[_SPLIT, _WORDS]]) if tally[_SPLIT].any() else tally[_WORDS].argsort()
    starts = np.flatnonzero(
        np.diff(tally[_WORDS][order], prepend=-1) | np.diff(tally[_SPLIT][order], prepend=0)
    )
    merged = tally.take(order[starts], axis=1)
    merged[_COFREQ] = np.add.reduceat(tally[_COFREQ][order], starts)
    return merged


def _varied(tokens: Tokens, top: Array, tally: Array) -> Array:
    """Half from the top pairs, and half from all others, since that is where a rule's mistakes show."""
    some = tally[:, :: max(tally.shape[1] // (4 * EXAMPLES), 1)]
    top, some = (
        pairs[:, np.argsort(awkwardness(tokens, pairs[_BASE], pairs[_COLLOCATE]), kind="stable")]
        for pairs in (top, some)
    )
    both = np.concatenate([top[:, : EXAMPLES // 2], some], axis=1)
    firsts = np.unique(tokens.sentence_of(both[_BASE]), return_index=True)[1]
    return both[:, np.sort(firsts)[:EXAMPLES]]
