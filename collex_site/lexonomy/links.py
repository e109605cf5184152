"""What Lexonomy's links to Sketch Engine's pages ask for."""

from collections.abc import Mapping

from pydantic import BaseModel, TypeAdapter, ValidationError

from collex_site.lexonomy.entry_names import without_suffix
from collocations.models import DEFAULT_DATABASE
from collocations.saved_views.reading import team_view
from corpora.models import Corpus


class _Operation(BaseModel):
    """A step towards a concordance: first a search, and then perhaps a sample."""

    name: str
    arg: str | int = ""


def page_options(corpus: Corpus, page: str, given: Mapping[str, str]) -> dict[str, str | int]:
    try:
        steps = TypeAdapter(list[_Operation]).validate_json(given.get("operations", "[]"))
    except ValidationError:
        steps = []  # The page opens with its empty form.
    named = {**given, **{step.name: str(step.arg) for step in steps}}
    word = next(filter(None, map(named.get, ("lemma", "keyword", "iquery", "cql"))), "")
    word, pos = without_suffix(corpus, word)
    options: dict[str, str | int] = {"q" if page == "concordance" else "word": word}
    if pos and page != "concordance":
        options["pos"] = pos
    if sample := named.get("sample"):  # The page itself checks it.
        options["sample"] = sample
    # The sketch follows the team's view by itself.
    if page != "sketch" and (database := team_view(corpus).options.database) != DEFAULT_DATABASE:
        options["database"] = database
    return options
