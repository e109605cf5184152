"""The hits of a rule that is typed into the search box: what a database would count for it."""

import tomllib
from collections.abc import Iterator

from collocations.counting import selection
from collocations.databases.definitions import corpus_labels, preset_for
from collocations.databases.tables import Tables
from collocations.grammar import Matcher
from collocations.grammar.searches import SEARCHED, read_search
from collocations.grammar.watch import watched
from collocations.queries.cql.expressions import Budget
from collocations.queries.cql.matching import within_limit
from collocations.queries.hits.hits import Hits, HitSet
from corpora.models import Corpus

_QUICK_TOKENS = 1_000_000
_BATCH_PAIRS = 200_000  # Small batches keep each step short, so that the time limit holds.


def known_definitions(corpus: Corpus, tables: Tables) -> dict[str, str]:
    """The database's own come first, then those of the others, the oldest first, then the preset's."""
    known = dict(preset_for(corpus, "default").definitions)
    for grammar in corpus.databases.order_by("-pk").values_list("grammar", flat=True):
        known |= tomllib.loads(grammar).get("define", {})
    return known | dict(tables.grammar.definitions)


class RuleHits(HitSet):
    """As in a database, a pair counts once for each preposition that splits it."""

    def __init__(self, tables: Tables, typed: str) -> None:
        corpus = Corpus.objects.select_related("version").get(pk=tables.corpus_id)
        grammar = read_search(typed, known_definitions(corpus, tables), corpus_labels(corpus))
        super().__init__(tables, (typed, *grammar.definitions.items()))
        self._tokens = tables.index.tokens
        self._matcher = Matcher(grammar, self._tokens.lexicon, _BATCH_PAIRS)
        self._budget = Budget(
            "Allow fewer repeats, narrow its windows or name the tags; or build a database."
        )

    @property
    def is_counted(self) -> bool:
        return self.is_found or len(self._tokens) <= _QUICK_TOKENS

    def first(self, size: int) -> Hits:
        if self.is_counted:
            return super().first(size)
        with watched(self._budget.check):
            return Hits.collected(self._batches(), size)

    def path(self, base: int, collocate: int) -> list[int]:
        with watched(self._budget.check):
            return self._matcher.paths(SEARCHED, self._tokens, base, collocate)

    def _find_all(self) -> Hits:
        with watched(self._budget.check):
            return within_limit(self._batches())

    def _batches(self) -> Iterator[Hits]:
        """Each holds whole sentences, in corpus order."""
        whole, blank = self._tokens, selection.blank_entries(self._tokens.lexicon)
        for tokens, sentences in selection.blocks(whole, self.tables.chosen):
            found = within_limit(Hits(each.base, each.collocate) for each in self._matcher.match(tokens))
            if blank is not None:
                found = found[~(blank[tokens.entry[found.base]] | blank[tokens.entry[found.collocate]])]
            in_corpus = whole.positions(sentences)
            yield Hits(in_corpus[found.base], in_corpus[found.collocate]).in_corpus_order()
