"""The page on which editors say what makes a good example."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from pydantic import Field, create_model, model_validator

from collocations.queries.examples.criteria import CRITERIA
from collocations.queries.examples.preferences import DEFAULT_WEIGHTS, preferences_of, save_preferences
from corpora.base.options import Options
from corpora.library.revisions import revision_of
from corpora.models import Corpus, Role
from corpora.web.access import WITH_FORM, corpus_view
from corpora.web.frame import take_form


class _BlocklistForm(Options):
    words: str = ""
    revision: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _reset(cls, given: Any) -> Any:
        """That button leaves out the weights."""
        return {key: given[key] for key in given.keys() - DEFAULT_WEIGHTS} if "reset" in given else given


_WEIGHTS: dict[str, Any] = {
    each.key: (int, Field(each.weight, title=each.label, ge=0, le=100)) for each in CRITERIA
}
SettingsForm = create_model("SettingsForm", __base__=_BlocklistForm, **_WEIGHTS)


@corpus_view(Role.EDITOR, WITH_FORM)
def example_settings(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    def save(form: _BlocklistForm) -> None:
        save_preferences(corpus, form.model_dump(include=set(DEFAULT_WEIGHTS)), form.words, form.revision)
        messages.success(request, "Saved. Examples are now ranked by these settings.")

    saved = preferences_of(corpus)
    shown = saved.weights | {"words": "\n".join(saved.blocklist)}
    context = {"criteria": CRITERIA, "revision": revision_of(saved.parts), "saved": shown}
    return take_form(request, SettingsForm, save, "concordance/example_settings.html", context)
