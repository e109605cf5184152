"""Work that was done on a part of a word goes to the whole, once a database has joined words."""

from collections import defaultdict
from functools import lru_cache, partial

import numpy as np

from collocations.counting.blocks import partners
from collocations.counting.columns import TableColumn
from collocations.counting.pairs import COFREQ
from collocations.databases.tables import Tables
from collocations.entries.models import Candidate, Headword, Sense
from collocations.entries.naming import grouping
from corpora.base.tags import UPOS
from corpora.library.corrections import Word
from corpora.models import Corpus


def follow_joined_words(corpus: Corpus, tables: Tables) -> None:
    """A collocation moves if its pair is gone, and the database has it with one of the words joined."""
    lexicon = tables.index.tokens.lexicon
    wholes: defaultdict[Word, list[int]] = defaultdict(list)
    for part, whole in np.unique(lexicon.lemma[lexicon.joined[:2]], axis=1).T.tolist():
        wholes[_word(tables, part)].append(whole)
    hyphenated = set(lexicon.hyphenated("lemma")[1].tolist())
    cells_of = lru_cache(16)(partial(tables.cells, unit="lemma"))

    for row in Candidate.objects.filter(corpus=corpus, chain=[]).order_by("word").iterator():
        words = (row.word, row.pos), (row.collocate, row.collocate_pos)
        if wholes.keys().isdisjoint(words) or min(own := [_id(tables, word) for word in words]) < 0:
            continue
        # A hyphenated word is meant only if the wording shows it.
        heads, others = (
            [
                plain,
                *(
                    each
                    for each in wholes.get(word, [])
                    if each not in hyphenated or _is_in(tables, each, row)
                ),
            ]
            for plain, word in zip(own, words, strict=True)
        )
        name, found = (row.type, row.role, row.preposition or None), []
        for head in heads:
            cells = cells_of(head)[np.isin(partners(cells_of(head)), others)]
            for cell, other, column in zip(
                cells, partners(cells).tolist(), tables.columns_of(cells), strict=True
            ):
                # "term + interest" was a pair of nouns, and "long-term" is an adjective.
                if column.name == name or (column.name[1:] == name[1:] and {head, other} & hyphenated):
                    found.append(([head, other] == own, int(cell[COFREQ]), head, other, column.number))
        if found and not max(found)[0]:
            *_, head, other, number = max(found)
            _move(tables, row, head, other, tables.columns[number])

    verbs = {word: ids for word, ids in wholes.items() if word[1] == "VERB" and ids[0] not in hyphenated}
    for listed in Headword.objects.filter(corpus=corpus, pos="VERB"):
        frequency, word = tables.frequency("lemma"), (listed.word, listed.pos)
        if (
            word in verbs
            and frequency[whole := max(verbs[word], key=frequency.item)] > frequency[_id(tables, word)]
        ):
            _list_too(listed, _named(tables, whole))


def _is_in(tables: Tables, word: int, row: Candidate) -> bool:
    return _word(tables, word)[0] in row.default_wording.lower()


def _move(tables: Tables, row: Candidate, head: int, other: int, column: TableColumn) -> None:
    """A new headword is listed as the old one is, and gets the sense in which the collocation stood."""
    named = _named(tables, head)
    if (row.word, row.pos) != _word(tables, head):
        for listed in Headword.objects.filter(corpus_id=row.corpus_id, word=row.word, pos=row.pos):
            _list_too(listed, named)
        if sense := row.sense:
            same = {"corpus_id": row.corpus_id, "label": sense.label, "position": sense.position}
            row.sense = Sense.with_removed.get_or_create(**named, **same, removed=sense.removed)[0]
        row.word, row.pos, row.shown = named.values()
    row.collocate, row.collocate_pos, row.collocate_shown = _named(tables, other).values()
    group = grouping(tables, column.type, column.role, column.preposition)
    row.type, row.heading, row.rank = column.type.key, group["heading"], group["rank"]
    row.save()


def _list_too(listed: Headword, named: dict[str, str]) -> None:
    same = {"shown": named["shown"], "status": listed.status, "assignee_id": listed.assignee_id}
    Headword.objects.get_or_create(
        corpus_id=listed.corpus_id, word=named["word"], pos=named["pos"], defaults=same
    )


def _named(tables: Tables, word: int) -> dict[str, str]:
    spelling, tag = _word(tables, word)
    return {"word": spelling, "pos": tag, "shown": tables.vocabulary.shown(np.array([word]), "lemma")[0]}


def _word(tables: Tables, word: int) -> Word:
    return tables.vocabulary.keys(np.array([word]))[0], UPOS[tables.vocabulary.tag[word]]


def _id(tables: Tables, word: Word) -> int:
    vocabulary = tables.vocabulary
    return next((each for each in vocabulary.find(word[0]) if UPOS[vocabulary.tag[each]] == word[1]), -1)
