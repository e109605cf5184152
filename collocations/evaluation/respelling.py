"""What a team has stored follows its words, when a corpus from before the spelling rules gains them.

Decisions and entries stay as they are, and are read through `Respelling` as through a correction. So two
words that become one lose nothing. The migration runs this on its own models, and each database runs it
again as it leaves its earlier tables, for what was done in between.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np
from django.apps import apps as present_apps
from django.utils import timezone

from collocations.databases.tables import tables_of
from collocations.entries.joined_words import follow_joined_words
from collocations.evaluation.gold import Gold, GoldRow
from collocations.evaluation.models import GoldList, Ranker
from collocations.models import DEFAULT_DATABASE, Build
from collocations.queries.learned.serving import Stored
from corpora.base.arrays import pick, strings_of
from corpora.base.spelling import fold, lower_case
from corpora.base.tags import UPOS
from corpora.jobs.queue import enqueue_publishing
from corpora.library.corrections import Corrected, Word
from corpora.library.versions import contents_of
from corpora.store.chunks import read_chunks
from corpora.store.lemmas import dictionary_form, tagged_by_stem, with_dictionary_forms
from corpora.store.lexicon import read_entries
from corpora.store.packing import pack, unpack
from corpora.store.word_rules import Entries, word_rules

_ALWAYS = datetime.fromtimestamp(0, UTC)


class Respeller:
    """Call it with an earlier word to get the present one."""

    def __init__(self, language: str, version_id: int | None) -> None:
        self.language, self._version_id, self._rules = language, version_id, word_rules(language)

    def __call__(self, word: Word) -> Word:
        if readings := self._readings.get(word):
            return word if word in readings else readings.most_common(1)[0][0]
        # Taken as its own form, it keeps all marks but those between alternatives.
        return fold(dictionary_form(self._rules, word[0], word[0].replace("|", "")), self.language), word[1]

    def spelling(self, written: str) -> str:
        """For a word without a tag. It keeps its capitals if it does not change."""
        key = lower_case(written, self.language)
        new = self(next(((key, tag) for tag in UPOS if (key, tag) in self._readings), (key, "")))[0]
        return written if new == key else new

    @cached_property
    def _readings(self) -> dict[Word, Counter[Word]]:
        """Where a lemma's marks cannot be read without its form and tags, the texts tell."""
        found: defaultdict[Word, Counter[Word]] = defaultdict(Counter)
        if not (self._version_id and (self._rules.morphemes or self._rules.compound_marks)):
            return {}
        contents = contents_of(self._version_id)
        for annotation, _ in read_chunks(contents.chunk_ids.tolist(), contents.text_ids):
            old, xpos, _ = read_entries(annotation.entry.values)
            new = tagged_by_stem(self.language, with_dictionary_forms(self.language, old, xpos), xpos)
            counts = np.bincount(annotation.entry.codes, minlength=len(old.lemma)).tolist()
            for (was, tag), (now, new_tag), count in zip(_lemmas(old), _lemmas(new), counts, strict=True):
                found[lower_case(was, self.language), tag][fold(now, self.language), new_tag] += count
        return dict(found)


def _lemmas(entries: Entries) -> Iterator[Word]:
    tags = (UPOS[tag] for tag in entries.upos.tolist())
    return zip(pick(entries.spellings, entries.lemma).to_pylist(), tags, strict=True)


