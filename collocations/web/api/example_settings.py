"""What makes a good example, in the API."""

from ninja import Field, Schema

from collocations.queries.examples.preferences import preferences_of, save_preferences
from corpora.library.revisions import REVISION_HELP, revision_of
from corpora.models import Corpus, Role
from corpora.web.api.routes import Routes

routes = Routes("concordances")


class ExampleSettings(Schema):
    weights: dict[str, int] = {}
    blocklist: list[str] = []
    revision: str | None = Field(None, description=REVISION_HELP)


def _settings_of(corpus: Corpus) -> ExampleSettings:
    preferences = preferences_of(corpus)
    return ExampleSettings(**vars(preferences), revision=revision_of(preferences.parts))


@routes.get("/corpora/{corpus}/example-settings")
def example_settings(corpus: Corpus) -> ExampleSettings:
    """The weights and the blocklist by which examples are ranked."""
    return _settings_of(corpus)


@routes.put("/corpora/{corpus}/example-settings", Role.EDITOR)
def set_example_settings(corpus: Corpus, settings: ExampleSettings) -> ExampleSettings:
    """For editors. A weight that is left out returns to its default."""
    save_preferences(corpus, settings.weights, "\n".join(settings.blocklist), settings.revision)
    return _settings_of(corpus)
