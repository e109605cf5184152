"""Work that was done on a part of a word goes to the whole, once a database has joined words."""

from collections import defaultdict

import numpy as np
from django.apps import apps

from collocations.counting.blocks import partners
from collocations.counting.pairs import COFREQ
from collocations.databases.tables import Tables
from collocations.entries.models import Candidate, Draft, OfHeadword
from corpora.base.tags import UPOS
from corpora.library.corrections import Word
from corpora.models import Corpus


def follow_joined_words(corpus: Corpus, tables: Tables) -> None:
    """A headword moves if it never stands alone, as agir to s'agir. A collocate moves if its pair is gone."""
    lexicon, vocabulary, frequency = tables.index.tokens.lexicon, tables.vocabulary, tables.frequency("lemma")
    wholes: defaultdict[Word, set[int]] = defaultdict(set)
    for part, whole in np.unique(lexicon.lemma[lexicon.joined[:2]], axis=1).T:
        wholes[_word(tables, part)].add(int(whole))
    hyphenated = set(lexicon.hyphenated("lemma")[1].tolist())

    tables_of_work = [model for model in apps.get_models() if issubclass(model, OfHeadword)]
    work = [model._base_manager.filter(corpus=corpus) for model in tables_of_work]
    worked_on = {word for rows in work for word in rows.values_list("word", "pos").distinct()}
    for word in worked_on & wholes.keys():
        whole = max(wholes[word], key=lambda each: frequency[each])
        now, (shown,) = _word(tables, whole), vocabulary.shown(np.array([whole]), "lemma")
        if not (whole in hyphenated or frequency[_id(tables, word)] or now in worked_on):
            for draft in Draft.objects.filter(corpus=corpus, word=word[0], pos=word[1]):
                for item in draft.collocations:
                    item["key"][:2] = now
                draft.save(update_fields=["collocations"])
            for rows in work:
                rows.filter(word=word[0], pos=word[1]).update(word=now[0], pos=now[1], shown=shown)

    for row in Candidate.objects.filter(corpus=corpus, chain=[]).iterator():
        partner, headword = (row.collocate, row.collocate_pos), _id(tables, (row.word, row.pos))
        if partner not in wholes or headword < 0:
            continue
        cells, plain = tables.cells(headword, "lemma"), _id(tables, partner)
        cells = cells[np.isin(partners(cells), [plain, *wholes[partner]])]
        cells = cells[np.argsort(cells[:, COFREQ], kind="stable")[::-1]]
        name, fitting = (row.type, row.role, row.preposition or None), []
        for other, column in zip(partners(cells).tolist(), tables.columns_of(cells), strict=True):
            # "term + interest" may be a noun's pair, and "long-term + interest" is an adjective's.
            worded = column.name[1:] == name[1:] and _word(tables, other)[0] in row.default_wording.lower()
            if worded if other in hyphenated else column.name == name:
                fitting.append((other, column))
        if fitting and all(other != plain for other, _ in fitting):
            other, column = fitting[0]
            (row.collocate, row.collocate_pos), row.type = _word(tables, other), column.type.key
            row.collocate_shown = vocabulary.shown(np.array([other]), "lemma")[0]
            row.heading = column.type.heading(row.role, "~", column.preposition)
            row.rank = list(tables.types).index(row.type)
            row.save()


def _word(tables: Tables, word: int) -> Word:
    return tables.vocabulary.keys(np.array([word]))[0], UPOS[tables.vocabulary.tag[word]]


def _id(tables: Tables, word: Word) -> int:
    vocabulary = tables.vocabulary
    return next((each for each in vocabulary.find(word[0]) if UPOS[vocabulary.tag[each]] == word[1]), -1)
