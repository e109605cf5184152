"""Reading and removing texts, and editing their metadata."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.library.metadata import fields
from corpora.library.metadata_edits import apply_table, set_metadata
from corpora.library.removal import remove_texts
from corpora.library.revisions import revision_of
from corpora.library.texts import REVISION_COLUMN, matching, sentences_of, text_row, texts_download
from corpora.models import Corpus, Role
from corpora.web.access import corpus_view
from corpora.web.pages.overview import neighbours
from corpora.web.pages.requests import number, status_after, telling_failure

_SENTENCES_PER_PAGE = 100
_EMPTY_FIELDS = 2


@corpus_view()
def download(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    with telling_failure(request):
        return texts_download(corpus, request.GET.get("q", ""), request.GET.get("format", "csv"))
    return redirect(corpus)


@corpus_view(Role.EDITOR)
@require_POST
def remove(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    if query := clean(request.POST.get("matching", "")):
        texts = matching(corpus, query)
    else:
        texts = matching(corpus).filter(pk__in=list(map(number, request.POST.getlist("text"))))
    if count := remove_texts(corpus, texts):
        messages.success(request, f"Removed {count:,} text{pluralize(count)}.")
    else:
        messages.warning(request, "Nothing was removed. Tick the texts that should go.")
    return redirect(corpus)


@corpus_view(Role.EDITOR)
def text(request: HttpRequest, corpus: Corpus, text_id: int) -> HttpResponse:
    found, problem = text_row(corpus, text_id), None
    given = list(found.metadata.items())
    if request.method == "POST":
        given = list(zip(request.POST.getlist("key"), request.POST.getlist("value"), strict=False))
        try:
            set_metadata(corpus, text_id, given, request.POST.get("revision"))
        except UserError as failure:
            problem = failure
        else:
            messages.success(request, "The metadata is saved.")
            return redirect("corpus-text", corpus.name, text_id)
    start = number(request.GET.get("start"))
    context = {
        "corpus": corpus,
        "text": found,
        "file": corpus.texts.filter(pk=text_id).values_list("file__name", flat=True).first(),
        "fields": [field for field in given if any(field)] + [("", "")] * _EMPTY_FIELDS,
        "problem": problem,
        "revision": revision_of(found.metadata),
        "start": start,
        "sentences": sentences_of(corpus, found, start, _SENTENCES_PER_PAGE),
    } | neighbours(start, _SENTENCES_PER_PAGE, found.sentences or 0)
    return render(request, "corpora/text.html", context, status=status_after(problem))


@corpus_view(Role.EDITOR)
def metadata(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    if request.method != "POST":
        return render(request, "corpora/metadata.html", {"corpus": corpus, "fields": fields(corpus.pk, 12)})
    with telling_failure(request):
        if not (files := request.FILES.getlist("table")):
            raise UserError("Choose a table first.")
        result = apply_table(corpus, files[0].name or "table", files[0])
        messages.success(
            request,
            f"Set {', '.join(result.fields)[:300]} for {result.texts:,} text{pluralize(result.texts)}.",
        )
        if count := result.unmatched:
            examples = ", ".join(result.examples)
            messages.warning(
                request, f"{count:,} row{pluralize(count)} named no text of this corpus: {examples}."
            )
        if count := result.kept:
            messages.warning(
                request,
                f"Collex kept {count:,} value{pluralize(count)} that had been changed since this table was "
                f"downloaded: {'; '.join(result.kept_examples)}. To replace such values too, delete the "
                f"column “{REVISION_COLUMN}” and upload the table again.",
            )
    return redirect("corpus-metadata", corpus.name)
