"""What the list of terms adds to its query: the team's buttons, TBX, and the way to the headword list."""

from itertools import islice
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from collocations.entries.exports.tbx import tbx
from collocations.entries.term_decisions import term_decisions
from collocations.queries.sources import Source
from collocations.queries.terms.terms import TermList, TermOptions, term_list
from collocations.web.pages.entries import Taken, list_headwords
from collocations.web.query_page import QueryPage
from corpora.models import Corpus, Role
from corpora.web.access import corpus_button
from corpora.web.downloads import attachment


class TermsPage(QueryPage):
    def answer(self, source: Source, options: TermOptions) -> dict[str, Any]:
        result = term_list(source, options)
        keys = [item.key for item in result.items]
        return {
            "result": result,
            "decisions": term_decisions(self.corpus, keys) if source.is_for_team else None,
        }

    def file(self, file_type: str, source: Source, options: TermOptions) -> HttpResponseBase:
        if file_type != "tbx":
            return super().file(file_type, source, options)
        content = tbx(self.corpus, TermList(source, options))
        return attachment(content, f"{self.corpus.title} terms.tbx", "application/x-tbx")


@corpus_button(Role.LEXICOGRAPHER, then="entries")
def to_headword_list(request: HttpRequest, corpus: Corpus) -> str:
    options, taken = TermOptions.of(request.GET), Taken.of(request.POST)
    terms = TermList(Source.of(corpus, options, request.user), options)
    wanted = islice((term for term in terms if term.verdict != "reject"), taken.count)
    return list_headwords(request, corpus, [term.headword for term in wanted])
