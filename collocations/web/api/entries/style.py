"""The house style and the team's labels."""

from ninja import Schema
from pydantic import Field

from collocations.entries.labels import labels_of
from collocations.entries.style import Naming, Style, save_style, style_of, style_parts
from corpora.library.revisions import REVISION_HELP, revision_of
from corpora.models import Corpus, Role
from corpora.web.api.routes import Routes

routes = Routes("entries", Role.LEXICOGRAPHER)


class HouseStyle(Schema):
    style: Style
    labels: list[Naming] = Field(description="Those that are left out are deleted.")
    revision: str | None = Field(None, description=REVISION_HELP)


def _house_style(corpus: Corpus) -> HouseStyle:
    style, labels = style_of(corpus), labels_of(corpus)
    listed = [Naming(was=name, name=name) for name in labels.names]
    return HouseStyle(style=style, labels=listed, revision=revision_of(style_parts(style, labels)))


@routes.get("/corpora/{corpus}/house-style")
def house_style(corpus: Corpus) -> HouseStyle:
    """How entries are printed, and the labels that they may have."""
    return _house_style(corpus)


@routes.put("/corpora/{corpus}/house-style", Role.EDITOR)
def set_house_style(corpus: Corpus, body: HouseStyle, delete_used: bool = False) -> HouseStyle:
    """For editors. Deleting a label that entries have is refused without `delete_used`."""
    save_style(corpus, body.style, body.labels, body.revision, delete_used=delete_used)
    return _house_style(corpus)
