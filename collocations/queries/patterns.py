"""A word's own patterns, such as "decision to + infinitive". No database's grammar affects them."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np

from collocations.counting import selection
from collocations.databases.tables import Tables
from collocations.grammar import Matcher
from collocations.grammar.catalogue import pattern_grammar
from collocations.queries.options import Slicing, Tag
from collocations.queries.phrases.lookup import look_up
from collocations.queries.sources import Source
from collocations.queries.words.headword import Headword
from collocations.scoring.contingency import Table
from collocations.scoring.measures import MEASURES
from corpora.base.arrays import Array, run_starts
from corpora.base.errors import UserError
from corpora.base.options import Text
from corpora.base.parallel import in_threads
from corpora.base.sheets import Sheet
from corpora.base.tags import UPOS
from corpora.library.versions import token_index
from corpora.models import Version
from corpora.store.cache import stored
from corpora.store.cache_folders import allocate
from corpora.store.vocabulary import Unit

# Patterns that are also kept as a bit for each token, since they may be a pair's habit.
FEATURES = ("plural", "passive", "negated", "reflexive")
_UNMARKED = ("plural", "passive")  # by any other word
SIGNIFICANT = 10.83  # log-likelihood, for p < 0.001
_MARKED_RATIO, _LEAST_SHARE = 1.5, 0.002
_ROWS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class PatternMatches:
    """One row for each token and pattern. Patterns are numbered from the commonest."""

    position: Array
    offset: Array  # to the word that marks the pattern, or 0
    pattern: Array
    keys: list[str]  # per pattern: its type, and after a colon its split word
    labels: list[str]
    by_tag: Array  # per tag and pattern, the number of matches
    tag_sizes: Array  # per tag, the number of tokens
    features: Array  # per token


@dataclass(frozen=True)
class PatternPostings:
    keys: Array  # sorted: (word × patterns + pattern) × rows + row
    patterns: int


class PatternOptions(Slicing):
    unit: Unit = "lemma"
    word: Text
    pos: Tag = ""


@dataclass(frozen=True, slots=True)
class Pattern:
    pattern: str  # names it for the concordance
    label: str
    hits: int
    share: float  # of the word's occurrences
    usual_share: float  # among the other words with its tag
    log_likelihood: float
    marked: bool  # whether the word has it significantly and clearly more often than they do


@dataclass(frozen=True)
class WordPatterns:
    word: str
    pos: str
    frequency: int
    patterns: list[Pattern]  # the commonest first

    def strongest(self, most: int) -> list[Pattern]:
        """Of the marked ones, still the commonest first."""
        marked = [each for each in self.patterns if each.marked and each.share >= _LEAST_SHARE]
        best = sorted(marked, key=lambda each: -each.log_likelihood)[:most]
        return sorted(best, key=lambda each: -each.hits)

    def sheet(self) -> Sheet:
        header = ["pattern", "hits", "share", "share for other words", "log-likelihood"]
        rows = ((p.label, p.hits, p.share, p.usual_share, p.log_likelihood) for p in self.patterns)
        return Sheet(f"{self.word} patterns", header, rows)


def word_patterns(source: Source, options: PatternOptions) -> WordPatterns:
    return patterns_of(look_up(source.tables, options.word, options.pos, options.unit))


def patterns_of(headword: Headword) -> WordPatterns:
    tables, unit = headword.tables, headword.unit
    matches, word, shown = pattern_matches(tables.version_key), headword.head, headword.word
    keys, bounds = _word_keys(tables, word, unit)
    everywhere, tag = np.diff(bounds), tables.vocabulary.tag[word]
    counts = everywhere
    if headword.uses != tables.vocabulary.frequency[int(unit == "form"), word]:
        counted = headword.stands_at(matches.position.take(_rows(matches, keys[bounds[0] : bounds[-1]])))
        counts = np.bincount(np.arange(len(counts)).repeat(counts), counted, len(counts)).astype(np.int64)
    found = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    counts, frequency = counts[found], headword.uses
    others = matches.by_tag[tag, found] - everywhere[found]
    other_tokens = int(matches.tag_sizes[tag] - tables.vocabulary.frequency[int(unit == "form"), word])
    table = Table.of(counts, frequency, counts + others, frequency + other_tokens)
    score = MEASURES["log-likelihood"].formula(table)
    share = counts / frequency
    usual = others / max(other_tokens, 1)
    patterns = map(
        Pattern,
        [matches.keys[number] for number in found.tolist()],
        [headword.fitted(matches.labels[number]).replace("~", shown, 1) for number in found.tolist()],
        *(each.tolist() for each in (counts, share, usual, score)),
        ((score >= SIGNIFICANT) & (share >= _MARKED_RATIO * usual) & (counts > 1)).tolist(),
    )
    return WordPatterns(shown, headword.pos, frequency, list(patterns))


def pattern_tokens(headword: Headword, key: str) -> tuple[str, Array, Array]:
    """The pattern's label, and where the word and its marker stand, ascending."""
    tables, word, unit = headword.tables, headword.head, headword.unit
    matches = pattern_matches(tables.version_key)
    if key not in matches.keys:
        examples = ", ".join(matches.keys[:5]) or "none"
        raise UserError(f"No word has the pattern “{key}”. The commonest patterns here are: {examples}.")
    (keys, bounds), number = _word_keys(tables, word, unit), matches.keys.index(key)
    rows = _rows(matches, keys[slice(*bounds[number : number + 2])] if number + 1 < len(bounds) else keys[:0])
    rows = rows[headword.stands_at(matches.position.take(rows))]
    position = matches.position.take(rows).astype(np.int64)
    return headword.fitted(matches.labels[number]), position, position + matches.offset.take(rows)


