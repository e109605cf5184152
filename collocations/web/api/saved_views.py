"""Saved views in the API."""

from typing import Any

from django.db import transaction
from pydantic import BaseModel, Field

from collocations.counting.columns import PairRole
from collocations.queries.options import DEFAULT_TOP, Rows, Scoring, SketchOptions, Sort
from collocations.saved_views.reading import SETTINGS, View, saved_views
from collocations.saved_views.saving import delete_view, save_view
from corpora.base.errors import UserError
from corpora.base.options import Text
from corpora.base.spelling import clean
from corpora.base.tags import UPOS
from corpora.library.revisions import REVISION_HELP
from corpora.models import Corpus, Role
from corpora.web.api.routes import Routes

routes = Routes("views")


class ViewColumn(BaseModel):
    type: Text
    role: PairRole = "base"


class ViewSettings(Scoring):
    top: Rows = DEFAULT_TOP
    sort: Sort = "score"
    group: bool = False
    hide_wordings: bool = False
    columns: dict[Text, list[ViewColumn]] = Field(
        default={}, description="Per UPOS tag, the columns in their order. Other tags show all columns."
    )
    default: bool = Field(default=False, description="Whether it is the team's view.")
    revision: str | None = Field(default=None, description=REVISION_HELP)


class NamedView(ViewSettings):
    name: str


def _as_json(view: View) -> dict[str, Any]:
    columns = {tag: [{"type": key, "role": role} for key, role in each] for tag, each in view.layout.items()}
    settings = view.options.model_dump(include=set(SETTINGS))
    named = {"name": view.name, "default": view.is_default, "revision": view.revision}
    return named | settings | {"columns": columns}


@routes.get("/corpora/{corpus}/views", response=list[NamedView])
def list_views(corpus: Corpus) -> list[dict[str, Any]]:
    """The saved views, the team's default first."""
    return list(map(_as_json, saved_views(corpus)))


@routes.put("/corpora/{corpus}/views/{name}", Role.EDITOR, response=NamedView)
@transaction.atomic
def put_view(corpus: Corpus, name: str, settings: ViewSettings) -> dict[str, Any]:
    """For editors: save a view, or replace the one of this name."""
    if settings.columns.keys() - set(UPOS):
        raise UserError(f"columns: each key should be one of {', '.join(UPOS)}.")
    layout = {tag: [(each.type, str(each.role)) for each in some] for tag, some in settings.columns.items()}
    options = SketchOptions(word="", **settings.model_dump(include=set(SETTINGS), exclude_unset=True))
    replacing = name if any(view.name == clean(name) for view in saved_views(corpus)) else ""
    view = save_view(
        corpus,
        name,
        options,
        layout,
        default=settings.default,
        replacing=replacing,
        revision=settings.revision,
    )
    return _as_json(view)


@routes.delete("/corpora/{corpus}/views/{name}", Role.EDITOR)
def remove_view(corpus: Corpus, name: str, revision: str | None = None) -> None:
    """For editors. With `revision`, only if nobody has changed it since."""
    delete_view(corpus, name, revision)
