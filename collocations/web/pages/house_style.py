"""The page on which editors set the house style and the team's labels."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from collocations.counting.columns import ROLES
from collocations.entries.dictionary import sample_entry
from collocations.entries.labels import labels_of
from collocations.entries.models import Candidate
from collocations.entries.style import (
    OWN_KINDS,
    Form,
    Heading,
    Naming,
    Short,
    Style,
    save_style,
    style_of,
    style_parts,
)
from collocations.models import DEFAULT_DATABASE
from collocations.web.query_page import types_in
from corpora.base.errors import UserError
from corpora.base.options import Options
from corpora.library.revisions import revision_of
from corpora.models import Corpus, Role
from corpora.web.access import WITH_FORM, corpus_view
from corpora.web.frame import take_form

_SIGNS, _WORDS = (
    ("within", "between", "example", "see", "translation"),
    ("noun", "verb", "adjective", "adverb"),
)


class _Rows(Options):
    kind: Sequence[Short] = ()
    text: Sequence[Short] = ()
    form: Sequence[Form] = ()
    was: Sequence[Short] = ()
    label: Sequence[Short] = ()
    revision: str | None = None
    delete_used: bool = False
    reset: bool = False


class _Settings(Options, Style):
    """Without the headings."""


def _kinds(corpus: Corpus) -> dict[str, str]:
    """What the sketch calls each kind of collocation that this corpus has."""
    judged = Candidate.objects.filter(corpus=corpus, chain=[]).exclude(collocate_pos="").exclude(type="")
    rows = judged.order_by("type", "role").distinct("type", "role").values_list("type", "role", "heading")
    kinds = {f"{kind}:{role}": heading for kind, role, heading in rows}
    for each in types_in(corpus, DEFAULT_DATABASE):
        kinds |= {f"{each.key}:{role}": each.heading(role) for role in ROLES[: 1 if each.symmetric else 2]}
    return kinds | OWN_KINDS


@corpus_view(Role.EDITOR, WITH_FORM)
def house_style(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    def save(rows: _Rows) -> None:
        if not len(rows.kind) == len(rows.text) == len(rows.form) or len(rows.was) != len(rows.label):
            raise UserError("Part of the form is missing. Reload the page.")
        headings = [
            Heading(kind=kind, text=text, form=form)
            for kind, text, form in zip(rows.kind, rows.text, rows.form, strict=True)
        ]
        # What is left empty here is meant to be empty.
        empty = {name: "" for name in (*_SIGNS, *_WORDS) if not request.POST.get(name)}
        chosen = _Settings.of({"group_names": False, **request.POST.dict(), "headings": headings}).but(
            **empty
        )
        listed = [Naming(was=was, name=name) for was, name in zip(rows.was, rows.label, strict=True)]
        save_style(
            corpus, Style() if rows.reset else chosen, listed, rows.revision, delete_used=rows.delete_used
        )
        messages.success(request, "Saved. Entries are now printed in this style.")

    style, labels, kinds = style_of(corpus), labels_of(corpus), _kinds(corpus)
    known = {each.kind for each in style.headings}
    headings = style.headings + [Heading(kind=kind) for kind in kinds if kind not in known]
    saved = style.model_dump() | {"was": labels.names, "label": labels.names}
    saved |= {name: [getattr(each, name) for each in headings] for name in Heading.model_fields}
    typed = request.POST.dict() | {
        name: request.POST.getlist(name) for name in ("was", "label", *Heading.model_fields)
    }
    context = {
        "shown": typed if request.method == "POST" else saved,
        "revision": revision_of(style_parts(style, labels)),
        "kinds": kinds,
        "titles": {name: field.title for name, field in Style.model_fields.items()},
        "signs": _SIGNS,
        "words": _WORDS,
        "style": style,
        "sample": sample_entry(corpus),
    }
    return take_form(request, _Rows, save, "entries/house_style.html", context)
