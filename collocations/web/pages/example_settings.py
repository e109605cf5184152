"""The page on which editors say what makes a good example."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from collocations.queries.examples.criteria import CRITERIA
from collocations.queries.examples.preferences import preferences_of, save_preferences
from corpora.base.errors import UserError
from corpora.library.revisions import revision_of
from corpora.models import Corpus, Role
from corpora.web.access import corpus_view
from corpora.web.pages.requests import status_after


class WeightsForm(forms.Form):
    def __init__(self, data: dict[str, str] | dict[str, int]) -> None:
        super().__init__(data)
        for criterion in CRITERIA:
            self.fields[criterion.key] = forms.IntegerField(
                label=criterion.label, min_value=0, max_value=100, initial=criterion.weight
            )


@require_http_methods(["GET", "HEAD", "POST"])
@corpus_view(Role.EDITOR)
def example_settings(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    preferences, problem = preferences_of(corpus), None
    form, words = WeightsForm(preferences.weights), "\n".join(preferences.blocklist)
    if request.method == "POST":
        form, words, reset = (
            WeightsForm(request.POST.dict()),
            request.POST.get("words", ""),
            "reset" in request.POST,
        )
        try:
            if reset or form.is_valid():
                save_preferences(
                    corpus, {} if reset else form.cleaned_data, words, request.POST.get("revision")
                )
                messages.success(request, "Saved. Examples are now ranked by these settings.")
                return redirect("concordance-settings", corpus.name)
        except UserError as error:
            problem = error
    context = {
        "corpus": corpus,
        "form": form,
        "words": words,
        "problem": problem,
        "revision": revision_of(preferences.parts),
    }
    status = 400 if form.errors else status_after(problem)
    return render(request, "evidence/settings.html", context, status=status)
