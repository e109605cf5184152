"""The kinds of query. Each gets its page, its JSON, its download and its command from its line here.

Functions are only named, so that listing the commands imports none of them.
"""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_type_hints

if TYPE_CHECKING:
    from collocations.queries.sources import Source
    from corpora.base.options import Options
    from corpora.base.sheets import Sheet


@dataclass(frozen=True)
class Query:
    path: str  # below the corpus, for the page and in the API
    function: str  # of a `Source` and `options`. Its result is a dataclass with the method `sheet`.
    summary: str
    whole: str = ""  # a function of the same arguments, where a download holds more than a result can

    @property
    def name(self) -> str:
        """That of its address, its template and its command."""
        return self.path.replace("/", "-")

    @cached_property
    def run(self) -> Callable[["Source", Any], Any]:
        return _resolved(self.function)

    @cached_property
    def options(self) -> type["Options"]:
        return get_type_hints(self.run)["options"]

    @cached_property
    def result(self) -> type:
        return get_type_hints(self.run)["return"]

    def sheet(self, source: "Source", options: "Options") -> "Sheet":
        return _resolved(self.whole)(source, options) if self.whole else self.run(source, options).sheet()


def _resolved(function: str) -> Callable[..., Any]:
    return pkgutil.resolve_name(f"{__package__}.{function}")


def as_json(result: Any) -> Any:
    """A result's fields are its JSON, unless it has more than programs should see."""
    return result.as_json() if hasattr(result, "as_json") else result


QUERIES = {
    query.name: query
    for query in (
        Query(
            "sketch", "sketch.assembly:full_sketch", "A word's collocates, in one column per type and role."
        ),
        Query("patterns", "patterns:word_patterns", "A word's own patterns, which the concordance takes."),
        Query(
            "longer",
            "longer.longer:longer_sketch",
            "A collocation's wording and habits, and the words that make it longer.",
            whole="longer.longer:all_rows",
        ),
        Query(
            "thesaurus",
            "thesaurus.thesaurus:similar_words",
            "Lemmas with similar collocates, and the collocates that they share.",
        ),
    )
}
