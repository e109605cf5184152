"""Who may do what with a corpus. Without access, a private corpus looks like one that does not exist."""

from typing import Literal

from django.contrib.auth.models import AnonymousUser, User
from django.db import DEFAULT_DB_ALIAS
from django.db.models import Q, QuerySet

from corpora.base import sql
from corpora.base.errors import Forbidden, NotFound
from corpora.base.spelling import clean
from corpora.library import budget
from corpora.models import Corpus, Membership, Role

Visitor = User | AnonymousUser

_FIELDS = [field.attname for field in Corpus._meta.fields]
_ROLE = "SELECT role FROM corpora_membership WHERE corpus_id = %s AND user_id = %s"


def corpus_with(field: Literal["id", "name"], value: int | str) -> Corpus | None:
    """Through the ORM, this would add a quarter to the time of a sketch in the API."""
    query = f"SELECT {', '.join(_FIELDS)} FROM corpora_corpus WHERE {field} = %s"
    rows = sql.execute(query, [value], prepare=True)
    return Corpus.from_db(DEFAULT_DB_ALIAS, _FIELDS, rows[0]) if rows else None


def named(name: str) -> Corpus | None:
    return corpus_with("name", clean(name))


def visible_corpora(user: Visitor) -> QuerySet[Corpus]:
    allowed = Q(public=True)
    if user.is_authenticated:
        allowed |= Q(owner=user) | Q(pk__in=Membership.objects.filter(user=user).values("corpus"))
    if user.is_superuser:
        allowed |= Q(owner=None)
    return (
        Corpus.objects.filter(allowed)
        .select_related("version")
        .defer("version__contents", "version__corrections", "version__vocabulary")
    )


def role_of(user: Visitor, corpus: Corpus) -> Role | None:
    if user.is_authenticated:
        if corpus.owner_id == user.pk or (corpus.owner_id is None and user.is_superuser):
            return Role.OWNER
        for (role,) in sql.execute(_ROLE, [corpus.pk, user.pk], prepare=True):
            return Role(role)
    return Role.READER if corpus.public else None


def line_bound(user: Visitor, corpus: Corpus) -> int | None:
    """The most lines that `user` gets from one query, or None for all."""
    if corpus.reader_lines is None or (role_of(user, corpus) or 0) > Role.READER:
        return None
    return corpus.reader_lines


def corpus_for(user: Visitor, name: str, role: Role = Role.READER) -> Corpus:
    """Raises NotFound for a corpus that `user` cannot see, and Forbidden for too low a role.

    From here on, the request of somebody who is not signed in draws on their budget.
    """
    corpus = named(name)
    if corpus and corpus.public and role == Role.READER:
        if corpus.visitor_budget and not user.is_authenticated:
            budget.admit()
        return corpus
    held = role_of(user, corpus) if corpus else None
    if corpus is None or held is None:
        raise NotFound("There is no such corpus, or it is private.")
    if held < role:
        raise Forbidden(f"This takes the role of {role.label}. Ask the corpus's owner.")
    return corpus
