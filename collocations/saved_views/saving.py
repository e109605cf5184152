"""Saving and deleting views."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from collocations.databases.definitions import existing_database
from collocations.databases.tables import open_tables
from collocations.queries.learned.serving import NotOffered, is_taught
from collocations.queries.options import MOST_ROWS_SHOWN, SketchOptions
from collocations.saved_views.models import SavedView
from collocations.saved_views.reading import (
    NONE,
    SETTINGS,
    TEAM,
    ColumnOrder,
    View,
    saved_views,
    team_view,
    view_named,
)
from collocations.scoring.measures import LEARNED, find_measure
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.library.catalogue import checked_name
from corpora.library.revisions import check_revision, take_turn
from corpora.models import Corpus

MOST_VIEWS = 50  # Every sketch page lists them.
FIRST_NAME = "Team view"


@transaction.atomic
def save_view(
    corpus: Corpus,
    name: str,
    options: SketchOptions,
    layout: ColumnOrder,
    *,
    default: bool,
    replacing: str = "",
    revision: str | None = None,
) -> View:
    """Makes a view, or changes the one named `replacing`."""
    name = checked_name(name)
    if name in (TEAM, NONE):
        raise UserError(f"In an address, “{name}” has a meaning of its own. Choose another name.")
    if options.top > MOST_ROWS_SHOWN:
        raise UserError(f"A view shows up to {MOST_ROWS_SHOWN:,} rows per column. Ask for fewer.")
    tables = open_tables(corpus, options.database)
    if find_measure(options.measure)[0] is LEARNED and not is_taught(tables, options.unit):
        raise NotOffered(options.unit)
    for tag, pairs in layout.items():
        if not pairs:
            raise UserError(f"No column is chosen for {tag}. Choose at least one.")
        for key, _ in pairs:
            tables.type(key)

    take_turn(corpus)
    saved = SavedView(corpus=corpus)
    if replacing:
        wanted = View(name, options.model_dump(include=set(SETTINGS)), layout, default)
        saved = _unchanged(corpus, replacing, revision, wanted)
    others = SavedView.objects.filter(corpus=corpus).exclude(pk=saved.pk)
    if others.filter(name=name).exists():
        raise UserError(f"This corpus has a view “{name}” already. Choose another name.")
    if others.count() >= MOST_VIEWS:
        raise UserError(f"A corpus can have {MOST_VIEWS} views. Delete one first.")
    if default:
        others.update(is_default=False)
    saved.name, saved.is_default, saved.database = name, default, existing_database(corpus, options.database)
    kept = set(SETTINGS) - {"database"}
    saved.settings = options.model_dump(include=kept, exclude_defaults=True)
    if "top" in options.model_fields_set:  # The page and the API each have a default of their own.
        saved.settings["top"] = options.top
    saved.columns = {tag: list(dict.fromkeys(pairs)) for tag, pairs in layout.items()}
    saved.save()
    return view_named(saved_views(corpus), name)


@transaction.atomic
def make_team_view(corpus: Corpus, settings: Mapping[str, Any]) -> View:
    """Changes these settings of the team's view, and makes one if there is none. The rest stays."""
    take_turn(corpus)
    old = team_view(corpus)
    options = SketchOptions.of(old.settings | dict(settings) | {"word": " "})
    layout = fitting(old.layout, corpus, options.database)
    if old.is_default:
        return save_view(corpus, old.name, options, layout, default=True, replacing=old.name)
    taken = {view.name for view in saved_views(corpus)}
    names = (FIRST_NAME, *(f"{FIRST_NAME} {number}" for number in range(2, MOST_VIEWS + 2)))
    return save_view(corpus, next(name for name in names if name not in taken), options, {}, default=True)


def fitting(layout: ColumnOrder, corpus: Corpus, database: str) -> ColumnOrder:
    """Without the columns of types that the database lacks."""
    types = open_tables(corpus, database).types
    kept = {tag: [pair for pair in pairs if pair[0] in types] for tag, pairs in layout.items()}
    return {tag: pairs for tag, pairs in kept.items() if pairs}


@transaction.atomic
def delete_view(corpus: Corpus, name: str, revision: str | None = None) -> None:
    take_turn(corpus)
    _unchanged(corpus, name, revision).delete()


def _unchanged(corpus: Corpus, name: str, revision: str | None, wanted: View | None = None) -> SavedView:
    if saved := SavedView.objects.filter(corpus=corpus, name=clean(name)).first():
        now = view_named(saved_views(corpus), saved.name)
        check_revision(revision, f"the view “{now.name}”", now.parts, wanted.parts if wanted else None)
        return saved
    raise UserError(f"This corpus has no view “{clean(name)}”. It may have been renamed or deleted.")
