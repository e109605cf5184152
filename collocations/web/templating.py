"""Filters and globals for the templates of entries."""

from collections.abc import Callable
from html import escape
from typing import Any
from urllib.parse import urlencode

from django.utils.safestring import SafeString, mark_safe

from collocations.databases.tables import built_databases
from collocations.entries import headwords
from collocations.entries.deciding import deciding
from collocations.entries.exports import FORMATS
from collocations.entries.exports.printed import marked, printed
from collocations.entries.keys import Key, as_json
from collocations.entries.overview import holdings
from collocations.queries.learned.serving import served_trials
from collocations.queries.options import Scoring
from collocations.queries.wordings.habits import percent
from collocations.scoring.measures import FAMILIES, LEARNED, MEASURES
from collocations.web.pages import decision_controls as controls
from collocations.web.pages.wordings import row_numbers
from corpora.models import Corpus


def decide_buttons(candidate: Any) -> SafeString:
    return controls.buttons(candidate.key, candidate.decision, label=candidate.wording)


def row_query(key: Key) -> str:
    """The candidate as a concordance names it."""
    named = key._asdict() | {"chain": "", "then": as_json(key.chain).decode() if key.chain else ""}
    return urlencode({name: value for name, value in named.items() if value})


def word_query(headword: Any) -> str:
    return urlencode({"word": headword.word, "pos": headword.pos})


def seen_query(shown: Any) -> str:
    """For an edit by id, the words of the key or the entry under which the page shows it."""
    words = shown.words if isinstance(shown, Key) else [(shown.word, shown.pos)]
    return urlencode([("of", f"{pos}:{word}") for word, pos in words])


def json(value: Any = None, /, **fields: Any) -> str:
    """For an attribute, from which a script makes a request. `fields` are added to a key."""
    return as_json((value._asdict() if value else {}) | fields if fields else value).decode()


def decide_bar(corpus: Corpus, headword: Any, options: Scoring | None = None) -> SafeString:
    """Above a sketch, which has `options`, or above an entry. A template would slow the sketch."""
    base, query = escape(corpus.get_absolute_url()), escape(word_query(headword))
    other, label = ("entries/entry", "Entry") if options else ("sketch", "Word sketch")
    onward = f"{base}entries/next?{query}{'' if options else '&amp;to=entry'}"
    more = escape(json(database=options.database, unit=options.unit)) if options else "{}"
    return mark_safe(
        f'<div class="decide-bar toolbar" data-more="{more}" data-word="{escape(headword.word)}" '
        f'data-pos="{headword.pos}">'
        f'<a href="{base}{other}?{query}" data-shortcut="e">{label} <kbd>e</kbd></a>'
        '<button type="button" class="quiet" data-undo>Undo <kbd>u</kbd></button>'
        f'<a href="{onward}" data-shortcut="n">Next headword <kbd>n</kbd></a>'
        f'<a href="{onward}" data-shortcut="f" data-finish title="Hands this headword in, and goes on">'
        'Finished <kbd>f</kbd></a><span class="saving muted" role="status"></span>'
        '<span class="hints muted"><kbd>j</kbd> <kbd>k</kbd> move · <kbd>a</kbd> accept · '
        "<kbd>r</kbd> reject · <kbd>s</kbd> sentences</span>"
        '<button type="button" class="quiet" data-help>All keys <kbd>?</kbd></button></div>'
    )


CONSTANTS = {
    "EXPORT_FORMATS": FORMATS,
    "LEARNED": LEARNED,
    "MEASURES": MEASURES,
    "MEASURE_FAMILIES": FAMILIES,
}
GLOBALS: list[Callable[..., Any]] = [
    row_numbers,
    built_databases,
    served_trials,
    decide_bar,
    deciding,
    json,
    headwords.listing,
    holdings,
]
FILTERS: list[Callable[..., Any]] = [
    percent,
    decide_buttons,
    json,
    marked,
    printed,
    row_query,
    seen_query,
    word_query,
]
