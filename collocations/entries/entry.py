"""An entry as its page, the API and the exports show it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from collocations.entries import models
from collocations.entries.decisions import Decision, decisions, rows_of
from collocations.entries.keys import Key, written_as
from collocations.entries.labels import Labels, labels_of
from collocations.entries.quotes import Quote
from collocations.entries.remarks import Remarked, joined, remark, standing_remarks
from collocations.entries.translations import Translated, Translations, open_languages, united
from corpora.base.collation import sort_key
from corpora.library.corrections import Corrected, Word, corrected
from corpora.models import Corpus

_UNPLACED = 2**31
_TRANSLATED = "translations", "example_translations"  # fields of a draft's item


@dataclass(slots=True)
class Collocation(Remarked):
    """A pair that stands in several senses is one of these in each, all with one key and one decision."""

    id: int | None  # a drafted one has none
    key: Key
    collocate: str
    wording: str
    cofreq: int | None
    examples: list[Quote]
    decision: Decision
    by_hand: bool = False
    unchecked: bool = False
    heading: str = ""  # of its column, which is its group until someone chooses another
    reworded: bool = False
    from_web: bool = False


@dataclass(slots=True)
class Group:
    label: str
    collocations: list[Collocation] = field(default_factory=list)


@dataclass(slots=True)
class Sense(Remarked):
    id: int | None  # None holds what is in no sense
    label: str
    groups: list[Group] = field(default_factory=list)
    disputed: list[str] = field(default_factory=list)  # wordings that have their place here, once settled
    definition: str = ""
    proposed: bool = False  # It was found in the corpus, and is printed only if it holds something.

    @property
    def collocations(self) -> list[Collocation]:
        return [each for group in self.groups for each in group.collocations]

    def add(self, label: str, collocation: Collocation) -> None:
        group = next((group for group in self.groups if group.label == label), None)
        if group is None:
            self.groups.append(group := Group(label))
        group.collocations.append(collocation)


@dataclass(slots=True)
class Entry(Remarked):
    headword: str
    word: str
    pos: str
    homograph: int | None = None
    unchecked: bool = False  # whether any of it is drafted
    senses: list[Sense] = field(default_factory=list)
    left_out: list[Collocation] = field(default_factory=list)  # rejected, disputed or undecided

    @property
    def collocations(self) -> list[Collocation]:
        return [each for sense in self.senses for each in sense.collocations]

    @property
    def parts(self) -> list[Translated]:
        collocations = self.collocations
        return [
            self,
            *self.senses,
            *collocations,
            *(quote for each in collocations for quote in each.examples),
        ]

    @property
    def languages(self) -> list[str]:
        """Into which anything in it is translated."""
        return sorted({language for each in self.parts for language in each.translations})

    @property
    def in_print(self) -> "Entry":
        senses = [
            each
            for each in self.senses
            if not each.proposed
            or any((each.groups, each.definition, each.labels, each.note, each.see))
            or (each.translations and not each.translations_unchecked)
        ]
        return replace(self, senses=senses)


@dataclass
class _Stored:
    shown: str = ""
    senses: list[models.Sense] = field(default_factory=list)
    candidates: dict[Key, dict[int, list[models.Candidate]]] = field(default_factory=dict)  # then by repeat
    remarks: list[models.Remarks] = field(default_factory=list)
    drafted: dict[Key, dict[str, Any]] = field(default_factory=dict)
    turns: dict[Key | str, int] = field(default_factory=dict)  # the draft's order of headings and pairs
    positions: dict[Key, int] = field(default_factory=dict)  # of an imported draft, among what is accepted
    translations: dict[str, Translations] = field(default_factory=dict)  # the draft's, by sense


@dataclass(frozen=True)
class _Shared:
    """By the entries that are read at once."""

    language: str
    correct: Corrected
    labels: Labels
    decided: dict[Key, Decision]
    quotes: dict[int, list[models.Example]]

    def examples(self, twins: list[models.Candidate]) -> list[models.Example]:
        return standing_examples(example for row in twins for example in self.quotes.get(row.pk, ()))


def key_of(row: models.Candidate) -> Key:
    return Key.of([getattr(row, name) for name in Key._fields])


def entry_of(corpus: Corpus, headword: Word, shown: str = "", *, drafts: bool = True) -> Entry:
    """An empty one if nobody has worked on the word. It has all its senses: see `in_print`."""
    correct = corrected(corpus)
    word, pos = correct(headword)
    return entries(corpus, [headword], correct, drafts=drafts).get(
        (word, pos), Entry(shown or word, word, pos)
    )


def entries(
    corpus: Corpus, headwords: Sequence[Word], correct: Corrected | None = None, *, drafts: bool = True
) -> dict[Word, Entry]:
    """Of those words that are listed or worked on. `dictionary` goes through them all."""
    correct = correct or corrected(corpus)
    stored: defaultdict[Word, _Stored] = defaultdict(_Stored)

    def under(row: models.OfHeadword) -> _Stored:
        now = correct((row.word, row.pos))
        if row.word == now[0] or not stored[now].shown:
            stored[now].shown = written_as(row.shown, (row.word, row.pos), now)
        return stored[now]

    for listed in rows_of(models.Headword, corpus, correct, headwords):
        under(listed)
    for sense in rows_of(models.Sense, corpus, correct, headwords):
        under(sense).senses.append(sense)
    candidates = rows_of(models.Candidate, corpus, correct, headwords)
    for row in candidates:
        under(row).candidates.setdefault(key_of(row).corrected(correct), {}).setdefault(
            row.repeat, []
        ).append(row)
    for remarks in rows_of(models.Remarks, corpus, correct, headwords):
        under(remarks).remarks.append(remarks)
    proposed = rows_of(models.Draft, corpus, correct, headwords)
    allowed = open_languages(corpus, (draft.translated_from for draft in proposed))
    for draft in proposed:
        forget_translations(draft, {language for language, _ in draft.translated_from.items() - allowed})
        items = {Key.of(item["key"]).corrected(correct): item for item in draft.collocations}
        if drafts:
            under(draft).drafted |= items
            under(draft).translations |= draft.translations
        if parts := stored.get(correct((draft.word, draft.pos))):
            for key, item in items.items():
                parts.turns.setdefault(item["heading"], len(parts.turns))
                parts.turns.setdefault(key, len(parts.turns))
            # Once somebody has arranged the entry, that order holds.
            rows = (
                row for repeats in parts.candidates.values() for twins in repeats.values() for row in twins
            )
            if not any(row.placed and row.placed > draft.created for row in rows):
                parts.positions |= {key: item.get("position", _UNPLACED) for key, item in items.items()}

    quotes = defaultdict(list)
    for example in models.Example.with_removed.filter(candidate__in=candidates):
        quotes[example.candidate_id].append(example)
    shared = _Shared(
        corpus.language, correct, labels_of(corpus), decisions(corpus, headwords, correct), quotes
    )
    return {word: _entry(word, parts, shared) for word, parts in stored.items()}


def forget_translations(draft: models.Draft, languages: Iterable[str]) -> None:
    for language in languages:
        own = (item.get(name, {}) for item in draft.collocations for name in _TRANSLATED)
        for translations in (*draft.translations.values(), *own):
            translations.pop(language, None)


def quote_of(example: models.Example) -> Quote:
    marks = [(start, end) for start, end in example.marks]
    fields = example.headword_mark, example.source, example.pk, example.original
    return Quote(
        example.text,
        marks,
        *fields,
        typed=example.typed,
        drafted=example.drafted,
        translations=united(example.translations),
    )


def drafted_quotes(item: dict[str, Any] | None) -> list[Quote]:
    translations = united(item and item.get("example_translations"))
    return [
        Quote(
            text,
            [(start, end) for start, end in marks],
            headword_mark,
            source,
            None,
            text,
            True,
            drafted=True,
            translations={} if number else translations,
        )
        for number, (text, marks, headword_mark, source) in enumerate(item["examples"] if item else ())
    ]


def standing_senses(headword: Word, rows: Iterable[models.Sense]) -> dict[int, models.Sense]:
    """By the id of each sense and each of its twins: the twin that speaks for them. It may be removed."""
    twins = defaultdict(list)
    for row in rows:
        twins[row.copy_of_id or row.pk].append(row)
    return {
        row.pk: max(same, key=lambda twin: ((twin.word, twin.pos) == headword, twin.pk))
        for same in twins.values()
        for row in same
    }


def standing_examples(rows: Iterable[models.Example]) -> list[models.Example]:
    """Of the twins that quote one sentence, the one that was changed last. It may be removed."""
    twins = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.pk):
        twins[row.original].append(row)
    return [
        max(same, key=lambda row: row.changed.timestamp() if row.changed else 0) for same in twins.values()
    ]


def worded_twin(key: Key, rows: list[models.Candidate]) -> models.Candidate:
    """The one that was reworded last, or else the one under the present words, or else the oldest."""
    return max(rows, key=lambda row: row.changed.timestamp() if row.changed else key_of(row) == key)


def placed_twin(key: Key, rows: list[models.Candidate]) -> models.Candidate:
    return max(rows, key=lambda row: row.placed.timestamp() if row.placed else key_of(row) == key)


def _senses(headword: Word, rows: list[models.Sense]) -> tuple[list[Sense], dict[int | None, Sense]]:
    """In their order, and by any of their ids. Twins go by the oldest id, which an edit does not change."""
    standing = {number: row for number, row in standing_senses(headword, rows).items() if not row.removed}
    senses: dict[models.Sense, Sense] = {}
    for number, row in sorted(standing.items(), key=lambda pair: (pair[1].position, pair[0])):
        senses.setdefault(row, Sense(number, row.label, proposed=row.uses is not None))
    rest = Sense(None, "")
    return [*senses.values(), rest], {None: rest, **{number: senses[row] for number, row in standing.items()}}


def standing_places(key: Key, repeats: dict[int, list[models.Candidate]]) -> list[list[models.Candidate]]:
    """The twins of each place that a pair has. Should a merge have dropped them all, the first holds."""
    places = [repeats[number] for number in sorted(repeats)]
    return [rows for rows in places if not placed_twin(key, rows).dropped] or places[:1]


def _entry(headword: Word, stored: _Stored, shared: _Shared) -> Entry:
    entry = Entry(stored.shown, *headword)
    ordered, senses = _senses(headword, stored.senses)
    listed, drafted = [], dict(stored.drafted)
    unwanted: set[tuple[Key, str]] = set()
    # A sentence serves once, and what people have chosen comes first.
    chosen = {
        each.original
        for key, repeats in stored.candidates.items()
        if (shared.decided.get(key) or Decision()).verdict == "accept"
        for rows in repeats.values()
        for each in shared.examples(rows)
        if not each.removed
    }

    def proposed(key: Key, item: dict[str, Any] | None) -> list[Quote]:
        quotes = drafted_quotes(item)
        return [
            each for each in quotes if each.original not in chosen and (key, each.original) not in unwanted
        ]

    for key, repeats in stored.candidates.items():
        decision = shared.decided.get(key) or Decision()
        item = drafted.pop(key, None) if decision.verdict else None
        for rows in repeats.values():
            unwanted.update((key, each.original) for each in shared.examples(rows) if each.removed)
        for number, rows in enumerate(standing_places(key, repeats)):
            collocation, row = _merged(key, rows, decision, stored, shared), placed_twin(key, rows)
            if decision.verdict == "accept":
                collocation.examples = collocation.examples or proposed(key, None if number else item)
                listed.append(
                    (
                        _order(row, collocation, stored, shared),
                        row.sense_id,
                        row.group or row.heading,
                        collocation,
                    )
                )
            elif (
                not number
                and key not in drafted
                and (decision.revision or collocation.examples or any(each.wording for each in rows))
            ):
                entry.left_out.append(collocation)
            if decision.verdict == "disputed" and row.sense_id and row.sense_id in senses:
                senses[row.sense_id].disputed.append(collocation.wording)
    for key, item in drafted.items():
        proposal = _proposal(key, item, proposed(key, item), shared)
        order = stored.positions.get(key, _UNPLACED), stored.turns[proposal.heading], stored.turns[key]
        listed.append((order, item.get("sense"), item.get("group", proposal.heading), proposal))
    for _, sense_id, group, collocation in sorted(listed, key=lambda each: each[0]):
        senses.get(sense_id, senses[None]).add(group, collocation)
    # The copy that a sense has left behind on another word shows only if it was edited or holds something.
    made = {
        senses[row.pk].id for row in stored.senses if row.pk in senses and (row.changed or not row.copy_of_id)
    }
    entry.senses = [sense for sense in ordered if sense.id in made or sense.groups or sense.disputed]
    own = [row for row in stored.remarks if not row.sense_id and not row.candidate_id]
    remark(entry, own, shared.labels, shared.correct, stored.translations.get(""))
    for sense in entry.senses:
        own = [row for row in stored.remarks if row.sense_id and senses.get(row.sense_id) is sense]
        remark(sense, own, shared.labels, shared.correct, stored.translations.get(str(sense.id)))
        sense.definition = joined(row.definition for row in standing_remarks(own))
    entry.unchecked = any(each.translations_unchecked for each in entry.in_print.parts) or any(
        each.unchecked or any(quote.unchecked for quote in each.examples) for each in entry.collocations
    )
    return entry


def _proposal(key: Key, item: dict[str, Any], examples: list[Quote], shared: _Shared) -> Collocation:
    collocate = written_as(item["collocate"], Key.of(item["key"]).partner, key.partner)
    decision = shared.decided.get(key) or Decision()
    proposal = Collocation(None, key, collocate, item["wording"], item["cofreq"], examples, decision)
    proposal.unchecked, proposal.heading = True, item["heading"]
    proposal.labels = shared.labels.named(item.get("labels", ()))
    proposal.translate(None, item.get("translations"))
    return proposal


def _merged(
    key: Key, rows: list[models.Candidate], decision: Decision, stored: _Stored, shared: _Shared
) -> Collocation:
    """Corrections may make one candidate of several. It goes by the oldest id and the latest wording."""
    worded, numbers = worded_twin(key, rows), [row.pk for row in rows]
    collocate = written_as(worded.collocate_shown, key_of(worded).partner, key.partner)
    wording = worded.wording or worded.default_wording
    kept = [quote_of(example) for example in shared.examples(rows) if not example.removed]
    merged = Collocation(rows[0].pk, key, collocate, wording, worded.cofreq, kept, decision, worded.by_hand)
    merged.heading, merged.reworded = placed_twin(key, rows).heading, bool(worded.wording)
    merged.labels, merged.from_web = shared.labels.named(worded.habits), worded.from_web
    remarks = [row for row in stored.remarks if row.candidate_id in numbers]
    remark(merged, remarks, shared.labels, shared.correct, stored.drafted.get(key, {}).get("translations"))
    return merged


def _order(row: models.Candidate, each: Collocation, stored: _Stored, shared: _Shared) -> tuple[Any, ...]:
    """What nobody has placed stays where the draft had it, so that accepting moves nothing."""
    position = stored.positions.get(each.key, _UNPLACED) if row.position is None else row.position
    alphabet = sort_key(shared.language)
    turns = (stored.turns.get(name, _UNPLACED) for name in (row.heading, each.key))
    group = row.rank, row.role, alphabet(row.heading)
    return position, *turns, group, -(row.cofreq or 0), alphabet(each.collocate), each.id
