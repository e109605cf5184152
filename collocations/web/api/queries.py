"""Each kind of query in the API."""

from typing import Annotated, Any

import ninja
from django.http import HttpRequest, HttpResponse

from collocations.learners.catalogue import EXERCISES, GRADED
from collocations.queries.catalogue import QUERIES, Query, as_json
from collocations.queries.options import Slicing
from collocations.queries.sources import Source
from corpora.base.errors import UserError
from corpora.library.access import corpus_for
from corpora.web.api.routes import json_response

_OWN_ROUTES = {"sketch"}  # A saved view may choose its database.
_OTHER_PATHS = {"senses": "sketch/senses"}  # An entry's senses are added at the plain one.

router = ninja.Router(tags=["queries"])


def _add(query: Query) -> None:
    def answer(request: HttpRequest, corpus: str, options: Any) -> HttpResponse:
        source = Source.of(corpus_for(request.user, corpus), options, request.user)
        if request.GET.get("where") and not isinstance(options, Slicing):
            raise UserError("This query counts a whole database. Leave out “where”, or build one with it.")
        return json_response(as_json(query.run(source, options)))

    answer.__name__, answer.__doc__ = query.name.replace("-", "_"), query.summary
    answer.__annotations__["options"] = Annotated[query.options, ninja.Query()]
    # A result with `as_json` describes that with the class `Json`.
    described = getattr(query.result, "Json", query.result)
    path = _OTHER_PATHS.get(query.name, query.path)
    router.get(f"/corpora/{{corpus}}/{path}", response=described)(answer)


for _query in (*QUERIES.values(), EXERCISES, GRADED):
    if _query.name not in _OWN_ROUTES:
        _add(_query)
