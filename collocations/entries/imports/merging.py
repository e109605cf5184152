"""Adds a file's entries to the team's. What the team has is never changed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Model

from collocations.databases.tables import Tables
from collocations.entries import models
from collocations.entries.decisions import rows_of
from collocations.entries.entry import Collocation, Entry, Sense, entries, key_of
from collocations.entries.imports.printed import printed_keys
from collocations.entries.imports.report import Report
from collocations.entries.imports.storing import NewRows
from collocations.entries.keys import Key
from collocations.entries.labels import labels_of
from collocations.entries.naming import OTHER
from collocations.entries.remarks import Remarked, joined
from collocations.entries.style import MOST_LABELS, can_be_label
from collocations.entries.translations import Translations
from corpora.library.corrections import Corrected
from corpora.models import Corpus


def _said(thing: Remarked) -> tuple[Any, ...]:
    targets = {(each.word, each.pos) for each in thing.see}
    definition = thing.definition if isinstance(thing, Sense) else ""
    return {*thing.labels}, thing.note, targets, definition, _checked(thing)


def _checked(thing: Remarked) -> Translations:
    return {} if thing.translations_unchecked else thing.translations


def _adds_to(ours: Remarked, theirs: Remarked) -> bool:
    return any(new and new != old for old, new in zip(_said(ours), _said(theirs), strict=True))


class Merging:
    def __init__(
        self, corpus: Corpus, tables: Tables, correct: Corrected, rows: NewRows, report: Report
    ) -> None:
        self._corpus, self._tables, self._correct, self._rows, self._report = (
            corpus,
            tables,
            correct,
            rows,
            report,
        )
        self.labels = dict(labels_of(corpus).by_key)
        self._label_keys = {name: key for key, name in reversed(self.labels.items())}

    def add(self, batch: Sequence[Entry]) -> None:
        corpus, correct, words = self._corpus, self._correct, [(each.word, each.pos) for each in batch]
        ours = entries(corpus, words, correct)
        self._listed, self._drafted = (
            {correct((row.word, row.pos)) for row in rows_of(model, corpus, correct, words)}
            for model in (models.Headword, models.Draft)
        )
        stored = reversed(rows_of(models.Candidate, corpus, correct, words))
        self._stored = {key_of(row).corrected(correct): row.pk for row in stored if not row.repeat}
        self._printed = printed_keys(corpus, words, correct)
        for entry, word in zip(batch, words, strict=True):
            self._report.new_entries += word not in ours
            self._entry(entry, ours.get(word) or Entry(entry.headword, *word))
        self._rows.save()

    def _rank(self, key: Key) -> int:
        return [*self._tables.types, key.type].index(key.type)

    def _new(self, model: type[Model], **values: Any) -> int:
        self._report.changes += 1
        return self._rows.add(model, **values)

    def _entry(self, entry: Entry, ours: Entry) -> None:
        self._of = {"word": entry.word, "pos": entry.pos, "shown": entry.headword}
        if (entry.word, entry.pos) not in self._listed:
            self._new(models.Headword, **self._of)
        self._remark(entry, ours, "The entry")
        had, repeats, drafted = defaultdict(list), Counter[Key](), dict[Key, dict[str, Any]]()
        for each in (*ours.collocations, *ours.left_out):
            had[each.key].append(each)
        senses, position = [each for each in ours.senses if each.id], len(ours.collocations)
        equivalents = {"": entry.translations} if entry.translations_unchecked else {}
        for place, sense in enumerate(entry.senses, len(senses) + 1):
            members = [(group.label, each) for group in sense.groups for each in group.collocations]
            same = next((each for each in senses if sense.id and _same_sense(each, sense)), None)
            number, seen = same.id if same else None, dict[Key, int]()
            if same:
                senses.remove(same)
                self._remark(sense, same, f"The sense “{sense.label}”", sense_id=number)
            # The team may have renamed or deleted a sense, but then it has its collocations.
            elif sense.id and not (members and all(each.key in self._stored for _, each in members)):
                number = self._new(models.Sense, **self._of, label=sense.label, position=place)
                self._remark(sense, Sense(None, ""), "", sense_id=number)
            if sense.translations_unchecked:
                equivalents[str(number)] = sense.translations
            for group, each in members:
                self._report.collocations += 1
                position += 1
                if (
                    each.unchecked
                    or each.translations_unchecked
                    or any(quote.unchecked for quote in each.examples)
                ):
                    drafted.setdefault(
                        each.key, self._draft_item(each) | {"sense": number, "position": position}
                    )
                if each.unchecked:
                    continue
                if each.key in self._stored:
                    self._compare(each, had[each.key])
                    continue
                if each.key not in seen:
                    place_in_entry = {"sense_id": number, "position": position}
                    seen[each.key] = self._collocation(each, group, repeats[each.key], place_in_entry)
                    repeats[each.key] += 1
                self._examples(each, seen[each.key])
        if (entry.word, entry.pos) not in self._drafted and (drafted or equivalents):
            translated = {"translations": equivalents, "translated_from": dict.fromkeys(entry.languages)}
            self._new(models.Draft, **self._of, collocations=list(drafted.values()), **translated)
        elif drafted.keys() - had.keys():
            self._report.tell("kept", entry.headword, "", "The entry has another draft.")

    def _compare(self, each: Collocation, ours: list[Collocation]) -> None:
        self._report.already_there += 1
        if each.key not in self._printed:
            self._printed.add(each.key)
            self._new(models.Printed, candidate_id=self._stored[each.key])
        quoted = {quote.text for own in ours for quote in own.examples}
        verdict = ours[0].decision.verdict if ours else ""
        if verdict != "accept":
            message = {"reject": "It is rejected.", "disputed": "It is disputed.", "": "It is undecided."}[
                verdict
            ]
        elif all(own.wording != each.wording for own in ours):
            message = f"The team's wording is “{ours[0].wording}”."
        elif missing := [quote.text for quote in each.examples if quote.text not in quoted]:
            message = f"The team's lacks the example “{missing[0]}”."
        elif all(_adds_to(own, each) for own in ours):
            message = "It has other labels, notes, cross-references or translations."
        else:
            return
        self._report.tell("kept", self._of["shown"], each.wording, message)

    def _collocation(self, each: Collocation, group: str, repeat: int, place: dict[str, Any]) -> int:
        heading = each.heading or group or OTHER
        number = self._new(
            models.Candidate,
            **self._of | each.key._asdict() | place,
            collocate_shown=each.collocate,
            heading=heading,
            group="" if group == heading else group,
            rank=self._rank(each.key),
            default_wording=each.wording,
            wording=each.wording if each.reworded or each.by_hand else "",
            cofreq=each.cofreq,
            by_hand=each.by_hand,
            from_web=each.from_web,
            repeat=repeat,
        )
        if not repeat:
            self._new(models.Judgement, candidate_id=number, verdict="accept")
            self._new(models.Printed, candidate_id=number)
        self._remark(each, Remarked(), "", candidate_id=number)
        self._report.new_collocations += 1
        self._report.with_row += not each.by_hand
        if each.by_hand:
            self._report.tell("as typed", self._of["shown"], each.wording, "")
        return number

    def _examples(self, each: Collocation, candidate: int) -> None:
        for quote in {
            quote.text: quote for quote in each.examples if quote.text and not quote.unchecked
        }.values():
            fields = {
                name: getattr(quote, name)
                for name in ("text", "marks", "headword_mark", "source", "typed", "drafted", "translations")
            }
            self._new(
                models.Example,
                candidate_id=candidate,
                original=quote.text,
                original_marks=quote.marks,
                **fields,
            )
            self._report.new_examples += 1

    def _draft_item(self, each: Collocation) -> dict[str, Any]:
        quotes = [quote for quote in each.examples if quote.unchecked]
        return {
            "key": each.key,
            "rank": self._rank(each.key),
            "labels": list(filter(None, map(self._label_key, each.labels))),
            "examples": [[quote.text, quote.marks, quote.headword_mark, quote.source] for quote in quotes],
            "translations": each.translations if each.translations_unchecked else {},
            "example_translations": quotes[0].translations if quotes else {},
        } | {name: getattr(each, name) for name in ("heading", "collocate", "wording", "cofreq")}

    def _remark(self, thing: Remarked, ours: Remarked, name: str, **about: int | None) -> None:
        """A label for which the team's list has no room goes into the note."""
        if not any(_said(thing)):
            return
        keys = {label: self._label_key(label) for label in thing.labels}
        thing.labels = [label for label, key in keys.items() if key]
        thing.note = joined([*(label for label, key in keys.items() if not key), thing.note])
        if not any(_said(ours)):
            see = [[each.headword, each.word, each.pos] for each in thing.see]
            said = {
                "labels": list(filter(None, keys.values())),
                "note": thing.note,
                "definition": _said(thing)[3],
                "translations": _checked(thing) or None,
            }
            self._new(models.Remarks, **self._of, **about, **said, see=see)
        elif _adds_to(ours, thing):
            self._report.tell(
                "kept", self._of["shown"], "", f"{name} has other labels, notes, definitions or translations."
            )

    def _label_key(self, name: str) -> str | None:
        if name not in self._label_keys and can_be_label(name) and len(self.labels) < MOST_LABELS:
            key = name
            while key in self.labels:  # A label that once had this name holds that key.
                key += "+"
            self.labels[key], self._label_keys[name] = name, key
            self._report.new_labels.append(name)
        return self._label_keys.get(name)


def _same_sense(ours: Sense, theirs: Sense) -> bool:
    return ours.label == theirs.label and (bool(ours.label) or ours.definition == theirs.definition)
