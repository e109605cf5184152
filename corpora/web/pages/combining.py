"""Combining corpora, and changing a combination's parts."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.http import require_http_methods
from pydantic import Field

from corpora.base.options import Options, Text
from corpora.base.schemes import SCHEMES
from corpora.library.access import closed_combination, visible_corpora
from corpora.library.combining import combine, misfit, revision_parts, set_parts
from corpora.library.parts import check_combined, parts_of
from corpora.library.revisions import revision_of
from corpora.models import Corpus, Role
from corpora.web.access import WITH_FORM, corpus_view, writer
from corpora.web.addresses import Address, address
from corpora.web.frame import take_form


class PartsForm(Options):
    name: Text = Field("", title="Name")
    part: list[Text] = Field([], max_length=1000)
    visibility: str = "private"
    revision: str | None = None


def _offer(request: HttpRequest, whole: Corpus | None = None) -> dict[str, Any]:
    """The corpora that could be parts, by their language and their scheme."""
    present = [each.corpus for each in parts_of(whole)] if whole else []
    visible = visible_corpora(request.user).filter(combined=False).order_by("language", "scheme", "name")
    kinds: dict[tuple[str, str], list[Corpus]] = {}
    for each in visible:
        if each in present or (each.version_id and each.scheme and not (whole and misfit(each, whole))):
            kinds.setdefault((each.language, SCHEMES[each.scheme or "other"].name), []).append(each)
    ticked = [each.name for each in present if each in visible]
    return {"kinds": kinds, "whole": whole, "ticked": ticked, "unreadable": len(present) - len(ticked)}


@require_http_methods(WITH_FORM)
@login_required
def new(request: HttpRequest) -> HttpResponse:
    def save(form: PartsForm) -> Address:
        corpus = combine(form.name, form.part, writer(request), public=form.visibility == "public")
        return address("corpus", corpus.name)

    return take_form(request, PartsForm, save, "corpora/combine.html", _offer(request))


@require_http_methods(WITH_FORM)
def parts(request: HttpRequest, corpus: str) -> HttpResponseBase:
    closed = closed_combination(request.user, corpus)
    return (
        _choose(request, closed) if closed else corpus_view(Role.OWNER, WITH_FORM)(_choose)(request, corpus)
    )


def _choose(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    def save(form: PartsForm) -> Address:
        set_parts(corpus, form.part, writer(request), form.revision)
        messages.success(request, "The parts are saved.")
        return address("corpus", corpus.name)

    check_combined(corpus)
    context = _offer(request, corpus) | {"revision": revision_of(revision_parts(corpus))}
    return take_form(request, PartsForm, save, "corpora/combine.html", context)
