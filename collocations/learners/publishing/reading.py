"""What a reader gets for a word."""

from dataclasses import dataclass

from pydantic import Field

from collocations.entries.entry import Entry
from collocations.learners.publishing.contents import Mention, Page
from collocations.learners.publishing.editions import Edition
from corpora.base.options import Options, Text


class Search(Options):
    word: Text = Field("", description="A headword or a collocate, in any form. Slips are forgiven.")
    level: Text = Field("", description="Only what fits this level.")


@dataclass(frozen=True)
class Article:
    word: str
    entries: list[Entry]
    mentions: list[Mention]
    is_shortened: bool  # by the level


@dataclass(frozen=True)
class Found:
    article: Article | None
    is_guess: bool
    others: list[str]  # further words that may be meant


def level_number(edition: Edition, name: str) -> int:
    """A link may outlive the level that it names, and then shows everything."""
    names = [each.casefold() for each in edition.stored.levels]
    return names.index(name.casefold()) if name.casefold() in names else len(names)


def article(page: Page, level: int) -> Article:
    entries = [each.at_level(level) for each in page.entries]
    mentions = [each for each in page.mentions if each.level <= level]
    return Article(
        page.word,
        entries,
        mentions,
        _size(entries) + len(mentions) < _size(page.entries) + len(page.mentions),
    )


def _size(entries: list) -> int:
    return sum(1 + len(each.examples) for entry in entries for each in entry.collocations)


def find(edition: Edition, search: Search) -> Found:
    spelled = edition.index.spelled(search.word)
    if not (found := spelled or edition.index.guessed(search.word)):
        return Found(None, False, [])
    best = article(edition.page(found[0]), level_number(edition, search.level))
    return Found(best, not spelled, [edition.index.words[at].word for at in found[1:]])
