"""The list of corpora, and a corpus's own page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpora.access import corpus_view, visible_corpora
from corpora.models import Corpus


def home(request: HttpRequest) -> HttpResponse:
    return render(request, "corpora/home.html", {"corpora": visible_corpora(request.user)})


@corpus_view()
def corpus(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    return redirect("sketch", corpus.name)