def respell_work(apps: Any, corpus_id: int, respelled: Respeller) -> bool:
    """Tells whether a correction has changed. Doing it again changes nothing."""

    def rows(app: str, model: str) -> Any:
        return apps.get_model(app, model)._base_manager.filter(corpus_id=corpus_id)

    used: set[Word] = set()
    for model in ("Headword", "Sense", "Remarks", "Draft"):
        used.update(rows("entries", model).values_list("word", "pos"))
    fields = ("word", "pos", "type", "role", "preposition", "collocate", "collocate_pos", "chain")
    for pk, *key in rows("entries", "Candidate").values_list("pk", *fields):
        if _respell_key(key, respelled, used):
            rows("entries", "Candidate").filter(pk=pk).update(preposition=key[4], chain=key[7])
    for draft in rows("entries", "Draft").only("collocations").iterator(100):
        if sum(_respell_key(item["key"], respelled, used) for item in draft.collocations):
            draft.save(update_fields=["collocations"])

    corrections, respellings = rows("corpora", "Correction"), rows("corpora", "Respelling")
    named = {word for row in corrections for word in ((row.word, row.pos), (row.to_word, row.to_pos))}
    known = {row[:2]: row[2:] for row in respellings.values_list("word", "pos", "to_word", "to_pos")}
    taken, steps = {*used, *known.values()}, []
    for word in sorted(used - known.keys(), key=lambda word: (word not in named, word)):
        if (now := respelled(word)) != word:
            # A word that only has a new name is the same as ever. Two that become one were apart until now.
            since = timezone.now() if now in taken else _ALWAYS
            steps.append(
                dict(zip(("word", "pos", "to_word", "to_pos", "created"), (*word, *now, since), strict=True))
            )
            taken.add(now)
    respellings.bulk_create((respellings.model(corpus_id=corpus_id, **step) for step in steps), 2000)
    return _respell_corrections(corrections, respellings, respelled)


def _respell_key(key: list[Any], respelled: Respeller, used: set[Word]) -> bool:
    """Notes the words of a `Key`'s fields, and changes its prepositions, which no correction reaches."""
    used.update([(key[0], key[1]), (key[5], key[6])])
    used.update(word for pair in key[7] for word in ((pair[0], pair[1]), (pair[4], pair[5])))
    changed = False
    for fields, at in [(key, 4), *((pair, 3) for pair in key[7])]:
        was, fields[at] = fields[at], fold(fields[at], respelled.language)
        changed |= was != fields[at]
    return changed


def _respell_corrections(corrections: Any, respellings: Any, respelled: Respeller) -> bool:
    """One that the rules have made needless goes. What was stored under its words still meets."""
    rows, kept, changed = list(corrections.order_by("pk")), dict[Word, Word](), False
    for row in rows:
        was = (row.word, row.pos), (row.to_word, row.to_pos)
        wrong, right = map(respelled, was)
        changed |= was != (wrong, right)
        if wrong == right or wrong in kept or (changed and Corrected(kept.items())(right) == wrong):
            # Of rival corrections for what is now one word, the first holds. The other keeps its work.
            if wrong != right:
                respellings.filter(word=was[0][0], pos=was[0][1]).update(to_word=right[0], to_pos=right[1])
            row.pk = None
            continue
        kept[wrong] = right
        row.word, row.pos, row.to_word, row.to_pos = *wrong, *right
        row.spelling = row.spelling if fold(row.spelling, respelled.language) == right[0] else right[0]
    if changed:
        corrections.all().delete()
        corrections.bulk_create(row for row in rows if row.pk)
    return changed


def follow_build(build: Build) -> None:
    """Once for each database, as tables under the present rules take over."""
    if build.version.words == "earlier" or not _follows_earlier(build):
        return
    corpus, respelled = build.corpus, Respeller(build.version.language, build.version_id)
    if respell_work(present_apps, corpus.pk, respelled):
        enqueue_publishing(corpus.pk, after_intake=False)
    for ranker in Ranker.objects.filter(database__build=build).exclude(model=None):
        stored = unpack(Stored, ranker.model or b"")
        spellings = strings_of(map(respelled.spelling, stored.terms.spellings.to_pylist()))
        ranker.model = pack(replace(stored, terms=replace(stored.terms, spellings=spellings)))
        ranker.save(update_fields=["model"])
    if corpus.databases.filter(name=DEFAULT_DATABASE, build=build).exists():
        follow_joined_words(corpus, tables_of(build.key))
        for listed in GoldList.objects.filter(corpus=corpus):
            gold = Gold.unpacked(listed.rows)
            listed.rows = replace(gold, rows=_gold_rows(gold.rows, respelled)).packed()
            listed.save(update_fields=["rows"])


def _follows_earlier(build: Build) -> bool:
    others = Build.objects.filter(database_id=build.database_id, pk__lt=build.pk)
    return others.order_by("pk").values_list("version__words", flat=True).last() == "earlier"


def _gold_rows(rows: Iterable[GoldRow], respelled: Respeller) -> list[GoldRow]:
    return [
        row._replace(headword=respelled.spelling(row.headword), collocate=respelled.spelling(row.collocate))
        for row in rows
    ]