def _word_keys(tables: Tables, word: int, unit: Unit) -> tuple[Array, Array]:
    """All keys, and where each of the word's patterns begins among them."""
    index, bits = pattern_postings(tables.version_key, unit), _row_bits(pattern_matches(tables.version_key))
    firsts = (word * index.patterns + np.arange(index.patterns + 1)).astype(np.uint64) << bits
    return index.keys, index.keys.searchsorted(firsts)


def _row_bits(matches: PatternMatches) -> np.uint64:
    return np.uint64(len(matches.position).bit_length())


def _rows(matches: PatternMatches, keys: Array) -> Array:
    return (keys & ((np.uint64(1) << _row_bits(matches)) - np.uint64(1))).view(np.int64)


@stored("patterns", format=2)
def pattern_matches(version_key: UUID) -> PatternMatches:
    whole = token_index(version_key).tokens
    scheme, language = Version.objects.values_list("corpus__scheme", "corpus__language").get(key=version_key)
    grammar = pattern_grammar(scheme, language)
    matcher = Matcher(grammar, whole.lexicon)
    features = allocate("features", np.uint8, len(whole))
    types = len(grammar.types)

    def match_block(sentences: tuple[int, int]) -> list[tuple[Array, Array, Array]]:
        parts, start = [], whole.sentence_starts[sentences[0]]
        for found in matcher.match(whole.sentences(*sentences)):
            split = np.zeros(len(found), np.int64) if found.split is None else found.split.astype(np.int64)
            # A token counts once for a pattern, however many words mark it.
            pairs = found.base << 32 | split
            order = pairs.argsort(kind="stable")
            rows = order.take(run_starts(pairs.take(order)))
            position, offset = found.base.take(rows) + start, (found.collocate - found.base).take(rows)
            offset *= (abs(offset) < 128) & (found.type.key not in _UNMARKED)
            code = split.take(rows) * types + grammar.types.index(found.type)
            parts.append((position.astype(np.uint32), offset.astype(np.int8), code.astype(np.uint32)))
            if found.type.key in FEATURES:
                features[position] |= 1 << FEATURES.index(found.type.key)
        return parts

    parts = [part for some in in_threads(match_block, selection.block_ranges(whole)) for part in some]
    counts = np.zeros(max((int(code.max()) + 1 for _, _, code in parts), default=0), np.int64)
    for _, _, code in parts:
        counts += np.bincount(code, minlength=len(counts))
    named = []
    for used in np.flatnonzero(counts).tolist():
        kind = grammar.types[used % types]
        split = matcher.split_name(used // types) if kind.split else ""
        key = f"{kind.key}:{split}" if kind.split else kind.key
        named.append((-counts[used], key, kind.heading("base", "~", split), used))
    named.sort()
    number = np.zeros(len(counts), np.uint16 if len(named) < 1 << 16 else np.uint32)
    number[[used for *_, used in named]] = np.arange(len(named))

    size, at = int(counts.sum()), 0
    tags = np.bincount(whole.lexicon.upos, token_index(version_key).entry_counts, len(UPOS)).astype(np.int64)
    matches = PatternMatches(
        allocate("position", np.uint32, size),
        allocate("offset", np.int8, size),
        allocate("pattern", number.dtype, size),
        [key for _, key, _, _ in named],
        [label for _, _, label, _ in named],
        np.zeros((len(UPOS), len(named)), np.int64),
        tags,
        features,
    )
    for position, offset, code in parts:
        rows, at = slice(at, at + len(code)), at + len(code)
        matches.position[rows] = position
        matches.offset[rows] = offset
        matches.pattern[rows] = number.take(code)
        cells = whole.upos.take(position).astype(np.int64) * len(named) + matches.pattern[rows]
        np.add.at(matches.by_tag.reshape(-1), cells, 1)
    return matches


@stored("patterns", format=1)
def pattern_postings(version_key: UUID, unit: Unit) -> PatternPostings:
    matches, tokens = pattern_matches(version_key), token_index(version_key).tokens
    bits, words = _row_bits(matches), tokens.lexicon.words(unit)
    # Past some billions of tokens, a key has no room for the rarest patterns.
    patterns = min(len(matches.keys), (1 << 64 - int(bits)) // (len(tokens.lexicon.vocabulary) + 1))
    keys = allocate("keys", np.uint64, len(matches.position))
    for first in range(0, len(keys), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        pattern = matches.pattern[rows]
        word = words.take(tokens.entry.take(matches.position[rows])).astype(np.uint64)
        code = word * np.uint64(patterns) + pattern
        numbers = np.arange(first, first + len(code), dtype=np.uint64)
        keys[rows] = np.where(pattern < patterns, code << bits | numbers, ~np.uint64(0))
    keys.sort()
    return PatternPostings(keys, patterns)
