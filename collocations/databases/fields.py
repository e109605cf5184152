"""Keeps the databases' and slices' choices of texts in step with the names of the fields."""

from collocations.models import Database, SavedSlice
from corpora.base.errors import UserError
from corpora.library.metadata import Where
from corpora.models import Corpus


def follow_field(corpus: Corpus, old: str, new: str) -> None:
    """A field is renamed, or dropped if `new` is empty."""
    databases = corpus.databases.select_for_update().order_by("pk")
    choosing: list[Database | SavedSlice] = [*databases, *corpus.slices.order_by("pk")]
    for each in choosing:
        if (where := _renamed(each.where, old, new)) != each.where:
            if not new or len(where) < len(each.where):
                kind = "database" if isinstance(each, Database) else "slice"
                raise UserError(
                    f"The {kind} “{each.name}” chooses its texts by “{old}”. "
                    f"Take that condition out first, or delete the {kind}."
                )
            each.where = where
            each.save(update_fields=["where"])
    for earlier in corpus.earlier_versions.all() if new else ():
        earlier.where = _renamed(earlier.where, old, new)
        earlier.save(update_fields=["where"])


def _renamed(where: Where, old: str, new: str) -> Where:
    return {new if key.casefold() == old.casefold() else key: values for key, values in where.items()}
