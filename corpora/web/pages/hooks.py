"""Where other apps add to a corpus's pages. They append to these lists in `AppConfig.ready`.

An entry names a template, which gets `corpus`, or a function ("module:name") of the request and the corpus,
which returns safe HTML. Either may come out empty.
"""

import pkgutil

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString, mark_safe

from corpora.models import Corpus

# Cards on the settings page, which only the owner sees: <section class="card">…</section>
SETTINGS_SECTIONS: list[str] = []
# What would be deleted with the corpus, with a link to its export: <li>…</li>
DELETION_LINES: list[str] = []


def rendered(entries: list[str], request: HttpRequest, corpus: Corpus) -> list[SafeString]:
    return [
        mark_safe(render_to_string(entry, {"corpus": corpus}, request))
        if entry.endswith(".html")
        else conditional_escape(pkgutil.resolve_name(entry)(request, corpus))
        for entry in entries
    ]
