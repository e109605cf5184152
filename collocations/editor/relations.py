"""The dependency relations of a corpus: what each means, how often it occurs, and an example."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np

from collocations.counting.selection import block_ranges
from collocations.editor.examples import PairExample, awkwardness, pair_examples
from corpora.base.arrays import Array, run_starts
from corpora.base.facts import facts_in
from corpora.base.word_classes import CONTENT, tagged
from corpora.library.versions import token_index
from corpora.store.cache import derived
from corpora.store.tokens import TokenIndex

_FUNCTION_WORD_PENALTY = 6


@dataclass(frozen=True)
class Relation:
    label: str
    description: str
    frequency: int
    example: PairExample  # the head's mark, then the dependent's


def describe(label: str, scheme: str) -> str | None:
    descriptions = facts_in(__package__, "relations.toml")
    known = descriptions["common"] | descriptions.get(scheme, {})
    if scheme == "other":
        # The same name may mean something else there.
        return f"perhaps {known[label]}" if label in known else None
    if label in known:
        return known[label]
    main, _, word = label.partition("_")
    if word and main in ("prep", "prepc", "conj"):
        what = {"prep": "a noun", "prepc": "the verb of a clause", "conj": "a member of a coordination"}[main]
        return f"{what} after “{word.replace('_', ' ')}”"
    main = main.partition(":")[0]
    return f"a kind of {main}, which is {known[main]}" if main in known else None


@derived
def relations(version: UUID, scheme: str) -> list[Relation]:
    """Those that join two words, the commonest first."""
    index = token_index(version)
    labels, dependents = _example_dependents(index)
    examples = pair_examples(index, dependents + index.tokens.head[dependents], dependents)
    found = [
        Relation(
            name := index.tokens.lexicon.deprels[label],
            describe(name, scheme) or "a dependent of a kind that Collex does not know",
            int(index.deprel_counts[label]),
            example,
        )
        for label, example in zip(labels, examples, strict=True)
    ]
    return sorted(found, key=lambda relation: (-relation.frequency, relation.label))


def _example_dependents(index: TokenIndex) -> tuple[list[int], Array]:
    """Reads on only as long as some label lacks an example."""
    tokens, found = index.tokens, {}
    wanted = (index.deprel_counts > 0) & [
        name.lower() not in ("root", "_") for name in tokens.lexicon.deprels
    ]
    for first, end in block_ranges(tokens):
        if not wanted.any():
            break
        block = tokens.sentences(first, end)
        dependents = np.flatnonzero(wanted.take(block.deprel))
        dependents = dependents[block.head[dependents] != 0]
        heads = dependents + block.head[dependents]
        function_words = 2 - tagged(block.upos[np.stack([heads, dependents])], *CONTENT).sum(axis=0)
        cost = awkwardness(block, heads, dependents) + _FUNCTION_WORD_PENALTY * function_words
        dependents = dependents[np.lexsort((cost, block.deprel[dependents]))]
        for best in dependents[run_starts(block.deprel[dependents])].tolist():
            found[int(block.deprel[best])] = best + int(tokens.sentence_starts[first])
            wanted[block.deprel[best]] = False
    return list(found), np.array(list(found.values()), np.int64)
