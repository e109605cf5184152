"""Filters and globals that all templates may use.

A macro sees `request`, `user`, `messages` and `csrf_input`, and can call `role_in`,
if it is imported `with context`.
"""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.template.defaultfilters import (
    capfirst,
    date,
    filesizeformat,
    floatformat,
    pluralize,
    truncatechars,
)
from django.utils.html import json_script
from django.utils.text import slugify
from jinja2 import Environment, pass_context, pass_environment
from jinja2.runtime import Context

from corpora.base.tags import tag_name
from corpora.library.access import is_open, role_of
from corpora.library.metadata import field_kinds
from corpora.models import Corpus, Role
from corpora.parsers import languages
from corpora.web.addresses import address


def static(path: str) -> str:
    return f"{settings.STATIC_URL}{path}"


@pass_context
def role_in(context: Context, corpus: Corpus) -> dict[str, bool]:
    """For `{% if role.editor %}`, which also holds for the owner."""
    request = context["request"]
    known = vars(request).setdefault("roles", {})  # Several parts of a page ask.
    if corpus.pk not in known:
        known[corpus.pk] = role_of(request.user, corpus) or 0
    held = known[corpus.pk]
    return {str(role.label): held >= role for role in Role}


def thousands(number: int) -> str:
    return f"{number:,}"


def fixed(number: float, decimals: int) -> str:
    return f"{number:,.{decimals}f}"


def tenths(score: float, best: float) -> int:
    """The length of a score's bar."""
    return round(10 * score / best) if score > 0 and best > 0 else 0


def plucked(things: Iterable[Any], field: str) -> list[Any]:
    return [getattr(thing, field) for thing in things]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"


def roughly(seconds: float) -> str:
    """A time, no more exact than an estimate deserves."""
    if seconds < 50:
        return "under a minute"
    for unit, length, most in (("minute", 60, 100), ("hour", 3600, 48)):
        if (count := max(1, round(seconds / length))) < most:
            return f"about {counted(count, unit)}"
    return f"about {round(seconds / 86_400):,} days"


def language_name(code: str) -> str:
    return languages().get(code, code)


@pass_environment
def grouped(environment: Environment, things: Iterable[Any], field: str) -> list[tuple[Any, list[Any]]]:
    """Neighbours that agree in a field. Unlike `groupby`, it keeps their order."""
    runs = groupby(things, lambda thing: environment.getattr(thing, field))
    return [(value, list(members)) for value, members in runs]


GLOBALS: list[Callable[..., Any]] = [address, static, role_in, is_open, field_kinds, zip]
FILTERS: list[Callable[..., Any]] = [
    capfirst,
    counted,
    date,
    filesizeformat,
    fixed,
    floatformat,
    grouped,
    json_script,
    language_name,
    naturaltime,
    plucked,
    pluralize,
    roughly,
    slugify,
    tag_name,
    tenths,
    thousands,
    truncatechars,
]
