"""What the pages of trends add to their queries, and the marks that a sketch fetches."""

from django.http import HttpRequest, HttpResponse

from collocations.queries.sources import Source
from collocations.queries.trends.history import HistoryOptions, changed_collocates
from collocations.queries.trends.timeline import TimeOptions, Undated
from collocations.web.charts.time_lines import bars, draw_history
from collocations.web.pages.comparing import PARTS_OF_SPEECH
from collocations.web.query_page import QueryPage, types_in
from corpora.models import Corpus
from corpora.web.access import corpus_view
from corpora.web.api.routes import json_response


def _factor(change: float) -> str:
    size = max(change, 1 / change)
    return f"{'×' if change > 1 else '÷'} {size:,.{int(size < 10)}f}"


class TimePage(QueryPage):
    bars, draw_history, factor = staticmethod(bars), staticmethod(draw_history), staticmethod(_factor)
    parts_of_speech = {tags: name for tags, name in PARTS_OF_SPEECH.items() if "," not in tags}

    def type_labels(self, options: TimeOptions) -> dict[str, str]:
        return {each.key: each.label for each in types_in(self.corpus, options.database)}


@corpus_view()
def marks(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """For the rows of a sketch that have changed."""
    options = HistoryOptions.of(request.GET)
    try:
        changed = changed_collocates(Source.of(corpus, options), options)
    except Undated:
        changed = []
    return json_response(
        [
            {
                "row": [each.type, each.role, each.preposition or "", each.word, each.pos],
                "direction": each.direction,
                "change": _factor(each.change or 1),
            }
            for each in changed
        ]
    )
