"""What is new since an addition: a card on the corpus's page, and a page of its own."""

from contextlib import suppress
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponseBase
from pydantic import Field

from collocations.databases.tables import NotBuilt, open_tables
from collocations.entries.headwords import add_headwords
from collocations.entries.missing import MOST_ROWS, Novelty, missing_pairs, missing_words
from collocations.models import DEFAULT_DATABASE
from collocations.queries.trends.additions import added_texts, additions
from corpora.base.options import Count, Options
from corpora.base.sheets import Sheet
from corpora.base.tags import UPOS
from corpora.models import Corpus, Role
from corpora.web.access import corpus_button, corpus_view, writer
from corpora.web.downloads import download
from corpora.web.frame import show
from corpora.web.paging import Download
from corpora.web.templating import counted


class _Since(Download):
    since: Count = 0  # an upload; the default is the latest


class _Chosen(Options):
    word: list[Annotated[str, Field(pattern=f"^({'|'.join(UPOS)}):[^\\x00]+$")]] = []  # each as NOUN:role


@corpus_view(Role.LEXICOGRAPHER)
def novelties(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    wanted, uploads = _Since.of(request.GET), additions(corpus.pk)
    since = wanted.since if wanted.since in uploads else next(iter(uploads), 0)
    context: dict[str, Any] = {"uploads": uploads, "since": since, "new_words": [], "new_pairs": []}
    with suppress(NotBuilt):
        if since and (added := added_texts(open_tables(corpus, DEFAULT_DATABASE), since)):
            found = {"new_words": missing_words(corpus, added), "new_pairs": missing_pairs(corpus, added)}
            context |= found | {"added": added, "most": MOST_ROWS}
    if wanted.download:
        rows = context["new_words"] + context["new_pairs"]
        return download(wanted.download, Sheet.of(f"{corpus.title} new", Novelty, rows))
    return show(request, "trends/additions.html", context)


@corpus_button(Role.LEXICOGRAPHER, then="corpus-additions")
def take_words(request: HttpRequest, corpus: Corpus) -> str:
    named = [(word, pos) for pos, _, word in (each.partition(":") for each in _Chosen.of(request.POST).word)]
    added = add_headwords(corpus, writer(request), named).added
    return f"Added {counted(added, 'headword')}."
