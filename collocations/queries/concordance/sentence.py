"""One line of a concordance in full: its source, the sentences around it and its tree."""

from dataclasses import dataclass

import numpy as np

from collocations.queries.concordance.bounds import bound_of, held_context
from collocations.queries.concordance.concordance import version_of
from collocations.queries.concordance.options import SentenceOptions
from collocations.queries.concordance.rule_hits import RuleHits
from collocations.queries.hits.hits import Hits
from collocations.queries.hits.lines import Line, add_context, lines_of
from collocations.queries.sources import Source
from collocations.queries.trees import Node, nodes_of
from corpora.base import limits, sql
from corpora.base.errors import UserError
from corpora.base.sheets import Sheet
from corpora.library import budget


@dataclass(frozen=True)
class Sentence:
    line: Line
    metadata: dict[str, str]
    tokens: list[Node]
    marked: list[int]  # positions
    path: list[int]  # from the base to the collocate, as the type's rules lead
    cut: str | None  # what a reader's bound has kept back, in words

    def sheet(self) -> Sheet:
        return Sheet.of(f"{self.line.source} {self.line.sentence}", Node, self.tokens)


def sentence_in_full(source: Source, options: SentenceOptions) -> Sentence:
    tables, bound = source.tables, bound_of(source)
    tokens, base, other = tables.index.tokens, options.base, options.other
    if options.version not in ("", version_of(tables)):
        raise UserError("The corpus has changed since this line was found. Search again.")
    words = np.array([[base, other, *options.further]])
    sentence, *others = tokens.sentence_of(words[0]).tolist()
    if {*others} != {sentence} or base >= len(tokens) or (options.phrase and other < base):
        raise UserError("These positions are no hit within one sentence. Search again.")
    [line] = lines_of(tables, Hits(words[:, 0], words[:, 1], words[:, 2:]), phrases=options.phrase)
    context, cut = held_context(options.context, bound)
    add_context(tables, [line], context)
    if bound is not None:
        budget.surcharge(limits.OPENED_SENTENCE_SECONDS)
    rows = sql.execute("SELECT metadata FROM corpora_text WHERE id = %s", [line.text_id], prepare=True)
    path = tables.matcher.paths(tables.type(options.type).key, tokens, base, other) if options.type else []
    return Sentence(
        line,
        rows[0][0] if rows else {},
        nodes_of(tokens, sentence),
        list(range(base, other + 1)) if options.phrase else sorted({base, other, *options.further}),
        RuleHits(tables, options.rule).path(base, other) if options.rule else path,
        cut,
    )
