"""An entry as a dictionary would print it. A template would take too long over a whole dictionary."""

from html import escape

from django.utils.safestring import SafeString, mark_safe

from collocations.entries.entry import Collocation, Entry, Group
from collocations.entries.exports import UNCHECKED
from collocations.entries.quotes import Quote
from corpora.base.tags import tag_name

_UNCHECKED = f' <span class="unchecked-mark" lang="en">{UNCHECKED}</span>'


def marked(quote: Quote) -> SafeString:
    return mark_safe(
        "".join(f"<b>{escape(text)}</b>" if kind else escape(text) for text, kind in quote.pieces)
    )


def printed(entry: Entry) -> SafeString:
    number = f"<sup>{entry.homograph}</sup>" if entry.homograph else ""
    parts = [
        f'<article class="printed" dir="auto"><h2>{escape(entry.headword)}{number} '
        f'<i lang="en">{escape(tag_name(entry.pos))}</i>{_UNCHECKED * entry.unchecked}</h2>'
    ]
    for at, sense in enumerate(entry.senses, start=1):
        if sense.id:
            parts.append(f"<h3><b>{at}</b> {escape(sense.label)}</h3>")
        elif at > 1:
            parts.append("<hr>")
        parts += map(_group, sense.groups)
    return mark_safe("".join(parts) + "</article>")


def _group(group: Group) -> str:
    members = ' <span class="bar">|</span> '.join(map(_collocation, group.collocations))
    return f'<p><bdi class="label">{escape(group.label)}</bdi> {members}</p>'


def _collocation(each: Collocation) -> str:
    examples = "".join(
        f' ◇&nbsp;<i title="{escape(quote.source)}">{marked(quote)}</i>'
        + _UNCHECKED * (quote.unchecked and not each.unchecked)
        for quote in each.examples
    )
    return f"<strong>{escape(each.wording)}</strong>{_UNCHECKED * each.unchecked}{examples}"
