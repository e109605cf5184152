"""Saved slices in the API."""

from pydantic import Field

from collocations.databases.saved_slices import NamedSlice, delete_slice, save_slice, saved_slices
from collocations.editor.drafts import Restriction
from corpora.library.revisions import REVISION_HELP
from corpora.models import Corpus, Role
from corpora.web.api.routes import Routes

routes = Routes("slices")


class SliceSettings(Restriction):
    revision: str | None = Field(default=None, description=f"{REVISION_HELP} Empty, for a new slice.")


@routes.get("/corpora/{corpus}/slices")
def list_slices(corpus: Corpus) -> list[NamedSlice]:
    """The saved slices. A query's `where` takes their names."""
    return saved_slices(corpus.pk)


@routes.put("/corpora/{corpus}/slices/{name}", Role.EDITOR)
def put_slice(corpus: Corpus, name: str, settings: SliceSettings) -> NamedSlice:
    """For editors: save a choice of texts, or replace the one of this name."""
    return save_slice(corpus, name, settings.where, settings.revision)


@routes.delete("/corpora/{corpus}/slices/{name}", Role.EDITOR)
def remove_slice(corpus: Corpus, name: str, revision: str | None = None) -> None:
    """For editors. With `revision`, only if nobody has changed it since."""
    delete_slice(corpus, name, revision)
