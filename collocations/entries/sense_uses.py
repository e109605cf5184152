"""Joins an entry's senses to the word's uses in the corpus.

Proposed senses become the entry's when it first needs them. A collocate is fixed in a sense by standing
there in the entry, accepted or not, unless that place was only guessed.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from django.db.models import Exists, OuterRef, Q

from collocations.databases.tables import open_tables
from collocations.entries import models
from collocations.entries.editing import senses_of
from collocations.entries.entry import entry_of, key_of, placed_twin, standing_places
from collocations.entries.keys import Key
from collocations.entries.naming import Named
from collocations.entries.twins import candidates_by_key, own_sense
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.division import Division, division_of
from collocations.queries.senses.sorting import Collocate, Sense
from collocations.queries.words.headword import Headword
from corpora.base.errors import Stale, UserError
from corpora.library.access import corpus_with
from corpora.library.corrections import Word
from corpora.models import Corpus


def collocate_of(key: Key) -> Collocate:
    """For a longer collocation, that of its first pair."""
    return Collocate(key.collocate, key.collocate_pos, key.type, key.role, key.preposition)


def uses_of(row: models.Sense) -> Sense:
    return Sense.of(row.uses) if row.uses else Sense()


def team_division(headword: Headword) -> Division | None:
    corpus, word = corpus_with("id", headword.tables.corpus_id), (headword.key, headword.pos)
    if not (corpus and (rows := senses_of(corpus, word))):
        return None
    shown = {each.id: each.label for each in entry_of(corpus, word, drafts=False).senses if each.id}
    if not shown:  # If the team has merged them all, the word stays whole.
        merged = [uses_of(row) for row in rows.values() if row.uses]
        return Division(headword, (reduce(or_, merged),)) if merged else None
    fixed = defaultdict(list)
    for key, repeats in candidates_by_key(corpus, word).items():
        places = [placed_twin(key, twins) for twins in standing_places(key, repeats)]
        if key.type and not key.chain and any(row.sense_id and not row.guessed for row in places):
            for row in places:
                fixed[rows.get(row.sense_id or 0)].append(collocate_of(key))
    senses = (replace(uses_of(rows[pk]), collocates=tuple(fixed[rows[pk]])) for pk in shown)
    return Division(headword, tuple(senses), team_labels=tuple(shown.values()), ids=tuple(shown))


def adopted(corpus: Corpus, division: Division, *, drafted: bool = False) -> Division:
    """Makes its senses the entry's, unless they are."""
    if division.ids:
        return division
    headword = division.headword
    named = {"corpus": corpus, "word": headword.key, "pos": headword.pos, "shown": headword.word}
    rows = models.Sense.objects.bulk_create(
        models.Sense(**named, label=label, position=position, uses=sense.as_json(), drafted=drafted)
        for position, (sense, label) in enumerate(zip(division.senses, division.labels, strict=True))
    )
    return replace(division, team_labels=tuple(division.labels), ids=tuple(row.pk for row in rows))


def own_senses(corpus: Corpus, division: Division) -> list[models.Sense]:
    """The rows to write to, in the order of the senses."""
    word = division.headword.key, division.headword.pos
    standing = senses_of(corpus, word)
    return [own_sense(word, standing[pk]) for pk in division.ids]


def drop_drafted_senses(corpus: Corpus, headword: Word | None = None) -> None:
    """Those of this headword, or of all that have lost their drafts, if nobody has built on any of them."""
    alike = {"corpus": corpus, "word": OuterRef("word"), "pos": OuterRef("pos")}
    senses = models.Sense.with_removed.filter(corpus=corpus, drafted=True)
    if headword:
        senses = senses.filter(word=headword[0], pos=headword[1])
    else:
        senses = senses.exclude(Exists(models.Draft.objects.filter(**alike)))
    placed = models.Candidate.objects.filter(**alike, sense__isnull=False)
    for work in (
        models.Sense.with_removed.filter(Q(drafted=False) | Q(changed__isnull=False), **alike),
        placed.filter(Q(guessed=False) | Q(judgements__verdict="accept")),
        models.Remarks.objects.filter(**alike, sense__isnull=False),
    ):
        senses = senses.exclude(Exists(work))
    senses.delete()


def likeliest(division: Division, keys: Iterable[Key]) -> dict[Collocate, int]:
    """The index of the sense, for those that the corpus has."""
    cells, found = division.rows_of(list(map(collocate_of, keys)))
    return dict(zip(found, division.likeliest(cells).tolist(), strict=True)) if found else {}


def fall_into_senses(corpus: Corpus, accepted: Sequence[tuple[models.Candidate, Named]]) -> None:
    """For collocations that are about to be accepted. What anybody has placed stays where it is."""
    by_headword = defaultdict(list)
    for row, named in accepted:
        if row.position is None and (not row.sense_id or (row.guessed and not row.judgements.exists())):
            by_headword[row.word, row.pos].append((row, named))
    for word, all_named in by_headword.items():
        speaking = {
            placed_twin(key, each[0]) for key, each in candidates_by_key(corpus, word).items() if 0 in each
        }
        own, first = [pair for pair in all_named if pair[0] in speaking], all_named[0][1]
        try:
            division = division_of(look_up(open_tables(corpus, first.database), *word, first.unit))
        except UserError:
            continue  # It was added by hand, or has left the corpus.
        if (
            own
            and (division.headword.key, division.headword.pos) == word
            and _divides(corpus, division, first)
        ):
            _fall(corpus, adopted(corpus, division), own)


def _divides(corpus: Corpus, division: Division, named: Named) -> bool:
    if division.ids:
        return bool(named.sense) or division.can_sort
    if len(division.senses) < 2:
        return False
    # An entry that was begun without senses gets none behind its author's back.
    word = division.headword.key, division.headword.pos
    return bool(named.sense) or not entry_of(corpus, word, drafts=False).collocations


def _number_now(division: Division, named: Named) -> int:
    """A colleague may have merged or split senses since the row was shown."""
    label, labels = named.sense_label, division.labels
    if label is None or label in labels[named.sense - 1 : named.sense]:
        return named.sense
    if labels.count(label) != 1:
        raise Stale("Somebody has changed the senses since you opened them. Reload the page.")
    return labels.index(label) + 1


def _fall(corpus: Corpus, division: Division, accepted: list[tuple[models.Candidate, Named]]) -> None:
    senses, guesses = own_senses(corpus, division), likeliest(division, (key_of(row) for row, _ in accepted))
    entry = entry_of(corpus, key_of(accepted[0][0]).headword)
    shown_in = {each.key: sense.id for sense in entry.senses for each in sense.collocations}
    for row, named in accepted:
        if 1 <= (number := _number_now(division, named)) <= len(senses):
            index: int | None = number - 1
        elif (drafted_in := shown_in.get(key_of(row))) in division.ids:
            index = division.ids.index(drafted_in)
        else:
            index = guesses.get(collocate_of(key_of(row)))
        if index is not None:
            row.sense, row.guessed = senses[index], True
            row.save(update_fields=["sense", "guessed"])
