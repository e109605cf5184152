"""Collocates from the web in the API."""

from typing import Any

from ninja import Query, Schema
from pydantic import Field

from collocations.counting.columns import PairRole
from collocations.queries.options import SourceOptions
from collocations.queries.sources import Source
from collocations.queries.web_sketch.looking import look_for, start_look
from collocations.queries.web_sketch.sentences import WebRowOptions, WebSentences, web_sentences
from collocations.queries.web_sketch.sketch import WebItem, WebSketchOptions, web_sketch
from corpora.base.options import Text
from corpora.harvest.harvests import Summary, stop, summary
from corpora.models import Corpus, Role
from corpora.web.api.routes import Routes

routes = Routes("web", Role.LEXICOGRAPHER)

_PATH = "/corpora/{corpus}/web-sketch"


class Looked(SourceOptions):
    word: Text


class Looking(Looked):
    again: bool = Field(False, description="Search anew, and forget the pages of an earlier look.")


class WebColumn(Schema):
    type: str
    role: PairRole
    label: str
    candidates: int
    items: list[WebItem]
    preposition: str = ""


class SketchFromTheWeb(Schema):
    word: str
    pos: str
    measure: str
    look: Summary
    frequency: int
    tags: dict[str, int]
    pages: int
    sites: int
    min_freq: int
    columns: list[WebColumn]


@routes.post(_PATH, status=202)
def look_on_the_web(corpus: Corpus, body: Looking) -> Summary:
    """Search the web for a word and its forms. An earlier look serves, and one that has stopped goes on."""
    return summary(start_look(Source.of(corpus, body), body.word, again=body.again))


@routes.get(_PATH, response=SketchFromTheWeb)
def sketch_from_the_web(corpus: Corpus, options: Query[WebSketchOptions]) -> dict[str, Any]:
    """The sketch of what has been found. It grows while the `state` of its `look` is `fetching`."""
    return web_sketch(Source.of(corpus, options), options).as_json()


@routes.get(f"{_PATH}/sentences")
def sentences_from_the_web(corpus: Corpus, options: Query[WebRowOptions]) -> WebSentences:
    """A row's sentences. Each `source` is the address of a page."""
    return web_sentences(Source.of(corpus, options), options)


@routes.post(f"{_PATH}/stop")
def stop_looking(corpus: Corpus, body: Looked) -> Summary:
    """What has been found stays."""
    stop(harvest := look_for(Source.of(corpus, body), body.word))
    return summary(harvest)
