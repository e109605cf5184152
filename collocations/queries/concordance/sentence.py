"""One line of a concordance in full: its source, the sentences around it and its tree."""

from dataclasses import dataclass

import numpy as np

from collocations.databases.tables import Tables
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
from corpora.library.parts import TEXTS
from corpora.library.sentence_ids import find_sentence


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


def _placed(tables: Tables, options: SentenceOptions) -> tuple[int, list[int]]:
    """The sentence and the positions of its words, in this version. An id alone gives the first word."""
    tokens = tables.index.tokens
    if (options.base is None) != (options.other is None) or (options.base is None and not options.id):
        raise UserError("Say which sentence is meant: give its `id`, or the positions `base` and `other`.")
    positions = np.array([options.base or 0, options.other or 0, *options.further])
    if options.id:
        sentence = find_sentence(tables.corpus_id, tables.version_key, options.id)
        positions += tokens.sentence_starts[sentence]
    elif options.version in ("", version_of(tables)):
        sentence = int(tokens.sentence_of(positions[0]))
    else:
        raise UserError("The corpus has changed since this line was found. Search again.")
    is_within = positions.max() < len(tokens) and (tokens.sentence_of(positions) == sentence).all()
    if not is_within or (options.phrase and positions[1] < positions[0]):
        raise UserError("These positions are no hit within one sentence. Search again.")
    return sentence, positions.tolist()


def sentence_in_full(source: Source, options: SentenceOptions) -> Sentence:
    tables, bound = source.tables, bound_of(source)
    tokens, (sentence, positions) = tables.index.tokens, _placed(tables, options)
    (base, other, *_), words = positions, np.array([positions])
    [line] = lines_of(tables, Hits(words[:, 0], words[:, 1], words[:, 2:]), phrases=options.phrase)
    if options.base is None:
        line.marks = []
    context, cut = held_context(options.context, bound)
    add_context(tables, [line], context)
    if bound is not None:
        budget.surcharge(limits.OPENED_SENTENCE_SECONDS)
    query = f"SELECT metadata FROM {TEXTS} WHERE id = %(text)s"
    rows = sql.execute(query, {"corpus": tables.corpus_id, "text": line.text_id}, prepare=True)
    path = tables.matcher.paths(tables.type(options.type).key, tokens, base, other) if options.type else []
    marked = list(range(base, other + 1)) if options.phrase else sorted({*positions})
    return Sentence(
        line,
        rows[0][0] if rows else {},
        nodes_of(tokens, sentence),
        marked if line.marks else [],
        RuleHits(tables, options.rule).path(base, other) if options.rule else path,
        cut,
    )
