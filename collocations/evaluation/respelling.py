"""What a team has stored follows its words, when a corpus from before the spelling rules gains them,
or a corpus gets another language.

Work under a word that only gets a new name is renamed. Where words become one, the others' work is read
through a `Respelling`, as through a correction, so nothing is lost.
The migration runs this on its own models. Each database runs it
again as it leaves its earlier tables, for what was done in between.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain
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

# Marks a mere renaming, which is needed only while earlier tables show the old name.
_ALWAYS = datetime.fromtimestamp(0, UTC)
_KEY = ("word", "pos", "type", "role", "preposition", "collocate", "collocate_pos", "chain")


class Respeller:
    """Call it with an earlier word to get the present one."""

    def __init__(self, language: str, version_id: int | None) -> None:
        self.language, self._version_id, self._rules = language, version_id, word_rules(language)

    def __call__(self, word: Word) -> Word:
        if readings := self._readings.get(word):
            return word if word in readings else readings.most_common(1)[0][0]
        if word[1] == "VERB" and not self._rules.particle_labels:
            word = word[0].partition(" ")[0], word[1]  # It was joined with something that is no particle.
        # Taken as its own form, it keeps all marks but those between alternatives.
        return fold(dictionary_form(self._rules, word[0], word[0].replace("|", "")), self.language), word[1]

    def shown(self, written: str, spelling: str) -> str:
        """How a word with this present spelling is written: with the capitals and vowels that it had."""
        cited = dictionary_form(self._rules, written, spelling)
        return cited if fold(cited, self.language) == spelling else spelling

    def spelling(self, written: str) -> str:
        """For a word without a tag. It keeps its capitals if it does not change."""
        key = lower_case(written, self.language)
        new = self(next(((key, tag) for tag in UPOS if (key, tag) in self._readings), (key, "")))[0]
        return written if new == key else new

    @cached_property
    def _readings(self) -> dict[Word, Counter[Word]]:
        """Where a lemma's marks cannot be read without its form and tags, the texts tell."""
        found: defaultdict[Word, Counter[Word]] = defaultdict(Counter)
        rules = self._rules
        if not (self._version_id and (rules.morphemes or rules.compound_marks or rules.homonym_number)):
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

    def rows(model: str, app: str = "entries") -> Any:
        return apps.get_model(app, model)._base_manager.filter(corpus_id=corpus_id)

    of_headwords = [rows(model) for model in ("Headword", "Sense", "Remarks", "Draft", "Candidate")]
    drafts, candidates = of_headwords[-2:]
    used = {word for each in of_headwords for word in each.values_list("word", "pos").distinct()}
    drafted = (item["key"] for draft in drafts.iterator(100) for item in draft.collocations)
    for key in chain(map(list, candidates.values_list(*_KEY)), drafted):
        used.update((fields[at], fields[at + 1]) for fields, at in _words_in(key))

    corrections, respellings = rows("Correction", "corpora"), rows("Respelling", "corpora")
    corrected = {word for row in corrections for word in ((row.word, row.pos), (row.to_word, row.to_pos))}
    merged, renamed = set(respellings.values_list("word", "pos")), dict[Word, Word]()
    taken, steps = set(used), []
    for word in sorted(used - merged, key=lambda word: (word not in corrected, word)):
        if (now := respelled(word)) != word:
            if now not in taken:
                renamed[word] = now
            since = timezone.now() if now in taken else _ALWAYS
            named = dict(zip(("word", "pos", "to_word", "to_pos"), word + now, strict=True))
            steps.append(respellings.model(corpus_id=corpus_id, created=since, **named))
            taken.add(now)
    respellings.bulk_create(steps, 2000)
    _rename(of_headwords, renamed, respelled)
    return _respell_corrections(corrections, respellings, respelled)


def _words_in(key: list[Any]) -> list[tuple[list[Any], int]]:
    """Where a `Key`'s fields have a word, followed by its tag."""
    return [(key, 0), (key, 5), *((pair, at) for pair in key[7] for at in (0, 4))]


def _rename(of_headwords: list[Any], renamed: dict[Word, Word], respelled: Respeller) -> None:
    def changed(key: list[Any]) -> bool:
        before = repr(key)
        for fields, at in _words_in(key):
            fields[at : at + 2] = renamed.get((fields[at], fields[at + 1]), fields[at : at + 2])
        for fields, at in [(key, 4), *((pair, 3) for pair in key[7])]:
            fields[at] = fold(fields[at], respelled.language)  # a preposition
        return repr(key) != before

    *others, drafts, candidates = of_headwords
    for row in candidates.iterator():
        if changed(key := [getattr(row, name) for name in _KEY]):
            shown = respelled.shown(row.shown, key[0]) if key[0] != row.word else row.shown
            other = (
                respelled.shown(row.collocate_shown, key[5])
                if key[5] != row.collocate
                else row.collocate_shown
            )
            wording = row.default_wording.replace(row.shown, shown).replace(row.collocate_shown, other)
            named = dict(zip(_KEY, key, strict=True), default_wording=wording)
            candidates.filter(pk=row.pk).update(shown=shown, collocate_shown=other, **named)
    for draft in drafts.iterator(100):
        if items := [item for item in draft.collocations if changed(item["key"])]:
            for item in items:
                for was, now in ((draft.shown, item["key"][0]), (item["collocate"], item["key"][5])):
                    item["wording"] = item["wording"].replace(was, respelled.shown(was, now))
                item["collocate"] = respelled.shown(item["collocate"], item["key"][5])
            draft.save(update_fields=["collocations"])
    for rows in (*others, drafts):
        for pk, word, pos, shown in rows.values_list("pk", "word", "pos", "shown"):
            if now := renamed.get((word, pos)):
                rows.filter(pk=pk).update(word=now[0], pos=now[1], shown=respelled.shown(shown, now[0]))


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
        row.spelling = respelled.shown(row.spelling, right[0])
    if changed:
        corrections.all().delete()
        corrections.bulk_create(row for row in rows if row.pk)
    return changed


def follow_build(build: Build) -> None:
    """Once for each database, as tables under the present rules take over."""
    if build.version.words == "earlier" or not _follows_other_rules(build):
        return
    corpus, respelled = build.corpus, Respeller(build.version.language, build.version_id)
    if respell_work(present_apps, corpus.pk, respelled):
        enqueue_publishing(corpus.pk, after_intake=False)
    if not corpus.databases.filter(build__version__words="earlier").exists():
        corpus.respellings.filter(created=_ALWAYS).delete()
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


def _follows_other_rules(build: Build) -> bool:
    others = Build.objects.filter(database_id=build.database_id or 0, pk__lt=build.pk)
    last = others.order_by("pk").values_list("version__words", "version__language").last()
    return last is not None and (last[0] == "earlier" or last[1] != build.version.language)


def _gold_rows(rows: Iterable[GoldRow], respelled: Respeller) -> list[GoldRow]:
    return [
        row._replace(headword=respelled.spelling(row.headword), collocate=respelled.spelling(row.collocate))
        for row in rows
    ]
