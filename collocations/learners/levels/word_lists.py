"""Reads and keeps a corpus's word list with levels."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO
from unicodedata import normalize

from django.db import transaction

from collocations.learners.levels.models import LevelList
from corpora.base.collation import sort_key
from corpora.base.errors import UserError
from corpora.base.facts import facts_in
from corpora.base.general_words import general_frequencies
from corpora.base.spelling import clean, fold, shortened
from corpora.base.tags import UPOS
from corpora.library.revisions import take_turn
from corpora.models import Corpus

MOST_BYTES, MOST_WORDS, MOST_LEVELS = 20 << 20, 200_000, 30
_LONGEST_WORD, _LONGEST_LEVEL = 100, 30
_NAMES = facts_in(__package__, "names.toml")
_CEFR = re.compile(r"(?i)(pre[- ]?)?([abc])\s?([12])(\+|\.\d)?")


@dataclass
class WordList:
    levels: list[str]  # the easiest first
    words: list[tuple[str, str, int]]  # as in `LevelList`
    skipped: list[str] = field(default_factory=list)  # each a line and the reason

    @property
    def summary(self) -> str:
        told = f"{len(self.words):,} words at the levels {', '.join(self.levels)}."
        return told + (f" Rows skipped: {len(self.skipped):,}. {self.skipped[0]}." if self.skipped else "")


def read_word_list(name: str, file: IO[bytes], language: str) -> WordList:
    from corpora.readers import read_table

    if file.seek(0, 2) > MOST_BYTES:
        raise UserError(
            f"A list of levels may have {MOST_BYTES >> 20} MB. Check that this is the right file."
        )
    file.seek(0)
    expected = [*_NAMES["columns"]["level"], *_NAMES["columns"]["word"][:3]]
    table = read_table(name, file, expected=expected, language=language, is_data=_CEFR.fullmatch)
    if len(table.rows) > MOST_WORDS:
        raise UserError(f"A list of levels may have {MOST_WORDS:,} rows. Leave out its hardest words.")
    word_at, level_at, tag_at = _columns(name, table.header, table.rows)
    found: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    written: dict[str, str] = {}
    skipped = []
    for line, row in zip(table.lines, table.rows, strict=True):
        if row == table.header:  # It is repeated on each page.
            continue
        level = _standard(normalize("NFKC", row[level_at]))
        # "color/colour", "bank (money)"
        spellings = [" ".join(each.split()) for each in re.sub(r"\(.*?\)", "", row[word_at][:500]).split("/")]
        spellings = [fold(each, language) for each in spellings if 0 < len(each) <= _LONGEST_WORD]
        if not spellings or not any(map(str.isalnum, level)) or len(level) > _LONGEST_LEVEL:
            skipped.append(f"Line {line} has no {'level' if spellings else 'word'}")
            continue
        tag = "" if tag_at is None else _tag(normalize("NFKC", row[tag_at]))
        found[written.setdefault(level.casefold(), level)].update((each, tag) for each in spellings)
    if not found:
        raise UserError(f"{name} has no usable row. Give each row a word and a level.")
    # A slip among CEFR levels must not become a level of its own.
    if 10 * sum(len(found[each]) for each in found if _CEFR.fullmatch(each)) > 9 * sum(
        map(len, found.values())
    ):
        for odd in [each for each in found if not _CEFR.fullmatch(each)]:
            skipped += [f"“{word}” has the level “{odd}”" for word, _ in sorted(found.pop(odd))]
    if len(found) > MOST_LEVELS:
        raise UserError(
            f"The column “{shortened(table.header[level_at])}” of {name} has {len(found):,} values. "
            f"A list may have {MOST_LEVELS} levels. Name the right column “level”."
        )
    levels = _in_order(found, language)
    words = [(*word, at) for at, level in enumerate(levels) for word in sorted(found[level])]
    return WordList(levels, words, skipped)


def _columns(name: str, header: list[str], rows: list[list[str]]) -> tuple[int, int, int | None]:
    """Those of words, levels and tags. CEFR levels are known by their looks too."""
    names = [" ".join(re.findall(r"[^\W_]+", cell.casefold())) for cell in header]

    def named(kind: str) -> int | None:
        return next((names.index(each) for each in _NAMES["columns"][kind] if each in names), None)

    def mostly(at: int, holds: Callable[[str], object]) -> bool:
        return 2 * sum(bool(holds(row[at])) for row in rows[:200]) > len(rows[:200])

    word, level, tag = named("word"), named("level"), named("tag")
    if level is None:
        level = next((at for at in range(len(header)) if mostly(at, _CEFR.fullmatch)), None)
    others = [at for at in range(len(header)) if at not in (word, level, tag)]
    if tag is None:
        tag = next((at for at in others if mostly(at, _tag)), None)
    if word is None:
        word = next((at for at in others if at != tag and not mostly(at, str.isdecimal)), None)
    if word is None or level is None:
        raise UserError(
            f"{name} has no column of {'levels' if level is None else 'words'}. Its first row has: "
            f"{', '.join(header)[:200]}. Name the columns word and level."
        )
    return word, level, tag


def _standard(level: str) -> str:
    if cefr := _CEFR.fullmatch(level):
        return "Pre-" * bool(cefr[1]) + f"{cefr[2].upper()}{cefr[3]}{cefr[4] or ''}"
    return re.sub(r"^(\d+)[.,]0+$", r"\1", level)


def _tag(name: str) -> str:
    """Empty for one that is not known: such a row holds for any tag."""
    if name.upper() in UPOS:
        return name.upper()
    return next((tag for tag, names in _NAMES["tags"].items() if name.casefold().rstrip(".") in names), "")


def _in_order(words: dict[str, set[tuple[str, str]]], language: str) -> list[str]:
    """Other levels go by how common their words are, since N5 is the easiest and HSK 5 is not."""
    if all(map(_CEFR.fullmatch, words)):
        return sorted(words, key=lambda name: (name.removeprefix("Pre-"), not name.startswith("Pre-")))
    general = general_frequencies(language)

    def rarity(level: str) -> float:
        return -statistics.fmean(math.log(general.get(word, 1e-8)) for word, _ in words[level])

    numbers = {level: re.findall(r"\d+", level) for level in words}
    if not all(numbers.values()):
        return sorted(words, key=rarity)
    levels = sorted(words, key=lambda level: ([*map(int, numbers[level])], sort_key(language)(level)))
    return levels[::-1] if rarity(levels[0]) > rarity(levels[-1]) else levels


@transaction.atomic
def save_word_list(corpus: Corpus, name: str, file: IO[bytes]) -> WordList:
    """It takes the place of the one before."""
    name = clean(name)[-200:] or "levels"
    read = read_word_list(name, file, corpus.language)
    remove_word_list(corpus)
    LevelList.objects.create(corpus=corpus, name=name, levels=read.levels, words=read.words)
    return read


@transaction.atomic
def remove_word_list(corpus: Corpus) -> None:
    take_turn(corpus)
    LevelList.objects.filter(corpus=corpus).delete()


def word_list_of(corpus: Corpus) -> LevelList | None:
    return LevelList.objects.filter(corpus=corpus).first()
