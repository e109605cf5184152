"""A set of exercises for some words. The same options give the same set, as long as the corpus stays."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, tee
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from collocations.learners.exercises.items import KINDS, Item, Kind
from collocations.learners.exercises.kinds import Maker
from collocations.learners.exercises.material import Material
from collocations.learners.levels.levels import levels_of
from collocations.learners.levels.lists import headwords_up_to
from collocations.learners.ration import Ration
from collocations.queries.examples.preferences import preferences_of
from collocations.queries.options import SourceOptions, Tag
from collocations.queries.phrases.lookup import look_up
from collocations.queries.sources import Source
from collocations.queries.words.headword import Headword
from collocations.queries.words.lookup import UnknownWord
from corpora.base.errors import UserError
from corpora.base.options import Count, Text
from corpora.base.spelling import clean

MOST_WORDS = 50
_COMMON_NOUNS, _NOUNS_TRIED, _ENOUGH = 300, 25, 8


def listed_words(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (each.strip() for each in re.split("[,;،、，\r\n\t]", text)))))


def _few_words(text: str) -> str:
    if len(words := listed_words(text)) > MOST_WORDS:
        raise ValueError(f"should be at most {MOST_WORDS}. Make several sets")
    return ", ".join(map(clean, words))


Words = Annotated[str, Field(max_length=5000), AfterValidator(_few_words)]
Kinds = Literal[Kind, "mixed"]


class SetOptions(SourceOptions):
    pos: Tag = Field(default="", description="A UPOS tag. The default is each word's commonest.")
    kind: Kinds = Field(default="choice", description=f"{', '.join(KINDS)} or mixed.")
    level: Text = Field(default="", description="Only collocations and sentences that fit this level.")
    per_word: int = Field(default=3, ge=1, le=10, title="per word", description="The most items for a word.")
    entries: bool = Field(default=False, description="Only the collocations that the team has accepted.")
    seed: Count = Field(default=0, description="Another number gives another set.")
    replace: list[Text] = Field(default=[], max_length=500, description="The `id` of an item to replace.")


class ExerciseOptions(SetOptions):
    words: Words = Field(description="Words or phrases, with commas between them.")


@dataclass
class Exercises:
    items: list[Item] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # words that the corpus lacks
    without: list[str] = field(default_factory=list)  # and those that have no fair exercise
    cut: str | None = None  # why some are left out

    Json = list[Item]

    def as_json(self) -> list[dict[str, Any]]:
        return [item.as_json() for item in self.items]

    @property
    def notes(self) -> list[str]:
        causes = {"Not in the corpus": self.unknown, "Too little evidence for a fair exercise": self.without}
        notes = [f"{cause}: {', '.join(words)}." for cause, words in causes.items() if words]
        return notes + [f"{self.cut}, so some exercises are left out."] * bool(self.cut)


def exercises(source: Source, options: ExerciseOptions) -> Exercises:
    return exercises_for(source, listed_words(options.words), options)


def exercises_for(
    source: Source, words: Sequence[str], options: SetOptions, enough: int | None = None
) -> Exercises:
    """Once there are `enough` items, the other words are left aside."""
    if options.entries and not source.is_for_team:
        raise UserError("Only the team can make exercises from its entries. Make them from the corpus.")
    levels, made = levels_of(source), Exercises()
    level, preferences = levels.named(options.level), preferences_of(source.corpus)
    material, found, unknown = Material(levels, level, preferences, entries=options.entries), {}, None
    for word in words:
        try:
            headword = look_up(source.tables, word, options.pos, "lemma")
            found[headword.key, headword.pos] = headword
        except UnknownWord as error:
            unknown = unknown or error
            made.unknown.append(word)
    if unknown and not found:
        raise unknown
    seen: set[str] = set()
    for headword in (headwords := list(found.values())):
        if enough and len(made.items) >= enough:
            break
        own = _chosen(material, headword, [each for each in headwords if each is not headword], options)
        made.items += [item for item in own if item.id not in seen]
        made.without += [] if own else [headword.word]
        seen.update(item.id for item in own)
    ration = Ration(source)
    admitted = [item for item in made.items if ration.admits(each.text_id for each in item.examples)]
    if len(admitted) < len(made.items):
        made.items, made.cut = admitted, ration.note
    return made


def any_exercises(source: Source, options: SetOptions) -> Exercises:
    """For a learner who has chosen only a level."""
    levels = levels_of(source)
    nouns = headwords_up_to(levels, source.tables, levels.named(options.level), "NOUN")[:_COMMON_NOUNS]
    words = source.tables.vocabulary.shown(nouns, "lemma")
    random.Random(options.seed).shuffle(words)
    return exercises_for(source, words[:_NOUNS_TRIED], options.but(pos="NOUN"), _ENOUGH)


def _chosen(
    material: Material, headword: Headword, others: list[Headword], options: SetOptions
) -> list[Item]:
    """A replacement takes its item's place, and changes no other. It is of the same kind, if it can be."""
    kinds = list(KINDS) if options.kind == "mixed" else [options.kind]
    random.Random(f"{options.seed} {headword.key}").shuffle(kinds)
    offers = {kind: Maker(material, headword, others, f"{options.seed} {kind}").items(kind) for kind in kinds}
    items: list[Item] = []

    def fresh(kind: Kind, unwanted: Sequence[str] = ()) -> list[Item]:
        # A copy leaves what is passed over for a later call.
        offers[kind], ahead = tee(offers[kind])
        fitting = (new for new in ahead if new.id not in unwanted and not any(map(new.repeats, items)))
        return list(islice(fitting, 1))

    for kind in kinds * options.per_word:
        if len(items) < options.per_word:
            items += fresh(kind)
    items.sort(key=lambda item: item.kind != "guess")  # The others name the word.
    for number, unwanted in enumerate(options.replace, 1):
        for at in [at for at, item in enumerate(items) if item.id == unwanted]:
            others_of = (fresh(kind, options.replace[:number]) for kind in (items.pop(at).kind, *kinds))
            items[at:at] = next(filter(None, others_of), [])
    return items
