"""Reading and removing texts, and editing their metadata."""

from collections.abc import Sequence
from typing import Annotated

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from pydantic import Field

from corpora.base.options import Options
from corpora.base.sheets import Sheet
from corpora.base.spelling import clean
from corpora.library import duplicates
from corpora.library.metadata_edits import set_metadata
from corpora.library.parts import check_own_texts
from corpora.library.removal import remove_texts
from corpora.library.revisions import revision_of
from corpora.library.texts import matching, sentences_of, text_row, texts_sheet
from corpora.models import Corpus, Role
from corpora.web.access import WITH_FORM, corpus_button, corpus_view
from corpora.web.downloads import download
from corpora.web.frame import show, take_form, wants_part
from corpora.web.paging import Listing, page_of
from corpora.web.templating import counted

_SENTENCES_PER_PAGE = 100
_Id = Annotated[int, Field(ge=0, lt=2**63)]


class TextSearch(Options):
    q: str = ""
    after: _Id = 0
    before: _Id = 0
    download: str = "csv"


class RemovalForm(Options):
    text: list[_Id] = []
    matching: str = ""  # all that this search finds, in place of the ticked texts
    revision: str = ""  # of the list of duplicates


class MetadataForm(Options):
    key: Sequence[str] = ()
    value: Sequence[str] = ()
    revision: str | None = None

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [pair for pair in zip(self.key, self.value, strict=False) if any(pair)]


@corpus_view()
def listing(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    search = TextSearch.of(request.GET)
    return download(search.download, texts_sheet(corpus, search.q))


@corpus_button(Role.EDITOR, then="corpus")
def remove(request: HttpRequest, corpus: Corpus) -> None:
    query = clean((form := RemovalForm.of(request.POST)).matching)
    texts = matching(corpus, query) if query else matching(corpus).filter(pk__in=form.text)
    if count := remove_texts(corpus, texts):
        messages.success(request, f"Removed {counted(count, 'text')}.")
    else:
        messages.warning(request, "Nothing was removed. Tick the texts that should go.")


@corpus_view(Role.EDITOR, WITH_FORM)
def text(request: HttpRequest, corpus: Corpus, text_id: int) -> HttpResponse:
    def save(form: MetadataForm) -> None:
        set_metadata(corpus, text_id, form.pairs, form.revision)
        messages.success(request, "The metadata is saved.")

    check_own_texts(corpus)
    found = text_row(corpus, text_id)
    paged = page_of(range(found.sentences or 0), Listing.of(request.GET).page, _SENTENCES_PER_PAGE)
    file, written = corpus.texts.filter(pk=text_id).values_list("file__name", "written").first() or ("", {})
    context = {
        "text": found,
        "file": file,
        "written": {key: old for key, (old, new) in written.items() if old != new == found.metadata.get(key)},
        "revision": revision_of(found.metadata),
        "sentences": paged.items and sentences_of(corpus, found, paged.items[0], _SENTENCES_PER_PAGE),
        "paged": paged,
    }
    return take_form(request, MetadataForm, save, "corpora/text.html", context)


@corpus_view(Role.EDITOR)
def near_duplicates(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    if (wanted := Listing.of(request.GET)).download:
        copies = duplicates.duplicates(corpus, size=None).copies
        rows = ((each.original, each.name, each.share, each.tokens) for each in copies)
        header = ["original", "copy", "share in common", "tokens in the copy"]
        return download(wanted.download, Sheet(f"{corpus.title} duplicates", header, rows))
    found = duplicates.duplicates(corpus, size=0)
    if wants_part(request):
        return show(request, "corpora/duplicates_notice.html", {"found": found})
    paged = page_of(range(found.texts), wanted.page, duplicates.PAGE)
    found = duplicates.duplicates(corpus, (paged.page - 1) * duplicates.PAGE)
    return show(request, "corpora/duplicates.html", {"found": found, "paged": paged})


@corpus_button(Role.EDITOR, then="corpus")
def remove_copies(request: HttpRequest, corpus: Corpus) -> str:
    count = duplicates.remove_duplicates(corpus, RemovalForm.of(request.POST).revision)
    return f"Removed {counted(count, 'text')}. One of each group stays."
