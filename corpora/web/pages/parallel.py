"""A corpus's translations: linking them, a text beside its translation, and TMX."""

from typing import Literal

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from pydantic import Field

from corpora.base.options import Count, Options, PageNumber, Text
from corpora.jobs.status import status_of
from corpora.library.access import corpus_for, visible_corpora
from corpora.library.revisions import revision_of
from corpora.models import Corpus, Role
from corpora.parallel import linking
from corpora.parallel.bitexts import LinkedCorpora
from corpora.parallel.links import linked_corpora
from corpora.parallel.tmx import export_tmx
from corpora.web.access import WITH_FORM, corpus_view, may_edit
from corpora.web.addresses import Address, address
from corpora.web.downloads import attachment
from corpora.web.frame import take_form
from corpora.web.paging import page_of

_TEXTS, _ROWS = 50, 60  # on a page
_OVERLAP = 4  # rows of the next page, so that a link can be made across the break


class Shown(Options):
    other: Text = ""
    pair: Count = 0
    page: PageNumber = 1
    download: Literal["", "tmx"] = ""


class LinkingForm(Options):
    other: Text = Field(title="Translation")
    action: Literal["link", "again", "unlink"] = "link"
    match_by: Text = ""


class MendingForm(Options):
    revision: str
    action: Literal["link", "unlink"] = "link"
    left: list[Count] = Field([], max_length=1000)
    right: list[Count] = Field([], max_length=1000)
    confirm: Count | None = None  # a row's number, like `undo`
    undo: Count | None = None


def _other(request: HttpRequest, name: str) -> Corpus:
    return corpus_for(request.user, name, Role.EDITOR)


@corpus_view(Role.EDITOR, WITH_FORM)
def translations(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    shown, others = Shown.of(request.GET), linked_corpora(request.user, corpus)
    editable = [each for each in others if may_edit(request, each)]
    other = _other(request, shown.other) if shown.other else next(iter(editable), None)
    linked = LinkedCorpora(corpus, other) if other else None
    if linked and shown.download:
        name = f"{corpus.title} {corpus.language}-{linked.other.language}.tmx"
        return attachment(export_tmx(linked), name, "application/x-tmx+xml; charset=utf-8")
    if linked and shown.pair:
        return _side_by_side(request, linked, shown)

    def act(form: LinkingForm) -> Address:
        chosen = _other(request, form.other)
        if form.action == "unlink":
            linking.unlink(LinkedCorpora(corpus, chosen).alignment)
            messages.success(request, f"“{chosen.title}” is no longer linked. Both corpora are as they were.")
            return address("corpus-parallel", corpus.name)
        alignment = linking.link(corpus, chosen, form.match_by if form.action == "again" else None)
        if form.action == "again":
            linking.align_again(alignment)
        return address("corpus-parallel", corpus.name, other=chosen.name)

    unlinked = visible_corpora(request.user).exclude(pk__in=[each.pk for each in (corpus, *others)])
    context = {
        "here": address("corpus-parallel", corpus.name, other=other and other.name),
        "others": others,
        "editable": editable,
        "linked": linked,
        "linkable": [each for each in unlinked.order_by("name") if may_edit(request, each)],
    }
    if linked:
        context |= _texts(linked, shown.page)
    return take_form(request, LinkingForm, act, "parallel/translations.html", context)


def _texts(linked: LinkedCorpora, number: int) -> dict[str, object]:
    are_ready = linked.corpus.version and linked.other.version
    bitexts = linked.bitexts() if are_ready else []
    return {
        "status": status_of(linking.jobs_of(linked.alignment)),
        "are_ready": are_ready,
        "fields": linking.shared_fields(linked.corpus, linked.other),
        "methods": {each.pair.method for each in bitexts},
        "page": page_of(bitexts, number, _TEXTS),
        "unpaired": linked.unpaired(bitexts) if are_ready else [[], []],
    }


def _side_by_side(request: HttpRequest, linked: LinkedCorpora, shown: Shown) -> HttpResponseBase:
    bitext = linked.bitext(shown.pair)
    page = page_of(range(len(bitext.rows)), shown.page, _ROWS)
    numbers = range(page.items[0], page.items[-1] + 1 + _OVERLAP)
    here = address(
        "corpus-parallel", linked.corpus.name, other=linked.other.name, pair=shown.pair, page=page.page
    )
    rows = bitext.shown(numbers)

    def act(form: MendingForm) -> Address:
        if form.undo is not None:
            linked.undo(shown.pair, form.undo, numbers, form.revision)
            return here
        chosen = [form.left, form.right]
        for row in rows:
            if row.number == form.confirm:
                chosen = [[place for place, _ in side] for side in row.sides[:: linked.step]]
        linked.mend(shown.pair, chosen, numbers, form.revision, linked=form.action == "link")
        return here

    weak = bitext.weak_rows()
    later = [*weak[weak >= numbers.stop][:1], *weak[weak < numbers.start][:1]]
    context = {
        "here": here,
        "linked": linked,
        "texts": bitext.texts[:: linked.step],
        "page": page,
        "rows": rows,
        "revision": revision_of(bitext.parts(numbers)),
        "weak": len(weak),
        "next_weak": later and f"{here.but(page=later[0] // _ROWS + 1)}#row-{later[0]}",
    }
    return take_form(request, MendingForm, act, "parallel/side_by_side.html", context)
