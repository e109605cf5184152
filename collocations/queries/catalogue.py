"""The kinds of query. Each gets its page, its JSON, its download and its command from its line here.

Functions are only named, so that listing the commands imports none of them.
"""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_args, get_type_hints

from corpora.base.sheets import Sheet

if TYPE_CHECKING:
    from collocations.queries.sources import Source
    from corpora.base.options import Options


@dataclass(frozen=True)
class Query:
    path: str  # below the corpus, for the page and in the API
    function: str  # of a `Source` and `options`. Its result is a dataclass.
    summary: str
    whole: str = ""  # a function of the same arguments, where a download holds more than a result can
    package: str = __package__  # where the functions are

    @property
    def name(self) -> str:
        """That of its address, its template and its command."""
        return self.path.replace("/", "-")

    @cached_property
    def run(self) -> Callable[["Source", Any], Any]:
        return self._resolved(self.function)

    @cached_property
    def options(self) -> type["Options"]:
        return get_type_hints(self.run)["options"]

    @cached_property
    def result(self) -> type:
        return get_type_hints(self.run)["return"]

    def sheet(self, source: "Source", options: "Options") -> Sheet:
        """A result's `items` are its rows, unless it has the method `sheet`."""
        if self.whole:
            return self._resolved(self.whole)(source, options)
        result = self.run(source, options)
        if hasattr(result, "sheet"):
            return result.sheet()
        (item,) = get_args(get_type_hints(self.result)["items"])
        return Sheet.of(self.name, item, result.items)

    def _resolved(self, function: str) -> Callable[..., Any]:
        return pkgutil.resolve_name(f"{self.package}.{function}")


def as_json(result: Any) -> Any:
    """A result's fields are its JSON, unless it has a method `as_json`, or a class `Json` with fewer."""
    if hasattr(result, "as_json"):
        return result.as_json()
    if hasattr(result, "Json"):
        return {each.name: getattr(result, each.name) for each in fields(result.Json)}
    return result


QUERIES = {
    query.name: query
    for query in (
        Query("sketch", "sketch.sketch:word_sketch", "A word's collocates, in one column per type and role."),
        Query(
            "concordance",
            "concordance.concordance:concordance",
            "The sentences of a word, a sketch's row or a search. `hits` is always exact.",
            whole="concordance.concordance:every_line",
        ),
        Query(
            "concordance/collocates",
            "concordance.collocates:live_collocates",
            "The words in the hits' windows or sentences.",
            whole="concordance.collocates:every_collocate",
        ),
        Query(
            "concordance/spread",
            "concordance.distribution:distribution",
            "The hits per million tokens, for each value of a metadata field.",
            whole="concordance.distribution:exact_distribution",
        ),
        Query(
            "concordance/rules",
            "concordance.rule_choices:rules_for_words",
            "Rules that lead from one word of a line to another, to be searched in the concordance.",
        ),
        Query(
            "concordance/sentence",
            "concordance.sentence:sentence_in_full",
            "One line with its context, its text's metadata, its tree and the matched path.",
        ),
        Query(
            "concordance/translations",
            "translations.lines:parallel_concordance",
            "Any hits beside their translations in a linked corpus, with the likely equivalent marked.",
            whole="translations.lines:every_line",
        ),
        Query(
            "translate",
            "translations.translate:translate",
            "The equivalents of a word or a sketch's row in a linked corpus.",
        ),
        Query(
            "bilingual",
            "translations.bilingual:bilingual_sketch",
            "A word's sketch beside that of its translation.",
        ),
        Query("patterns", "patterns:word_patterns", "A word's own patterns, which the concordance takes."),
        Query(
            "longer",
            "longer.longer:longer_sketch",
            "A collocation's wording and habits, and the words that make it longer.",
            whole="longer.longer:all_rows",
        ),
        Query(
            "difference",
            "difference:sketch_difference",
            "The collocates of two words, or of one word in two databases, and which side each prefers.",
        ),
        Query("diagram", "diagram:sketch_diagram", "The best collocates in a word's largest columns."),
        Query(
            "expectation",
            "lists.expectation:column_expectation",
            "Observed and expected frequencies in a column of a sketch. Without `type`, it is the largest.",
        ),
        Query(
            "words",
            "lists.word_list:word_list",
            "The word list, or the keywords against another database. JSON holds one page.",
            whole="lists.word_list:whole_list",
        ),
        Query(
            "ngrams",
            "lists.ngrams:ngram_list",
            "Runs of two to six words that recur. JSON holds one page.",
            whole="lists.ngrams:whole_list",
        ),
        Query(
            "terms",
            "terms.terms:term_list",
            "The terms against a reference, the best first. JSON holds one page.",
            whole="terms.terms:whole_list",
        ),
        Query(
            "pairs",
            "lists.strongest:strongest_pairs",
            "A page of a type's strongest pairs.",
            whole="lists.strongest:whole_list",
        ),
        Query(
            "pairs/expectation",
            "lists.expectation:type_expectation",
            "Observed and expected frequencies in a whole type, and the cut-off below its best pairs.",
        ),
        Query(
            "trends",
            "trends.trends:trends",
            "The words, or with `type` the pairs, that are new, rising, falling or gone. JSON holds a page.",
            whole="trends.trends:whole_list",
        ),
        Query(
            "timeline",
            "trends.history:word_history",
            "A word's frequency and its collocates, period by period.",
            whole="trends.history:every_use",
        ),
        Query(
            "senses", "senses.senses:proposed_senses", "A word's senses, with their shares and collocates."
        ),
        Query(
            "thesaurus",
            "thesaurus.thesaurus:similar_words",
            "Lemmas with similar collocates, and the collocates that they share.",
        ),
    )
}
