"""Starting a look for a word, and its parsed sentences as a small corpus that only lives in memory."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from collocations.databases.tables import Tables
from collocations.grammar import Grammar, preset
from collocations.models import Database
from collocations.queries.sources import Source
from corpora.base import limits
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.spelling import shortened
from corpora.harvest.harvests import other_scheme
from corpora.harvest.looks import latest_look, look
from corpora.harvest.models import Harvest, Page
from corpora.models import Version
from corpora.store.cache import derived
from corpora.store.chunks import Piece, decode_pieces
from corpora.store.indexing import Words, build_index
from corpora.store.tokens import TokenIndex


class NotLooked(UserError):
    page_status = 200  # The page offers to look.


@dataclass(frozen=True)
class Sample:
    index: TokenIndex  # Its `text_ids` are places in `pages`.
    pages: list[dict[str, str]]  # their metadata
    grammar: Grammar
    key: tuple[int, ...]  # the pages' ids
    corpus_words: Array  # each word's id in the corpus, or -1


def start_look(source: Source, word: str, *, again: bool = False) -> Harvest:
    vocabulary = source.tables.vocabulary
    forms = [vocabulary.keys(vocabulary.forms_of(vocabulary.find(part))) for part in word.split()]
    return look(source.corpus, word, [each[: limits.LOOK_FORMS] for each in forms], again=again)


def look_for(source: Source, word: str) -> Harvest:
    if (found := latest_look(source.corpus, word)) is None:
        raise NotLooked(f"Nobody has looked for “{shortened(word)}” on the web lately.")
    return found


def sample_of(source: Source, harvest: Harvest) -> Sample | None:
    """None until a sentence has arrived."""
    pages = harvest.pages.filter(state__in=[Page.State.KEPT, Page.State.ADDED]).exclude(sentences="")
    key = tuple(pages.order_by("pk").values_list("pk", flat=True))
    return _sample(source.tables, key, source=source) if key else None


@derived
def _sample(tables: Tables, key: tuple[int, ...], *, source: Source) -> Sample | None:
    rows = Page.objects.filter(pk__in=key).order_by("pk").values_list("metadata", "sentences")
    # A sentence that several pages have counts for the first.
    owners: dict[str, int] = {}
    for number, (_, conllu) in enumerate(rows):
        for sentence in filter(None, conllu.split("\n\n")):
            owners.setdefault(sentence, number)
    if not owners:
        return None
    annotation, _, _ = decode_pieces([Piece(0, "".join(f"{each}\n\n" for each in owners).encode())])
    versions = Version.objects.filter(key=tables.version_key)
    words, corrections = versions.values_list("words", "corrections").first() or ("plain", ())
    index = build_index(
        [(annotation, np.array([*owners.values()]))],
        len(annotation),
        tables.vocabulary.language,
        lambda _, dtype, size: np.empty(size, dtype),
        [row[:4] for row in corrections],  # In a combination, each also names its part.
        cast(Words, words),
        tables.index.reflexives,
    )
    corpus_words = index.tokens.lexicon.vocabulary.numbers_in(tables.vocabulary)
    return Sample(index, [metadata for metadata, _ in rows], _grammar(source), key, corpus_words)


def _grammar(source: Source) -> Grammar:
    """The database's own rules cannot match where the parser has other labels than the corpus."""
    if not (scheme := other_scheme(source.corpus)):
        return source.tables.grammar
    names = Database.objects.filter(corpus=source.corpus, name=source.database).values_list(
        "preset", flat=True
    )
    return preset(names.first() or "default", scheme, source.corpus.language)
