"""The plain look-up of a public corpus."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse

from collocations.entries.style import Style
from collocations.learners.levels.levels import levels_of
from collocations.learners.look_up import Collocation, LookUpOptions, plain_look_up, source_for_learners
from collocations.queries.words.lookup import UnknownWord
from collocations.web.learners.frame import asked, learners_view, linking, public_corpus, show
from corpora.base.facts import main_code

_HEADINGS = {each.kind: each.text for each in Style().headings}
_PLACES = list(dict.fromkeys(_HEADINGS.values()))


def _headed(collocations: list[Collocation]) -> dict[str, list[Collocation]]:
    """Under the headings of the default house style, which the template puts in plain words."""
    headed: dict[str, list[Collocation]] = {heading: [] for heading in _PLACES}
    for each in collocations:
        headed.setdefault(_HEADINGS.get(each.kind, each.heading), []).append(each)
    return {heading: own for heading, own in headed.items() if own}


@learners_view
def look_up(request: HttpRequest, corpus: str) -> HttpResponse:
    source = source_for_learners(public_corpus(corpus), AnonymousUser())
    levels, options = levels_of(source), asked(LookUpOptions, request)
    context: dict[str, Any] = {
        "corpus": source.corpus,
        "home": {"name": source.corpus.title, "address": linking(request)("look-up", corpus)},
        "levels": levels,
        "typed": options.word,
    }
    if options.word:
        # A link may outlive the level that it names.
        level = options.level if options.level in levels.names else ""
        try:
            result = plain_look_up(source, options.but(level=level))
            context |= {"result": result, "headed": _headed(result.collocations)}
        except UnknownWord as unknown:
            context["suggestions"] = unknown.suggestions
    return show(request, "learners/look_up.html", context, main_code(source.corpus.language))
