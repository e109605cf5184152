"""What an entry, a sense, a collocation or an example is in other languages."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated

from django.contrib.auth.models import User
from django.db.models import Q
from pydantic import AfterValidator, Field

from collocations.entries import models
from corpora.base.spelling import clean
from corpora.library.access import role_of
from corpora.models import Corpus, Membership, Role

LANGUAGE_TAG = r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8}){0,3}"
MOST_LANGUAGES, MOST_TRANSLATIONS = 30, 20

# By a BCP 47 tag in lower case, the best first.
Translations = dict[str, list[str]]


def united(*several: Mapping[str, Iterable[str]] | None) -> Translations:
    """In the order of the tags, without repeats and without what is empty."""
    found: dict[str, dict[str, None]] = {}
    for each in several:
        for language, texts in (each or {}).items():
            found.setdefault(language.lower(), {}).update(dict.fromkeys(filter(None, map(clean, texts))))
    return {language: list(found[language]) for language in sorted(found) if found[language]}


Language = Annotated[str, Field(pattern=f"^{LANGUAGE_TAG}$", description="A tag such as `fr` or `pt-br`.")]
Wording = Annotated[str, Field(max_length=5000)]
Typed = Annotated[
    dict[Language, Annotated[list[Wording], Field(max_length=MOST_TRANSLATIONS)]],
    Field(max_length=MOST_LANGUAGES),
    AfterValidator(lambda typed: united(typed)),
]


@dataclass(slots=True, kw_only=True)
class Translated:
    translations: Translations = field(default_factory=dict)
    translations_unchecked: bool = False  # They are a draft's.

    @property
    def each_translation(self) -> Iterator[tuple[str, str]]:
        return ((language, text) for language, texts in self.translations.items() for text in texts)

    def translate(self, said: Translations | None, drafted: Translations | None) -> None:
        """A draft's hold until somebody has said what they are, or that there are none."""
        if said or (said is None and drafted):
            self.translations, self.translations_unchecked = united(said or drafted), not said


def said_in(rows: Iterable[models.Remarks]) -> Translations | None:
    said = [row.translations for row in rows if row.translations is not None]
    return united(*said) if said else None


def open_to_team(corpus: Corpus, others: Collection[int]) -> set[int]:
    """Those of the other corpora that all may read who work on the entries of this one."""
    owner = Q(pk=corpus.owner_id) if corpus.owner_id else Q(is_superuser=True)
    members = Membership.objects.filter(corpus=corpus, role__gte=Role.LEXICOGRAPHER).values("user")
    team, found = User.objects.filter(owner | Q(pk__in=members)), Corpus.objects.filter(pk__in=others)
    return {other.pk for other in found if other.public or all(role_of(user, other) for user in team)}


def open_languages(
    corpus: Corpus, sources: Iterable[Mapping[str, int | None]]
) -> set[tuple[str, int | None]]:
    """Of drafts' `translated_from`, what the whole team may see. Anything else would leak a corpus."""
    named = {pair for each in sources for pair in each.items()}
    allowed = {None, *open_to_team(corpus, {number for _, number in named if number})} if named else set()
    return {pair for pair in named if pair[1] in allowed}
