"""A word's own patterns, such as "interest in + -ing", as candidates.

Their key has the type `pattern`, and in place of a collocate the pattern's name, without a tag.
"""

from typing import Any

from collocations.entries.keys import Key
from collocations.queries.patterns import PatternOptions, word_patterns
from collocations.queries.sources import Source
from corpora.base.errors import UserError
from corpora.base.spelling import fold
from corpora.library.corrections import Word
from corpora.store.vocabulary import Unit

PATTERN, PATTERNS = "pattern", "patterns"
_RANK = 999  # after any type


def pattern_key(headword: Word, pattern: str) -> Key:
    return Key(*headword, PATTERN, "base", "", pattern, "")


def is_pattern(key: Key) -> bool:
    return key.type == PATTERN and not key.collocate_pos


def find_pattern(source: Source, key: Key, unit: Unit) -> tuple[Key, dict[str, Any]]:
    """Its whole key, and what a candidate keeps of the corpus."""
    language = source.tables.vocabulary.language
    found = word_patterns(source, PatternOptions(word=key.word, pos=key.pos, unit=unit))
    pattern = next((each for each in found.patterns if fold(each.pattern, language) == key.collocate), None)
    if pattern is None:
        raise UserError(f"“{found.word}” never has the pattern “{key.collocate}” in this corpus.")
    names_word = f" {found.word} " in f" {pattern.label} "
    wording = pattern.label if names_word else f"{found.word} ({pattern.label})"
    return pattern_key((fold(found.word, language), found.pos), key.collocate), {
        "shown": found.word,
        "collocate_shown": "",
        "heading": PATTERNS,
        "rank": _RANK,
        "default_wording": wording,
        "cofreq": pattern.hits,
    }
