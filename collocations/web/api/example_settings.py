"""What makes a good example, in the API."""

from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema

from collocations.queries.examples.preferences import preferences_of, save_preferences
from corpora.library.access import corpus_for
from corpora.library.revisions import REVISION_HELP, revision_of
from corpora.models import Corpus, Role
from corpora.web.api.common import json_response

router = Router(tags=["concordances"])


class ExampleSettings(Schema):
    weights: dict[str, int] = {}
    blocklist: list[str] = []
    revision: str | None = Field(None, description=REVISION_HELP)


def _settings_of(corpus: Corpus) -> HttpResponse:
    preferences = preferences_of(corpus)
    return json_response(vars(preferences) | {"revision": revision_of(preferences.parts)})


@router.get("/corpora/{corpus}/example-settings", response=ExampleSettings)
def example_settings(request: HttpRequest, corpus: str) -> HttpResponse:
    """The weights and the blocklist by which examples are ranked."""
    return _settings_of(corpus_for(request.user, corpus))


@router.put("/corpora/{corpus}/example-settings", response=ExampleSettings)
def set_example_settings(request: HttpRequest, corpus: str, settings: ExampleSettings) -> HttpResponse:
    """For editors. A weight that is left out returns to its default."""
    found = corpus_for(request.user, corpus, Role.EDITOR)
    save_preferences(found, settings.weights, "\n".join(settings.blocklist), settings.revision)
    return _settings_of(found)
