"""The list of a corpus's views, and the form for one."""

from dataclasses import dataclass

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from collocations.counting.blocks import COLUMN
from collocations.counting.columns import ROLES
from collocations.databases.tables import Tables, open_tables
from collocations.queries.options import SketchPageOptions, Tag
from collocations.saved_views.reading import NONE, SETTINGS, ColumnOrder, View, Viewing, saved_views
from collocations.saved_views.saving import FIRST_NAME, delete_view, fitting, save_view
from corpora.base.errors import UserError
from corpora.base.options import Options, Text
from corpora.base.tags import UPOS
from corpora.models import Corpus, Role
from corpora.store.cache import derived
from corpora.web.access import WITH_FORM, corpus_button, corpus_view
from corpora.web.frame import show

_USUAL_TAGS = ("NOUN", "VERB", "ADJ", "ADV")
_WORDS_SAMPLED = 30


class ViewForm(SketchPageOptions):
    word: Text = ""
    name: Text = ""
    default: bool = False
    revision: Text | None = None
    tags: list[Tag] = []  # those whose columns the form lists
    shown: list[Text] = []  # the ticked columns in their order, each as TAG:role:type
    refresh: bool = False  # Only show the form again, for another database.

    def layout(self, tables: Tables) -> ColumnOrder:
        """A list that was left as offered is not kept, so that it takes in a grammar's new types."""
        chosen: ColumnOrder = {tag: [] for tag in self.tags if tag in UPOS}
        for tag, role, key in (each.split(":", 2) for each in self.shown if each.count(":") > 1):
            if tag in chosen and role in ROLES and key in tables.types:
                chosen[tag].append((key, role))
        return {
            tag: pairs for tag, pairs in chosen.items() if pairs != _possible_columns(tables).get(tag, [])
        }


class _Opening(Options):
    new: bool = False


class _ViewToDelete(Options):
    name: Text = ""
    revision: Text | None = None


@dataclass(frozen=True)
class Choice:
    value: str
    label: str
    shown: bool


@derived
def _possible_columns(tables: Tables) -> ColumnOrder:
    """The columns that the commonest words of each tag have, in the order of a sketch's page."""
    frequency, keys, possible = tables.frequency("lemma"), list(tables.types), {}
    for tag in dict.fromkeys([*_USUAL_TAGS, *UPOS]):
        words = np.flatnonzero((tables.vocabulary.tag == UPOS.index(tag)) & (frequency > 0))
        commonest = words[np.argsort(frequency[words])[-_WORDS_SAMPLED:]]
        numbers = {
            each for word in commonest for each in np.unique(tables.cells(word, "lemma")[:, COLUMN]).tolist()
        }
        pairs = {
            (each.type.key, str(each.role))
            for each in tables.columns
            if each.number in numbers and each.is_shown
        }
        if pairs and tag != "PUNCT":
            possible[tag] = sorted(
                pairs, key=lambda pair: (tables.types[pair[0]].split, keys.index(pair[0]), pair)
            )
    return possible


def _choices(tables: Tables, layout: ColumnOrder) -> dict[str, list[Choice]]:
    possible, choices = _possible_columns(tables), {}
    for tag in possible | layout:
        shown = layout.get(tag) or possible[tag]
        choices[tag] = [
            Choice(
                f"{tag}:{role}:{key}",
                tables.types[key].heading(role, split_word="(preposition)"),
                (key, role) in shown,
            )
            for key, role in dict.fromkeys([*shown, *possible.get(tag, [])])
        ]
    return choices


@corpus_view()
def listing(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    return show(request, "team/views.html", {"views": saved_views(corpus)})


@corpus_view(Role.EDITOR, WITH_FORM)
def edit(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """The address holds the settings to start from, as a sketch's does. With `new`, the view is a copy."""
    viewing = Viewing.of(corpus, request.GET, SketchPageOptions)
    old = View() if _Opening.of(request.GET).new else viewing.view
    replacing, layout, problem = "" if old.name == NONE else old.name, viewing.view.layout, None
    if request.method == "POST":
        form = ViewForm.as_typed(request.POST)
        layout = form.layout(open_tables(corpus, form.database))
        try:
            form = ViewForm.of(request.POST)
            if not form.refresh:
                view = save_view(
                    corpus,
                    form.name,
                    form,
                    layout,
                    default=form.default,
                    replacing=replacing,
                    revision=form.revision,
                )
                messages.success(request, f"The view “{view.name}” is saved.")
                return redirect("team-views", corpus.name)
        except UserError as error:
            problem = error
    else:
        form = ViewForm(
            name=replacing or ("" if viewing.views else FIRST_NAME),
            default=old.is_default or not viewing.views,
            **viewing.options.model_dump(include=set(SETTINGS)),
        )
    context = {
        "replacing": replacing,
        "revision": old.revision,
        "options": form,
        "choices": _choices(open_tables(corpus, form.database), fitting(layout, corpus, form.database)),
        "open_tags": {*_USUAL_TAGS, *layout},
    }
    return show(request, "team/view_form.html", context, problem)


@corpus_button(Role.EDITOR, then="team-views")
def delete(request: HttpRequest, corpus: Corpus) -> str:
    seen = _ViewToDelete.of(request.POST)
    delete_view(corpus, seen.name, seen.revision)
    return "The view is deleted."
