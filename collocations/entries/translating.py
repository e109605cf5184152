"""Editing translations, and taking one from the evidence."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.contrib.auth.models import User

from collocations.entries.changes import changing, who_changed
from collocations.entries.decisions import Decision
from collocations.entries.entry import Collocation, Entry, entry_of, key_of
from collocations.entries.judging import accept, decision_on, why_left_out
from collocations.entries.naming import Named, candidate_for
from collocations.entries.remarking import store_remarks, successor, thing_in
from collocations.entries.remarks import Remarked
from collocations.entries.translations import MOST_TRANSLATIONS, Translations, united
from corpora.base.errors import UserError
from corpora.library.corrections import Word, corrected
from corpora.library.revisions import check_seen
from corpora.models import Corpus


@dataclass(frozen=True)
class Retranslated:
    """Putting `before` back undoes it. That is null where nobody had said anything."""

    translations: Translations
    before: Translations | None
    collocation: int | None = None


def check_translations(seen: Translations | None, now: Translations, wanted: object, who: str) -> None:
    told = "; ".join(text for texts in now.values() for text in texts)
    check_seen(seen, now, wanted, lambda: f"{who} changed the translations to “{told}”.")


def set_translations(
    corpus: Corpus,
    user: User,
    headword: Word,
    shown: str,
    sense: int | None,
    collocation: int | None,
    was: Translations | None,
    wanted: Translations | None,
    *,
    adds: bool = False,
) -> Retranslated:
    """With None, a draft's hold again. `adds` keeps what people have said, and puts these after it."""
    with changing(corpus):
        entry = entry_of(corpus, headword, shown)
        thing = thing_in(entry, sense, collocation)
        row, earlier = successor(corpus, user, entry, thing)
        check_translations(
            was, thing.translations, wanted, who_changed(earlier[-1]) if earlier else "Someone"
        )
        before, row.translations = row.translations, united(row.translations, wanted) if adds else wanted
        if any(texts[MOST_TRANSLATIONS:] for texts in (row.translations or {}).values()):
            raise UserError(f"There is room for {MOST_TRANSLATIONS} translations into a language.")
        store_remarks(user, row, earlier)
        now = thing_in(entry_of(corpus, headword), sense, collocation)
        return Retranslated(now.translations, before, collocation)


def take_translation(
    corpus: Corpus, user: User, named: Named, given: Translations
) -> tuple[Retranslated, int | None, Decision]:
    """For a row of a sketch. If nobody has judged it, this accepts it."""
    with changing(corpus):
        candidate = candidate_for(corpus, named)
        judgement = None if decision_on(corpus, candidate).verdict else accept(corpus, user, candidate, named)
        decision, key = decision_on(corpus, candidate), key_of(candidate).corrected(corrected(corpus))
        if cause := why_left_out(decision):
            raise UserError(cause)
        place = next(each for each in entry_of(corpus, key.headword).collocations if each.key == key)
        done = set_translations(corpus, user, key.headword, "", None, place.id, None, given, adds=True)
        return done, judgement, decision


def keep_drafted(corpus: Corpus, user: User, entry: Entry, accepted: list[Collocation]) -> Iterator[int]:
    """Those of these collocations, their senses and the entry. Gives the ids of the new remarks."""
    senses = [
        sense for sense in entry.senses if sense.id and any(each in accepted for each in sense.collocations)
    ]
    things: list[Remarked] = [entry, *senses, *(each for each in accepted if each.id)]
    for thing in things:
        if thing.translations_unchecked:
            row, earlier = successor(corpus, user, entry, thing)
            row.translations = thing.translations
            store_remarks(user, row, earlier)
            yield row.pk
