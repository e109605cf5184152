"""The list of a corpus's views, and the form for one."""

from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from collocations.counting.blocks import COLUMN
from collocations.databases.tables import Tables, built_databases, open_tables
from collocations.queries.options import ROLES, SketchOptions, Sort
from collocations.queries.sketch.sketch import shown_columns
from collocations.saved_views.reading import NONE, SETTINGS, Layout, View, Viewing, saved_views
from collocations.saved_views.saving import FIRST_NAME, delete_view, fitting, save_view
from collocations.scoring.measures import with_spread
from collocations.web.pages.measure_menu import measure_fields
from collocations.web.pages.responses import explains_problems
from collocations.web.pages.sketch_view import MOST_ROWS
from corpora.base.errors import UserError
from corpora.base.tags import UPOS
from corpora.models import Corpus, Role
from corpora.store.cache import derived
from corpora.web.access import corpus_view
from corpora.web.pages.requests import status_after, telling_failure

_USUAL_TAGS = ("NOUN", "VERB", "ADJ", "ADV")
_WORDS_SAMPLED = 30


@dataclass(frozen=True)
class Choice:
    value: str  # role:type
    label: str
    shown: bool


@derived
def _possible_columns(tables: Tables) -> Layout:
    """The columns that the commonest words of each tag have, in the order of a sketch's page."""
    frequency, keys, possible = tables.frequency("lemma"), list(tables.types), {}
    for tag in dict.fromkeys([*_USUAL_TAGS, *UPOS]):
        words = np.flatnonzero((tables.vocabulary.tag == UPOS.index(tag)) & (frequency > 0))
        found = np.zeros(len(shown_columns(tables)), dtype=bool)
        for word in words[np.argsort(frequency[words])[-_WORDS_SAMPLED:]]:
            found[tables.cells(word, "lemma")[:, COLUMN]] = True
        numbers = np.flatnonzero(found & shown_columns(tables))
        pairs = set(zip(tables.sample_type[numbers >> 1].tolist(), (numbers & 1).tolist(), strict=True))
        if pairs and tag != "PUNCT":
            named = [(keys[kind], str(ROLES[side])) for kind, side in sorted(pairs)]
            possible[tag] = sorted(named, key=lambda pair: tables.types[pair[0]].split)
    return possible


def _choices(tables: Tables, layout: Layout) -> dict[str, list[Choice]]:
    possible, choices = _possible_columns(tables), {}
    for tag in possible | layout:
        shown = layout.get(tag) or possible[tag]
        choices[tag] = [
            Choice(
                f"{role}:{key}",
                tables.types[key].heading(role, split_word="(preposition)"),
                (key, role) in shown,
            )
            for key, role in dict.fromkeys([*shown, *possible.get(tag, [])])
        ]
    return choices


def _posted_layout(request: HttpRequest, tables: Tables) -> Layout:
    """A list that was left as offered is not kept, so that it takes in a grammar's new types."""
    layout: Layout = {}
    for tag in set(request.POST.getlist("tags")) & set(UPOS):
        parts = [value.partition(":") for value in request.POST.getlist(f"columns-{tag}")]
        pairs = [(key, str(role)) for role, _, key in parts if role in ROLES and key in tables.types]
        if pairs != _possible_columns(tables).get(tag, []):
            layout[tag] = pairs
    return layout


def _posted_options(request: HttpRequest) -> SketchOptions:
    given = {key: request.POST.get(key, "") for key in SETTINGS}
    if "spread" in request.POST:
        given["measure"] = with_spread(given["measure"])
    return SketchOptions.of(given | {"word": " "})


@require_safe
@corpus_view()
def listing(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    return render(request, "team/views.html", {"corpus": corpus, "views": saved_views(corpus)})


@require_http_methods(["GET", "HEAD", "POST"])
@corpus_view(Role.EDITOR)
@explains_problems
def edit(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """The address holds the settings to start from, as a sketch's does. With `new`, the view is a copy."""
    viewing = Viewing.of(corpus, request.GET.dict())
    old = View() if "new" in request.GET else viewing.view
    options, layout, replacing = viewing.options, viewing.view.layout, "" if old.name == NONE else old.name
    context: dict[str, Any] = {
        "name": replacing or ("" if viewing.views else FIRST_NAME),
        "default": old.is_default or not viewing.views,
    }
    if request.method == "POST":
        context = {"name": request.POST.get("name", ""), "default": "default" in request.POST}
        try:
            options = _posted_options(request)
            layout = _posted_layout(request, open_tables(corpus, options.database))
            if "refresh" not in request.POST:
                seen = request.POST.get("revision")
                view = save_view(
                    corpus, options=options, layout=layout, replacing=replacing, revision=seen, **context
                )
                messages.success(request, f"The view “{view.name}” is saved.")
                return redirect("team-views", corpus.name)
        except UserError as problem:
            context["problem"] = problem
    tables = open_tables(corpus, options.database)
    context |= {
        "corpus": corpus,
        "replacing": replacing,
        "revision": old.revision,
        "options": options,
        "databases": built_databases(corpus),
        **measure_fields(corpus, options),
        "sorts": get_args(Sort),
        "most_rows": MOST_ROWS,
        "choices": _choices(tables, fitting(layout, corpus, options.database)),
        "open_tags": {*_USUAL_TAGS, *layout},
    }
    return render(request, "team/view_form.html", context, status=status_after(context.get("problem")))


@require_POST
@corpus_view(Role.EDITOR)
def delete(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    with telling_failure(request):
        delete_view(corpus, request.POST.get("name", ""), request.POST.get("revision"))
        messages.success(request, "The view is deleted.")
    return redirect("team-views", corpus.name)
