"""Keeps the databases' choices of texts in step with the names of the fields."""

from corpora.base.errors import UserError
from corpora.library.metadata import Where
from corpora.models import Corpus


def follow_field(corpus: Corpus, old: str, new: str) -> None:
    """A field is renamed, or dropped if `new` is empty."""
    for database in corpus.databases.select_for_update().order_by("pk"):
        if (where := _renamed(database.where, old, new)) != database.where:
            if not new or len(where) < len(database.where):
                raise UserError(
                    f"The database “{database.name}” chooses its texts by “{old}”. "
                    "Take that condition out first, or delete the database."
                )
            database.where = where
            database.save(update_fields=["where"])
    for earlier in corpus.earlier_versions.all() if new else ():
        earlier.where = _renamed(earlier.where, old, new)
        earlier.save(update_fields=["where"])


def _renamed(where: Where, old: str, new: str) -> Where:
    return {new if key.casefold() == old.casefold() else key: values for key, values in where.items()}
