"""Collocates from the web: the sketch that grows, and the sentences of its rows."""

from dataclasses import replace
from typing import Any

import xxhash
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from collocations.queries.catalogue import Query
from collocations.queries.sketch.folding import fold
from collocations.queries.sources import Source
from collocations.queries.web_sketch.looking import look_for, start_look
from collocations.queries.web_sketch.sentences import WebRowOptions, web_sentences
from collocations.queries.web_sketch.sketch import WebSketchOptions, web_sketch
from collocations.queries.words.lookup import Word
from collocations.web.query_page import QueryPage
from corpora.harvest import harvests
from corpora.harvest.access import web_access
from corpora.models import Corpus, Role
from corpora.web.access import WITH_FORM, corpus_view
from corpora.web.addresses import address
from corpora.web.frame import show, telling_failure
from corpora.web.pages.harvests import recipients

# It is for the team alone, and so not in the catalogue.
_QUERY = Query("web-sketch", "web_sketch.sketch:web_sketch", "A word's collocates on the web.")


class WebSketchPage(QueryPage):
    def answer(self, source: Source, options: WebSketchOptions) -> dict[str, Any]:
        sketch = web_sketch(source, options)
        columns, folds = fold(sketch.columns, options.open, weak_too=True)
        return {
            "result": replace(sketch, columns=columns, folds=folds),
            "other_labels": harvests.other_scheme(self.corpus),
        }

    def offer(self) -> dict[str, Any]:
        return recipients(self.corpus.language)

    def row_id(self, *names: Any) -> str:
        """By it, a row keeps its focus and its verdict while the sketch grows."""
        return f"row-{xxhash.xxh3_64_hexdigest(repr(names).encode())}"


@corpus_view(Role.LEXICOGRAPHER, WITH_FORM)
def page(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    """Only a button causes a request to the web, and never a link."""
    if request.method != "POST":
        shown = WebSketchPage(_QUERY, request, corpus)
        shown.moves = request.headers.get("HX-Trigger") != "growing"
        return shown.respond()
    options, action = WebSketchOptions.of(request.GET), request.POST.get("action")
    with telling_failure(request):
        source = Source.of(corpus, options)
        if action == "stop":
            harvests.stop(look_for(source, options.word))
        elif action or web_access().enabled:  # Otherwise the page explains.
            start_look(source, options.word, again=action == "again")
    return redirect(str(address(_QUERY.name, corpus.name, **options.changed())))


@corpus_view(Role.LEXICOGRAPHER)
def sentences(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    options = WebRowOptions.of(request.GET)
    result = web_sentences(Source.of(corpus, options), options)
    context = {
        "options": options,
        "result": result,
        "partner": Word(result.collocate, result.collocate_pos, 0),
    }
    return show(request, "web_sketch/sentences.html", context)
