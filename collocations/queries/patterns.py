"""A word's own patterns, such as "decision to + infinitive". No database's grammar affects them."""

from dataclasses import dataclass

import numpy as np

from collocations.databases.match_index import words_at
from collocations.queries.options import Slicing, Tag
from collocations.queries.pattern_index import pattern_index
from collocations.queries.phrases.lookup import look_up
from collocations.queries.sources import Source
from collocations.queries.words.headword import Headword, Uses
from collocations.scoring.contingency import Table
from collocations.scoring.measures import MEASURES
from corpora.base.arrays import Array, distinct
from corpora.base.errors import UserError
from corpora.base.options import Text
from corpora.base.sheets import Sheet
from corpora.store.vocabulary import Unit

SIGNIFICANT = 10.83  # log-likelihood, for p < 0.001
_MARKED_RATIO, _LEAST_SHARE = 1.5, 0.002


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
    matches, word, shown = pattern_index(tables.version_key), headword.head, headword.word
    counts = everywhere = matches.of_word(word, unit)
    tag = tables.vocabulary.tag[word]
    if headword.uses != tables.vocabulary.frequency[int(unit == "form"), word]:
        counts = matches.count(_heads(headword))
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
    matches = pattern_index(headword.tables.version_key)
    if key not in matches.keys:
        examples = ", ".join(matches.keys[:5]) or "none"
        raise UserError(f"No word has the pattern “{key}”. The commonest patterns here are: {examples}.")
    heads, number = _heads(headword), matches.keys.index(key)
    origin, pattern, offset = matches.links.of(heads)
    rows = np.flatnonzero(pattern == number)
    position = heads.take(origin.take(rows))
    return headword.fitted(matches.labels[number]), position, position + offset.take(rows)


def _heads(headword: Headword) -> Array:
    """The tokens of its head word among its uses, ascending."""
    tokens = headword.occurrences.reshape(-1).astype(np.int64)
    if isinstance(headword, Uses):
        return distinct(tokens[words_at(headword.tables, tokens, headword.unit) == headword.head])
    return tokens
