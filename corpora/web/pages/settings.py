"""Renaming, publishing, limiting and deleting a corpus."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpora.base import limits
from corpora.base.spelling import clean
from corpora.library.catalogue import rename_corpus, set_limits, set_public, sharing_parts, typed_lines
from corpora.library.removal import delete_corpus
from corpora.library.revisions import revision_of
from corpora.library.texts import matching
from corpora.models import Corpus, Role
from corpora.web.access import corpus_view
from corpora.web.api.common import writer
from corpora.web.pages import hooks
from corpora.web.pages.requests import telling_failure


@corpus_view(Role.OWNER)
def settings(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    if request.method != "POST":
        sections = hooks.rendered(hooks.SETTINGS_SECTIONS, request, corpus)
        revision = revision_of(sharing_parts(corpus))
        context = {"corpus": corpus, "sections": sections, "limits": limits, "revision": revision}
        return render(request, "corpora/settings.html", context)
    with telling_failure(request):
        if "name" in request.POST:
            rename_corpus(corpus, request.POST["name"], writer(request))
            messages.success(request, f"The corpus is now called “{corpus.title}”.")
        if "visibility" in request.POST:
            set_public(corpus, request.POST["visibility"] == "public", request.POST.get("revision"))
            messages.success(request, f"The corpus is {'public' if corpus.public else 'private'}.")
        if "lines" in request.POST:
            lines = typed_lines(request.POST["lines"]) if "bound" in request.POST else None
            set_limits(corpus, lines, "budget" in request.POST, request.POST.get("revision"))
            messages.success(request, "The limits for readers are saved.")
    return redirect("corpus-settings", corpus.name)


@corpus_view(Role.OWNER)
def delete(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    if request.method == "POST":
        if clean(request.POST.get("name", "")) == corpus.title:
            delete_corpus(corpus)
            messages.success(request, f"The corpus “{corpus.title}” is deleted.")
            return redirect("home")
        messages.error(request, "Nothing was deleted. Type the corpus's name exactly as it stands here.")
    lines = hooks.rendered(hooks.DELETION_LINES, request, corpus)
    return render(
        request, "corpora/delete.html", {"corpus": corpus, "texts": matching(corpus).count(), "lines": lines}
    )
