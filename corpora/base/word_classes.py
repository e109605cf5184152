"""Tests on tags that are given by their place in `UPOS`."""

import numpy as np

from corpora.base.arrays import Array
from corpora.base.tags import UPOS

OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
CONTENT = (*OPEN_CLASSES, "PROPN")


def tagged(tags: Array, *wanted: str) -> Array:
    return np.array([tag in wanted for tag in UPOS]).take(tags)
