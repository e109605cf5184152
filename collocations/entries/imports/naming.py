"""What a reader has found gets the corpus's words and keys."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.headwords import LONGEST_HEADWORD, tag_named
from collocations.entries.imports.matching import Found, Rows, Wordings
from collocations.entries.imports.report import Report
from collocations.entries.keys import Key, written_as
from collocations.entries.naming import OTHER
from collocations.entries.quotes import find_marks
from collocations.entries.remarks import Reference, joined
from collocations.entries.translations import united
from collocations.queries.citations.rows import cite_headword
from corpora.base.arrays import Array
from corpora.base.spelling import clean
from corpora.library.corrections import Corrected, Word

_ALTERNATIVES = re.compile(r"[\w-]+(?:/[\w-]+){1,9}")
_LISTED = re.compile(r"[,;|،、，](?![^(]*\))")  # but not within brackets


class Naming:
    def __init__(self, wordings: Wordings, correct: Corrected, report: Report) -> None:
        self._wordings, self._correct, self._report = wordings, correct, report
        self._key = wordings.vocabulary.key

    def _word(self, shown: str, pos: str) -> Word:
        """A part of speech that is missing or has an unknown name is the word's commonest."""
        if not (tag := tag_named(pos)):
            tag = found.pos if (found := self._wordings.headword(shown, "")) else "X"
        return self._key(shown), tag

    def entries(self, read: Iterable[Entry]) -> list[Entry]:
        """Homographs with one part of speech become one entry, with the senses of all."""
        found: dict[Word, Entry] = {}
        for entry in read:
            if not 0 < len(entry.headword) <= LONGEST_HEADWORD:
                self._report.tell("left out", entry.headword[:40], "", "The headword is missing or too long.")
                continue
            word = self._word(entry.headword, entry.pos)
            if entry.pos and not tag_named(entry.pos):
                self._report.tell("changed", entry.headword, "", f"“{entry.pos}” is taken as {word[1]}.")
            entry.word, entry.pos = now = self._correct(word)
            entry.headword = written_as(entry.headword, word, now)
            for thing in (entry, *entry.senses, *entry.collocations):
                thing.see = [
                    Reference(each.headword, *self._word(each.headword, each.pos)) for each in thing.see
                ]
            if (first := found.setdefault(now, entry)) is not entry:
                self._report.tell("changed", entry.headword, "", "Two entries of this word become one.")
                first.senses, first.note = (
                    _joined(first.senses + entry.senses),
                    joined([first.note, entry.note]),
                )
                first.labels, first.see = first.labels + entry.labels, first.see + entry.see
                first.translations = united(first.translations, entry.translations)
        return list(found.values())

    def give_keys(self, entry: Entry) -> None:
        """A bare collocate gets its citation form as its wording."""
        rows, bare = None, list[tuple[Collocation, Array]]()
        if not all(each.key.collocate for each in entry.collocations):
            headword = self._wordings.headword(entry.word, entry.pos)
            rows = Rows(self._wordings, headword) if headword and headword.key == entry.word else None
        for sense in entry.senses:
            for group in sense.groups:
                members = []
                for each in group.collocations:
                    if each.key.collocate:
                        each.key = each.key._replace(word=entry.word, pos=entry.pos).corrected(self._correct)
                        each.wording = each.wording or f"{each.collocate} {entry.headword}"
                        members.append(each)
                    elif each.wording or each.collocate:
                        members += self._matched(entry, sense, members, each, rows, bare)
                    else:
                        self._report.tell("left out", entry.headword, "", "A collocation has no wording.")
                group.collocations = members
        if rows and bare:
            cells = np.concatenate([cell for _, cell in bare])
            for (each, _), citation in zip(bare, cite_headword(rows.headword, cells).citations, strict=True):
                each.wording = clean(citation)

    def _matched(
        self,
        entry: Entry,
        sense: Sense,
        earlier: list[Collocation],
        given: Collocation,
        rows: Rows | None,
        bare: list[tuple[Collocation, Array]],
    ) -> Iterator[Collocation]:
        typed = re.sub("[~∼⁓]", lambda _: entry.headword, given.wording or given.collocate)
        taken = {each.key for each in (*sense.collocations, *earlier)}
        for number, (wording, found) in enumerate(_readings(rows, typed)):
            each = replace(given, wording=wording, examples=[] if number else given.examples, reworded=True)
            # A sense has a pair once, so a second wording of it stays as it is typed.
            if rows and found and found.key not in taken:
                each.key, each.collocate = found.key, found.collocate
                each.heading, each.cofreq = found.heading, found.cofreq
                if found.cell is not None and not rows.names_headword(wording):
                    each.reworded = False
                    bare.append((each, found.cell))
                taken.add(found.key)
            else:
                each.key = Key(entry.word, entry.pos, "", "base", "", self._key(wording), "")
                each.collocate, each.heading, each.by_hand = wording, OTHER, True
            for quote in (quote for quote in each.examples if not quote.marks):
                own, other = find_marks(quote.text, [entry.headword, "" if each.by_hand else each.collocate])
                quote.marks = sorted(filter(None, (own, other)))
                quote.headword_mark, quote.typed = quote.marks.index(own) if own else None, True
            yield each


def _joined(senses: list[Sense]) -> list[Sense]:
    """With one rest at the end, for what is in no sense."""
    rest = Sense(None, "", [group for each in senses if not each.id for group in each.groups])
    return [each for each in senses if each.id] + [rest] * bool(rest.groups)


def _readings(rows: Rows | None, wording: str) -> list[tuple[str, Found | None]]:
    """ "Make/take a decision" is two collocations, if each is a row of its own. So is "make, take"."""
    if rows is None:
        return [(wording, None)]
    options = [*dict.fromkeys(filter(None, map(clean, _LISTED.split(wording))))]
    if options[1:] and len({*map(rows.names_headword, options)}) == 1:
        found = list(map(rows.find, options))
        if any(found):
            return list(zip(options, found, strict=True))
    if match := _ALTERNATIVES.search(wording):
        options = [wording[: match.start()] + each + wording[match.end() :] for each in match[0].split("/")]
        found = list(map(rows.find, options))
        if len({each.key for each in found if each}) == len(options):
            return list(zip(options, found, strict=True))
    return [(wording, rows.find(wording))]
