"""A sentence's dependency tree."""

from dataclasses import dataclass

from corpora.base.arrays import pick
from corpora.base.tags import UPOS
from corpora.store.tokens import Tokens


@dataclass(slots=True)
class Node:
    position: int
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int | None  # its position
    deprel: str


def nodes_of(tokens: Tokens, sentence: int) -> list[Node]:
    first, end = tokens.sentence_starts[sentence : sentence + 2].tolist()
    lexicon, entries = tokens.lexicon, tokens.entry[first:end]
    columns = (
        range(first, end),
        pick(lexicon.originals, lexicon.written[entries]).to_pylist(),
        lexicon.vocabulary.shown(lexicon.lemma[entries], "lemma"),
        [UPOS[tag] for tag in tokens.upos[first:end].tolist()],
        [lexicon.xpos_names[tag] for tag in lexicon.xpos[entries].tolist()],
        [lexicon.feats_names[feats] for feats in lexicon.feats[entries].tolist()],
        [at + offset if offset else None for at, offset in enumerate(tokens.head[first:end].tolist(), first)],
        [lexicon.deprels[label] for label in tokens.deprel[first:end].tolist()],
    )
    return list(map(Node, *columns))
