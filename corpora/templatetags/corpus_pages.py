"""Filters for the corpus pages."""

from django import template
from django.template.defaultfilters import pluralize

from corpora.parsers import languages

register = template.Library()


@register.filter
def language_name(code: str) -> str:
    return languages().get(code, code)


@register.filter
def roughly(seconds: float) -> str:
    """A time, no more exact than an estimate deserves."""
    if seconds < 50:
        return "under a minute"
    for unit, length, most in (("minute", 60, 100), ("hour", 3600, 48)):
        if (count := max(1, round(seconds / length))) < most:
            return f"about {count} {unit}{pluralize(count)}"
    return f"about {round(seconds / 86_400):,} days"


@register.filter
def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"
