"""Pieces of the entry pages."""

from typing import Any
from urllib.parse import urlencode

from django import template
from django.utils.safestring import SafeString

from collocations.entries import controls
from collocations.entries.exports.printed import marked, printed
from collocations.entries.keys import Key, as_json

register = template.Library()
register.filter(marked)
register.filter(printed)


@register.filter
def decide_buttons(candidate: Any) -> SafeString:
    return controls.buttons(candidate.key, candidate.decision, label=candidate.wording)


@register.filter
def row_query(key: Key) -> str:
    """The candidate as a concordance names it."""
    named = key._asdict() | {"chain": "", "then": as_json(key.chain).decode() if key.chain else ""}
    return urlencode({name: value for name, value in named.items() if value})


@register.filter
def word_query(headword: Any) -> str:
    return urlencode({"word": headword.word, "pos": headword.pos})


@register.simple_tag
def json(key: Key | None = None, **fields: Any) -> str:
    """For an attribute, from which a script makes a request."""
    return as_json((key._asdict() if key else {}) | fields).decode()
