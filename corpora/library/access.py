"""Who may do what with a corpus. Without access, a private corpus looks like one that does not exist.

So does a combination, to anyone who may not read all of its parts.
"""

from typing import Any, Literal

from django.contrib.auth.models import AnonymousUser, User
from django.db import DEFAULT_DB_ALIAS
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from corpora.base import sql
from corpora.base.errors import Forbidden, NotFound, UserError
from corpora.base.spelling import clean
from corpora.library import budget
from corpora.models import Corpus, Role

Visitor = User | AnonymousUser

_FIELDS = [field.attname for field in Corpus._meta.fields]
_PARTS = f"""
    SELECT {", ".join(_FIELDS)} FROM corpora_corpus
    WHERE id IN (SELECT corpus_id FROM corpora_corpuspart WHERE combination_id = %s)
"""
_ROLE = "SELECT role FROM corpora_membership WHERE corpus_id = %s AND user_id = %s"
_VISIBLE = """
    WITH allowed AS (
        SELECT id FROM corpora_corpus WHERE public OR owner_id = %s OR (owner_id IS NULL AND %s)
        OR id IN (SELECT corpus_id FROM corpora_membership WHERE user_id = %s)
    )
    SELECT id FROM allowed
    EXCEPT SELECT combination_id FROM corpora_corpuspart WHERE corpus_id NOT IN (SELECT id FROM allowed)
"""


def corpus_with(field: Literal["id", "name"], value: int | str) -> Corpus | None:
    """Through the ORM, this would add a quarter to the time of a sketch in the API."""
    query = f"SELECT {', '.join(_FIELDS)} FROM corpora_corpus WHERE {field} = %s"
    rows = sql.execute(query, [value], prepare=True)
    return Corpus.from_db(DEFAULT_DB_ALIAS, _FIELDS, rows[0]) if rows else None


def named(name: str) -> Corpus | None:
    return corpus_with("name", clean(name))


def _parts(corpus: Corpus) -> list[Corpus]:
    rows = sql.execute(_PARTS, [corpus.pk], prepare=True) if corpus.combined else ()
    return [Corpus.from_db(DEFAULT_DB_ALIAS, _FIELDS, row) for row in rows]


def visible_ids(user: Visitor) -> tuple[str, list[Any]]:
    """A subquery and its parameters. The ORM would take two milliseconds to write it."""
    return _VISIBLE, [user.pk, user.is_superuser, user.pk]


def visible_corpora(user: Visitor) -> QuerySet[Corpus]:
    return (
        Corpus.objects.filter(pk__in=RawSQL(*visible_ids(user)))
        .select_related("version")
        .defer("version__contents", "version__corrections", "version__vocabulary")
    )


def role_of(user: Visitor, corpus: Corpus) -> Role | None:
    return _own_role(user, corpus) if _may_read(user, _parts(corpus)) else None


def _may_read(user: Visitor, corpora: list[Corpus]) -> bool:
    return all(each.public or _own_role(user, each) for each in corpora)


def _own_role(user: Visitor, corpus: Corpus) -> Role | None:
    if user.is_authenticated:
        if corpus.owner_id == user.pk or (corpus.owner_id is None and user.is_superuser):
            return Role.OWNER
        for (role,) in sql.execute(_ROLE, [corpus.pk, user.pk], prepare=True):
            return Role(role)
    return Role.READER if corpus.public else None


def is_open(corpus: Corpus) -> bool:
    """To everyone. A public combination is not, while it has a private part."""
    return corpus.public and all(each.public for each in _parts(corpus))


def line_bound(user: Visitor, corpus: Corpus) -> int | None:
    """The most lines that `user` gets from one query, or None for all."""
    bounds = (
        each.reader_lines
        for each in (corpus, *_parts(corpus))
        if each.reader_lines is not None and (_own_role(user, each) or 0) <= Role.READER
    )
    return min(bounds, default=None)


def check_edits_parts(user: Visitor, corpus: Corpus) -> None:
    """A combination gives whole texts only to those who could have them from its parts."""
    if any((_own_role(user, each) or 0) < Role.EDITOR for each in _parts(corpus)):
        raise Forbidden("This takes the role of editor in every part of the combination.")


def check_quotable(user: Visitor | None, corpus: Corpus) -> None:
    """Before a combination's sentences go to everyone. Being let in to read a part is not enough for that."""
    for part in _parts(corpus):
        if not part.public and user and (_own_role(user, part) or 0) < Role.EDITOR:
            raise UserError(
                f"The part “{part.title}” is private, and {user.username} is not an editor there. "
                "Ask that corpus's owner for the role."
            )


def corpus_for(user: Visitor, name: str, role: Role = Role.READER) -> Corpus:
    """Raises NotFound for a corpus that `user` cannot see, and Forbidden for too low a role.

    From here on, the request of somebody who is not signed in draws on their budget.
    """
    corpus = named(name)
    if corpus and corpus.public and role == Role.READER and _may_read(user, parts := _parts(corpus)):
        if any(each.visitor_budget for each in (corpus, *parts)) and not user.is_authenticated:
            budget.admit()
        return corpus
    held = role_of(user, corpus) if corpus else None
    if corpus is None or held is None:
        raise NotFound("There is no such corpus, or it is private.")
    if held < role:
        raise Forbidden(f"This takes the role of {role.label}. Ask the corpus's owner.")
    return corpus


def closed_combinations(user: Visitor) -> list[Corpus]:
    """The user's own, with a part that the user may no longer read, and must be able to take out."""
    if not user.is_authenticated:
        return []
    own = Corpus.objects.filter(Q(owner=user) | Q(owner=None), combined=True).order_by("name")
    return [each for each in own if _own_role(user, each) == Role.OWNER and not role_of(user, each)]


def closed_combination(user: Visitor, name: str) -> Corpus | None:
    return next((each for each in closed_combinations(user) if each.name == clean(name)), None)
