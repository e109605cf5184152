"""Words with similar collocates, and what they share."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from collocations.counting.columns import PairRole
from collocations.databases.tables import Tables
from collocations.queries.options import Rows, SourceOptions, Tag
from collocations.queries.phrases.lookup import look_up
from collocations.queries.sources import Source
from collocations.queries.thesaurus.meanings import meanings_of
from collocations.queries.thesaurus.profiles import Profiles, profile_of, word_profiles
from collocations.queries.words.lookup import describe
from collocations.scoring.ranking import ranks_in_groups
from corpora.base.arrays import Array
from corpora.base.options import Text
from corpora.base.sheets import Sheet


class ThesaurusOptions(SourceOptions):
    word: Text = Field(description="A lemma, or one of its forms.")
    pos: Tag = ""
    top: Rows = Field(default=25, title="show", description="How many words.")
    shared: Annotated[int, Field(ge=0, le=50)] = Field(
        default=8, title="shared collocates", description="Shared collocates per word."
    )


@dataclass(slots=True)
class SharedCollocate:
    word: str
    pos: str
    type: str
    role: PairRole  # of the two similar words
    preposition: str | None
    label: str  # with ~ for the similar words


@dataclass(slots=True)
class SimilarWord:
    word: str
    pos: str
    frequency: int
    similarity: float
    shared_count: int
    shared: list[SharedCollocate]  # those that add most to the similarity

    def by_column(self) -> list[list[SharedCollocate]]:
        columns: dict[tuple[str, str, str | None], list[SharedCollocate]] = {}
        for each in self.shared:
            columns.setdefault((each.type, each.role, each.preposition), []).append(each)
        return list(columns.values())


@dataclass(slots=True)
class SimilarWords:
    word: str
    pos: str
    frequency: int
    items: list[SimilarWord]

    def sheet(self) -> Sheet:
        header = ["word", "pos", "frequency", "similarity", "shared_count", "shared"]
        rows = (
            [
                *(item.word, item.pos, item.frequency, item.similarity, item.shared_count),
                "; ".join(f"{each.word} ({each.label})" for each in item.shared),
            ]
            for item in self.items
        )
        return Sheet(f"{self.word} thesaurus", header, rows)


def similar_words(source: Source, options: ThesaurusOptions) -> SimilarWords:
    """Lemmas with the same tag, the most similar first."""
    tables = source.tables
    head = look_up(tables, options.word, options.pos, "lemma")
    lemma, tag = head.head, tables.vocabulary.tag
    profiles, (contexts, weights) = word_profiles(tables), profile_of(head)
    similarity = weights @ profiles.by_context[contexts] * profiles.discount
    rows = np.flatnonzero((similarity > 0) & (tag[profiles.words] == tag[lemma]) & (profiles.words != lemma))
    if meanings := meanings_of(tables):
        similarity[rows] *= meanings.agreement(np.array([lemma]), profiles.words[rows])[0]
    if len(rows) > options.top:
        rows = rows[similarity[rows] >= np.partition(similarity[rows], -options.top)[-options.top]]
    rows = rows[np.argsort(-similarity[rows], kind="stable")[: options.top]]

    words = describe(tables, profiles.words[rows], "lemma")
    owner, common = _common_contexts(profiles, rows, contexts, weights)
    counts = np.bincount(owner, minlength=len(rows)).tolist()
    items = [
        SimilarWord(each.word, each.pos, each.frequency, score, count, [])
        for each, score, count in zip(words, similarity[rows].tolist(), counts, strict=True)
    ]
    best = ranks_in_groups(owner) < options.shared
    distinct, numbers = np.unique(common[best], return_inverse=True)
    shared = _describe_contexts(tables, profiles.contexts[distinct])
    for position, number in zip(owner[best].tolist(), numbers.tolist(), strict=True):
        items[position].shared.append(shared[number])
    return SimilarWords(head.word, head.pos, head.frequency, items)


def _common_contexts(profiles: Profiles, rows: Array, contexts: Array, weights: Array) -> tuple[Array, Array]:
    """Positions in `rows`, each with the contexts that it has too, the weightiest first."""
    others, own = profiles.by_word[rows], np.zeros(len(profiles.contexts), np.float32)
    own[contexts] = weights
    product = others.data * own[others.indices]
    common = np.flatnonzero(product)
    owner = np.searchsorted(others.indptr, common, "right") - 1
    order = np.argsort(owner - product[common].astype(np.float64), kind="stable")  # Products are below 1.
    return owner[order], others.indices[common[order]]


def _describe_contexts(tables: Tables, keys: Array) -> list[SharedCollocate]:
    vocabulary, words = tables.vocabulary, keys >> 32
    columns = (tables.columns[int(number)] for number in keys & 0xFFFFFFFF)
    named = zip(vocabulary.shown(words, "lemma"), vocabulary.tags(words), columns, strict=True)
    return [SharedCollocate(word, pos, *column.name, column.heading()) for word, pos, column in named]
