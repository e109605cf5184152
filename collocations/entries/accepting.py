"""Accepting a whole group or draft at once, and taking that back in one step."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.contrib.auth.models import User

from collocations.entries.changes import changing, save_as
from collocations.entries.decisions import Decision, comments_of, decisions
from collocations.entries.entry import entries, key_of
from collocations.entries.examples import drafted_example
from collocations.entries.keys import Key
from collocations.entries.models import Example, Judgement, Remarks
from collocations.entries.naming import Named, candidate_for
from collocations.entries.sense_uses import fall_into_senses
from collocations.entries.signals import decided
from collocations.entries.translating import keep_drafted
from collocations.entries.twins import first_place
from corpora.library.corrections import corrected
from corpora.models import Corpus

MOST_AT_ONCE = 500


@dataclass
class Acceptance:
    """What it has stored."""

    judgements: list[int] = field(default_factory=list)
    examples: list[int] = field(default_factory=list)
    translations: list[int] = field(default_factory=list)


def accept_all(
    corpus: Corpus, user: User, named: Sequence[Named], *, with_examples: bool
) -> tuple[Acceptance, list[Decision]]:
    """What has a verdict keeps it. `with_examples` also keeps its drafted examples and translations."""
    with changing(corpus):
        candidates, stored = [candidate_for(corpus, each) for each in named], Acceptance()
        by_key = {key_of(row): row for row in candidates}
        headwords = list({key.headword for key in by_key})
        before = decisions(corpus, headwords)
        open_ones = [
            (row, each)
            for row, each in zip(candidates, named, strict=True)
            if before.get(key_of(row), Decision()).verdict in ("", "accept")
        ]
        fall_into_senses(corpus, open_ones)
        for key, row in by_key.items():
            decision = before.get(key) or Decision()
            if not decision.verdict:
                comment = comments_of(decision.by(user.username))
                stored.judgements.append(
                    row.judgements.create(user=user, verdict="accept", comment=comment).pk
                )
        decided.send(Judgement, corpus=corpus)
        for entry in entries(corpus, headwords).values() if with_examples else ():
            for each in entry.collocations:
                for quote in each.examples:
                    if quote.unchecked and each.key in by_key:
                        row = by_key[each.key]
                        place = row if row.pk == each.id else first_place(corpus, each.key)
                        save_as(user, example := drafted_example(place, quote))
                        stored.examples.append(example.pk)
            accepted = [each for each in entry.collocations if each.key in by_key]
            stored.translations += keep_drafted(corpus, user, entry, accepted)
        return stored, _decisions(corpus, [key_of(row) for row in candidates])


def _decisions(corpus: Corpus, keys: list[Key]) -> list[Decision]:
    correct = corrected(corpus)
    found = decisions(corpus, list({key.headword for key in keys}), correct)
    return [found.get(key.corrected(correct)) or Decision() for key in keys]


def withdraw_all(corpus: Corpus, user: User, stored: Acceptance, keys: list[Key]) -> list[Decision]:
    """An example that a colleague has changed since stays. Gives the decisions on `keys`."""
    with changing(corpus):
        Judgement.objects.filter(pk__in=stored.judgements, user=user, candidate__corpus=corpus).delete()
        Example.objects.filter(pk__in=stored.examples, changed_by=user, candidate__corpus=corpus).delete()
        Remarks.objects.filter(pk__in=stored.translations, changed_by=user, corpus=corpus).update(
            translations=None
        )
        decided.send(Judgement, corpus=corpus)
        return _decisions(corpus, keys)
