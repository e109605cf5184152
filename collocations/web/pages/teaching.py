"""What the team and teachers prepare for learners: exercises, graded lists and the list of levels."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import path

from collocations.learners.catalogue import EXERCISES, GRADED
from collocations.learners.exercises import sets
from collocations.learners.exercises.exercises import ExerciseOptions, exercises
from collocations.learners.exercises.exports import FORMATS
from collocations.learners.levels import word_lists
from collocations.learners.levels.bands import BAND_ENDS
from collocations.learners.levels.levels import level_names
from collocations.learners.levels.lists import LONGEST_TEXT
from collocations.queries.sources import Source
from collocations.web.learners.exercises import exercise_file
from collocations.web.query_page import QueryPage
from corpora.base.errors import UserError
from corpora.base.options import Options, Text
from corpora.base.spelling import shortened
from corpora.models import Corpus, Role
from corpora.web.access import SENDING, corpus_button, corpus_view
from corpora.web.addresses import address, public_address
from corpora.web.frame import show, show_to_copy


class GradedPage(QueryPage):
    longest_text = LONGEST_TEXT

    @property
    def levels(self) -> dict[str, str]:
        """For a menu."""
        names, are_bands = level_names(self.corpus)
        return {"": "all"} | {name: f"up to {'band ' * are_bands}{name}" for name in names[:-1]}


class ExercisesPage(GradedPage):
    formats = FORMATS

    def file(self, file_type: str, source: Source, options: Any) -> HttpResponseBase:
        return exercise_file(
            file_type, shortened(options.words), exercises(source, options).items, self.corpus
        )


class _ShareForm(Options):
    title: Text = ""
    seen: str = ""


@corpus_view(Role.EDITOR, SENDING)
def share(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    options, form = ExerciseOptions.of(request.GET), _ShareForm.of(request.POST)
    shared = sets.share(Source.of(corpus, options, request.user), options, form.title, form.seen.split())
    link = public_address(request, address("shared-exercises", shared.token))
    show_to_copy(request, "Whoever has this link can do the exercises.", link)
    return HttpResponseRedirect(str(address("sets", corpus.name)))


@corpus_view(Role.EDITOR)
def shared_sets(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    return show(request, "teaching/sets.html", {"sets": sets.shared_sets(corpus), "formats": FORMATS})


@corpus_button(Role.EDITOR, then="sets")
def withdraw(request: HttpRequest, corpus: Corpus, number: int) -> str:
    sets.withdraw(corpus, number)
    return "The set is withdrawn. Within a minute, its link leads nowhere."


@corpus_view(Role.EDITOR)
def levels(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    return show(
        request, "teaching/levels.html", {"kept": word_lists.word_list_of(corpus), "bands": BAND_ENDS}
    )


@corpus_button(Role.EDITOR, then="levels")
def upload_levels(request: HttpRequest, corpus: Corpus) -> str:
    if not (file := request.FILES.get("file")):
        raise UserError("No file was chosen. Choose a CSV or XLSX file.")
    return word_lists.save_word_list(corpus, file.name or "", file).summary


@corpus_button(Role.EDITOR, then="levels")
def remove_levels(request: HttpRequest, corpus: Corpus) -> str:
    word_lists.remove_word_list(corpus)
    return "The list is removed. Words are in bands of frequency again."


ROUTES = [
    ExercisesPage.route(EXERCISES),
    GradedPage.route(GRADED),
    path("exercises/sets", shared_sets, name="sets"),
    path("exercises/share", share, name="sets-share"),
    path("exercises/sets/<int:number>/withdraw", withdraw, name="sets-withdraw"),
    path("levels", levels, name="levels"),
    path("levels/upload", upload_levels, name="levels-upload"),
    path("levels/remove", remove_levels, name="levels-remove"),
]
