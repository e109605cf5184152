"""What a saved view does to a sketch and to its address."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from collocations.models import DEFAULT_DATABASE
from collocations.queries.options import Scoring, SketchOptions, Unfolding
from corpora.base import sql
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.library.revisions import Parts, revision_of
from corpora.models import Corpus

SETTINGS = (*Scoring.model_fields, "top", "sort", "group", "hide_wordings")
TEAM, NONE = "team", "none"  # In place of a name: the default view, and Collex's own settings.

ColumnOrder = dict[str, list[tuple[str, str]]]  # per tag, the types and roles of the columns in their order

_CALLED = {
    "min_freq": "cofreq ≥",
    "min_texts": "texts ≥",
    "min_score": "score ≥",
    "min_word_freq": "word frequency ≥",
    "hide_names": "“hide names”",
    "top": "the number of rows",
    "sort": "“sort by”",
    "group": "“group by meaning”",
    "hide_wordings": "“hide wordings”",
}
_OWN = SketchOptions(word="")
_LISTED = """
    SELECT saved.name, base.name, settings, columns, is_default FROM saved_views_savedview saved
    LEFT JOIN collocations_database base ON base.id = database_id
    WHERE saved.corpus_id = %s ORDER BY NOT is_default, saved.name
"""


@dataclass(frozen=True)
class View:
    name: str = NONE
    settings: dict[str, Any] = field(default_factory=dict)  # those that differ from Collex's own
    layout: ColumnOrder = field(default_factory=dict)
    is_default: bool = False

    @cached_property
    def options(self) -> SketchOptions:
        """Without a word."""
        return SketchOptions(word="", **self.settings) if self.settings else _OWN

    @property
    def parts(self) -> Parts:
        """For its revision."""
        settings = {_CALLED.get(key, key): getattr(self.options, key) for key in SETTINGS}
        columns = {f"the choice of columns for {tag}": pairs for tag, pairs in self.layout.items()}
        return {"name": self.name, "“the team's default”": self.is_default, **settings, **columns}

    @property
    def revision(self) -> str:
        return revision_of(self.parts)

    def beneath(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """What is given, and the view's settings for the rest. An empty value lifts the view's setting."""
        keys = (*Unfolding.model_fields, "where") if hasattr(given, "getlist") else ()
        lists = {key: list(filter(None, given.getlist(key))) for key in keys}  # type: ignore[attr-defined]
        return self.settings | dict(given.items()) | lists | {"word": given.get("word") or " "}


def saved_views(corpus: Corpus) -> list[View]:
    """The default comes first."""
    return [
        View(
            name,
            settings if database in (None, DEFAULT_DATABASE) else {"database": database} | settings,
            {tag: list(map(tuple, pairs)) for tag, pairs in columns.items()},
            is_default,
        )
        for name, database, settings, columns, is_default in sql.execute(_LISTED, [corpus.pk], prepare=True)
    ]


def view_named(views: list[View], name: str) -> View:
    if name in ("", TEAM):
        return views[0] if views and views[0].is_default else View()
    for view in (View(), *views):
        if view.name == clean(name):
            return view
    raise UserError(f"This corpus has no view “{clean(name)}”. It may have been renamed or deleted.")


def team_view(corpus: Corpus) -> View:
    """The team's default. Until there is one, Collex's own settings."""
    return view_named(saved_views(corpus), TEAM)


@dataclass(frozen=True)
class Viewing:
    """A view, and how one request departs from it."""

    view: View
    options: SketchOptions
    views: list[View] = field(default_factory=list)  # all of the corpus

    @classmethod
    def of(
        cls, corpus: Corpus, given: Mapping[str, Any], kind: type[SketchOptions] = SketchOptions
    ) -> "Viewing":
        views = saved_views(corpus)
        view = view_named(views, given.get("view", ""))
        return cls(view, kind.of(view.beneath(given)), views)

    @property
    def all_columns(self) -> bool:
        return bool(self.view.layout) and self.options.columns == "all"

    @property
    def column_order(self) -> ColumnOrder:
        return {} if self.all_columns else self.view.layout

    @cached_property
    def departures(self) -> dict[str, Any]:
        return self._differing(self.view.settings) | ({"columns": "all"} if self.all_columns else {})

    @cached_property
    def short(self) -> dict[str, Any]:
        """The fewest parameters that give these settings on the sketch page."""
        is_team_view = self.view == view_named(self.views, TEAM)
        return self.departures if is_team_view else {"view": self.view.name} | self.departures

    @cached_property
    def in_full(self) -> dict[str, Any]:
        """Parameters that mean the same on the sketch page and on pages that know nothing of views."""
        return self._differing({}) | self.short if self.view.settings else self.short

    def _differing(self, settings: dict[str, Any]) -> dict[str, Any]:
        usual = type(self.options)(word="", **settings)
        return {
            key: "" if value is None else int(value) if isinstance(value, bool) else value
            for key in SETTINGS
            if (value := getattr(self.options, key)) != getattr(usual, key)
        }
