"""Tags and filters that all pages may use."""

from functools import lru_cache
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from corpora.access import role_of
from corpora.models import Corpus, Role

register = template.Library()

TAG_NAMES = {
    "ADJ": "adjective",
    "ADP": "preposition",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "CCONJ": "conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "numeral",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "name",
    "PUNCT": "punctuation",
    "SCONJ": "subordinator",
    "SYM": "symbol",
    "VERB": "verb",
    "X": "other",
}


@register.filter
def tag_name(tag: str) -> str:
    return TAG_NAMES.get(tag, tag)


@register.filter
def thousands(number: int) -> str:
    return f"{number:,}"


@register.simple_tag(takes_context=True)
def role_in(context: Any, corpus: Corpus) -> dict[str, bool]:
    """For `{% if role.editor %}`, which also holds for the owner."""
    request = context["request"]
    known = vars(request).setdefault("roles", {})  # Several parts of a page ask.
    if corpus.pk not in known:
        known[corpus.pk] = role_of(request.user, corpus) or 0
    held = known[corpus.pk]
    return {str(role.label): held >= role for role in Role}


@register.simple_tag(takes_context=True)
def tab(context: Any, url_name: str, label: str) -> SafeString:
    """A tab is current on its own page, and on those whose URL names begin with its own and a hyphen."""
    current = f"{context['request'].resolver_match.url_name}-".startswith(f"{url_name}-")
    return _tab(url_name, context["corpus"].name, label, current)


@lru_cache(2048)
def _tab(url_name: str, corpus: str, label: str, current: bool) -> SafeString:
    url = reverse(url_name, args=[corpus])
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if current else "false", label)
