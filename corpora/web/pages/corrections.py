"""The list of a corpus's corrections, where an editor adds and undoes them."""

from dataclasses import astuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from corpora.base.options import Count, Options, PageNumber
from corpora.base.sheets import Sheet
from corpora.base.tags import TAG_NAMES
from corpora.jobs.status import corpus_status
from corpora.library.corrections import correct_word, listed_for, undo_correction
from corpora.library.mistakes import dismiss, likely_mistakes
from corpora.models import Corpus, Role
from corpora.web.access import SENDING, corpus_view, may_edit, writer
from corpora.web.addresses import Address, address
from corpora.web.downloads import download
from corpora.web.frame import take_form
from corpora.web.paging import Listing, page_of

_SUGGESTIONS = 30  # on a page


class Shown(Options):
    page: PageNumber = 1
    dismissed: bool = False


class CorrectionForm(Options):
    word: str = ""
    pos: str = ""
    to_word: str = ""
    to_pos: str = ""
    undo: Count | None = None
    dismiss: bool | None = None


def _page(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    shown = Shown.of(request.GET)
    here = address("team-corrections", corpus.name, **shown.changed())

    def act(form: CorrectionForm) -> Address:
        if form.undo is not None:
            undo_correction(corpus, form.undo)
            messages.success(request, "The correction is undone.")
        elif form.dismiss is not None:
            dismiss(corpus, form.word, form.pos, dismissed=form.dismiss)
        else:
            made = correct_word(corpus, writer(request), form.word, form.pos, form.to_word, form.to_pos)
            messages.success(
                request,
                f"“{made.word}” ({TAG_NAMES[made.pos]}) counts as “{made.to_word}” "
                f"({TAG_NAMES[made.to_pos]}) as soon as the databases are rebuilt.",
            )
        return here

    mistakes = likely_mistakes(corpus) if may_edit(request, corpus) else []
    context = {
        "here": here,
        "shown": shown,
        "suggested": page_of(
            [each for each in mistakes if each.dismissed == shown.dismissed], shown.page, _SUGGESTIONS
        ),
        "dismissed": sum(each.dismissed for each in mistakes),
        "corrections": listed_for(corpus, request.user)[::-1],
        "status": corpus_status(corpus),
        "typed": CorrectionForm.as_typed(request.POST or request.GET),  # A sketch's link names its word.
        "tags": TAG_NAMES,
    }
    return take_form(request, CorrectionForm, act, "team/corrections.html", context)


@corpus_view()
def listing(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    if kind := Listing.of(request.GET).download:
        rows = ([*astuple(each)[1:-1], f"{each.created:%F}"] for each in listed_for(corpus, request.user))
        header = ["word", "pos", "to_word", "to_pos", "user", "date"]
        return download(kind, Sheet(f"{corpus.title} corrections", header, rows))
    return _page(request, corpus)


change = corpus_view(Role.EDITOR, SENDING)(_page)
