"""Patterns and longer collocations as hits for the concordance."""

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.hits.hits import Hits, HitSet, KnownHits
from collocations.queries.longer.chains import FoundChain
from collocations.queries.patterns import pattern_tokens
from corpora.store.vocabulary import Unit


def pattern_hits(tables: Tables, word: int, pattern: str, unit: Unit) -> tuple[str, HitSet]:
    """A title, and the hits."""
    label, own, marker = pattern_tokens(tables, word, pattern, unit)
    (shown,) = tables.vocabulary.shown(np.array([word]), unit)
    title = label.replace("~", shown, 1) if "~" in label else f"{shown}, {label}"
    return title, KnownHits(tables, Hits(own, marker))


def chain_hits(found: FoundChain) -> HitSet:
    hits, base = found.hits(), int(found.rows[0].role != "base")
    return KnownHits(found.chain.tables, Hits(hits[:, base], hits[:, 1 - base], hits[:, 2:]))
