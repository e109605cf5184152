"""A headword's one list of senses: the team's if it has any, and otherwise those that were proposed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from collocations.counting.blocks import Cells, partners, sides
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.naming import labels
from collocations.queries.senses.proposing import propose
from collocations.queries.senses.signals import team_division_wanted
from collocations.queries.senses.sorting import Collocate, Sense, senses_at, sort_uses
from collocations.queries.senses.storing import Proposed, State, ask_for_senses, proposal_of
from collocations.queries.sources import Source
from collocations.queries.words.headword import Headword, Uses
from corpora.base import limits
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.library.access import role_of
from corpora.library.revisions import Parts
from corpora.models import Job, Role


def revised_parts(sense_labels: Sequence[str]) -> Parts:
    """An edit names senses by number, so it depends on the whole list."""
    return {f"sense {number}": label for number, label in enumerate(sense_labels, 1)}


@dataclass(frozen=True)
class Division:
    """Users count senses from 1. Arrays hold indexes, from 0."""

    headword: Headword  # with all its uses
    senses: tuple[Sense, ...]  # none until it is ready
    state: State = "ready"
    message: str = ""
    team_labels: tuple[str, ...] = ()
    ids: tuple[int, ...] = ()  # of the entry's senses
    part: Headword | None = None  # the headword in a slice, if only those uses are shown

    @property
    def shown(self) -> Headword:
        return self.part or self.headword

    def at(self, positions: Array) -> Array:
        """The senses of the uses at these tokens."""
        return senses_at(self.headword, self.senses, positions)

    @cached_property
    def _sorted(self) -> Array:
        return self.at(self.part.occurrences[:, 0]) if self.part else sort_uses(self.headword, self.senses)

    @cached_property
    def labels(self) -> list[str]:
        return list(self.team_labels) or labels(self.headword, self.senses)

    @cached_property
    def frequencies(self) -> list[int]:
        return np.bincount(self._sorted[self._sorted >= 0], minlength=len(self.senses)).tolist()

    @property
    def shares(self) -> list[float]:
        return [each / self.shown.uses for each in self.frequencies]

    @property
    def can_sort(self) -> bool:
        """Senses that were added by hand have to be shown what belongs to them."""
        return sum(each != Sense() for each in self.senses) > 1 or any(each.seeds for each in self.senses)

    def index(self, number: int) -> int:
        word = self.headword.word
        if self.state != "ready":
            raise UserError(f"The senses of “{word}” are not ready yet. Open its sketch by sense.")
        if not 1 <= number <= len(self.senses):
            raise UserError(f"“{word}” has no sense {number}. Its senses may have been merged.")
        return number - 1

    def narrowed(self, number: int) -> Uses:
        index = self.index(number)
        if not self.frequencies[index]:
            raise UserError(f"Sense {number} has no uses here.")
        return self.shown.narrowed(self.shown.occurrences[self._sorted == index])

    def likeliest(self, cells: Cells) -> Array:
        hits, cell = self.shown.hits(cells)
        counts = np.zeros((len(cells), len(self.senses) + 1), np.int64)
        np.add.at(counts, (cell, self.at(hits[np.arange(len(hits)), sides(cells)[cell]])), 1)
        return counts[:, :-1].argmax(axis=1)

    def fixed_in(self, collocate: Collocate) -> int:
        """The number of the first sense in which the team has put it, or 0."""
        return next((at for at, each in enumerate(self.senses, 1) if collocate in each.collocates), 0)

    def rows_of(self, collocates: Sequence[Collocate]) -> tuple[Cells, list[Collocate]]:
        """Those that are rows of the headword's sketch, and their cells."""
        tables, cells, wanted = self.headword.tables, self.headword.cells(), set(collocates)
        words = [word for each in wanted for word in tables.vocabulary.find(each.word)]
        cells = cells[np.isin(partners(cells), words)]
        keys, tags = tables.vocabulary.keys(partners(cells)), tables.vocabulary.tags(partners(cells))
        found = [
            Collocate(key, tag, column.type.key, column.role, column.preposition or "")
            for key, tag, column in zip(keys, tags, tables.columns_of(cells), strict=True)
        ]
        rows = [row for row, each in enumerate(found) if each in wanted]
        return cells[rows], [found[row] for row in rows]


def team_division(headword: Headword) -> Division | None:
    answers: list[tuple[object, object]] = [*team_division_wanted.send(Division, headword=headword)]
    return next((answer for _, answer in answers if isinstance(answer, Division)), None)


def division_of(headword: Headword, *, at_once: bool = False) -> Division:
    """As it stands. `at_once` is for commands, which have no worker to ask, and store nothing."""
    tables, part = headword.tables.whole, None
    if tables is not headword.tables:
        headword, part = look_up(tables, headword.key, headword.pos, headword.unit), headword
    if not (found := team_division(headword)):
        proposed = proposal_of(headword)
        if at_once and proposed.state != "ready":
            proposed = Proposed.of(propose(headword))
        found = Division(headword, proposed.senses, proposed.state, proposed.message)
    return replace(found, part=part)


def in_sense(headword: Headword, number: int) -> Headword:
    """With 0, in all senses."""
    return division_of(headword).narrowed(number) if number else headword


def is_in_team(source: Source) -> bool:
    return source.visitor is None or (role_of(source.visitor, source.corpus) or 0) >= Role.LEXICOGRAPHER


def division_for(source: Source, headword: Headword) -> Division:
    """Has a worker prepare it if need be. Only those who may read the entries get the team's labels."""
    if source.visitor is None:
        return division_of(headword, at_once=True)
    division, in_team = division_of(headword), is_in_team(source)
    if division.state == "absent" or (division.state == "failed" and in_team):
        # Others wait for room in the queue, and find it when they ask again.
        queued = Job.objects.filter(kind="senses", state=Job.State.OPEN)
        if in_team or queued.count() < limits.QUEUED_SENSES_FOR_READERS:
            ask_for_senses(source.corpus, source.database, division.headword)
        return replace(division, state="waiting") if division.state == "absent" else division
    if in_team or division.state != "ready":
        return division
    return replace(division, team_labels=(), message="")  # It may name the server's folders or mirror.
