"""Exercises as learners do them: from a public corpus, or a set that a teacher has shared."""

from collections.abc import Sequence
from functools import partial

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from collocations.learners.exercises.exercises import (
    ExerciseOptions,
    Exercises,
    Kinds,
    Words,
    any_exercises,
    exercises,
)
from collocations.learners.exercises.exports import FORMATS
from collocations.learners.exercises.items import Item
from collocations.learners.exercises.sets import items_in, shared_set
from collocations.learners.levels.levels import levels_of
from collocations.learners.remembering import remembered
from collocations.queries.examples.preferences import preferences_of
from collocations.queries.sources import Source
from collocations.queries.words.lookup import UnknownWord
from collocations.web.learners.frame import asked, learners_view, public_corpus, show
from corpora.base.errors import UserError
from corpora.base.facts import main_code
from corpora.models import Corpus
from corpora.web.addresses import address
from corpora.web.downloads import attachment


class PracticeOptions(ExerciseOptions):
    words: Words = ""
    kind: Kinds = "mixed"


def exercise_file(kind: str, title: str, items: Sequence[Item], corpus: Corpus) -> HttpResponseBase:
    if kind not in FORMATS:
        raise UserError(f"Exercises can be downloaded as {', '.join(FORMATS)}.")
    if not items:
        raise UserError("There are no exercises to download. Choose other words, or another level.")
    written = FORMATS[kind]
    content = written.write(title, items, corpus.language)
    return attachment([content], f"{title}.{written.suffix}", written.content_type)


@learners_view
def practice(request: HttpRequest, corpus: str) -> HttpResponse:
    found = public_corpus(corpus)
    options = asked(PracticeOptions, request)
    source = Source.of(found, options, AnonymousUser())
    levels = levels_of(source)
    # A link from a dictionary may bring the level of an earlier list.
    options = options.but(level=options.level if options.level in levels.names else "")
    work = partial(exercises if options.words else any_exercises, source, options)
    try:
        made = remembered(source, preferences_of(found), "practice", options.model_dump_json(), work=work)
    except UnknownWord:
        made = Exercises(unknown=[options.words])
    home = {"name": found.title, "address": address("practice", found.name, lang=request.GET.get("lang"))}
    context = {
        "home": home,
        "options": options,
        "levels": levels,
        "made": made,
        "scope": f"corpus {found.name}",
    }
    context |= {"items": made.items, "language": found.language}
    return show(request, "learners/practice.html", context, main_code(found.language))


@learners_view
def shared(request: HttpRequest, token: str) -> HttpResponseBase:
    """Nothing here names the corpus, which may be private."""
    found = shared_set(token)
    items, language = items_in(found), main_code(found.corpus.language)
    if kind := request.GET.get("download"):
        return exercise_file(kind, found.title, items, found.corpus)
    context = {
        "title": found.title,
        "scope": f"set {token}",
        "items": items,
        "language": found.corpus.language,
    }
    return show(request, "learners/shared_set.html", context, language)
