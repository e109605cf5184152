"""Learners get no sentence with an email address, a web address or a telephone number."""

from uuid import UUID

import numpy as np

from corpora.base.arrays import Array, matching, to_numpy
from corpora.library.versions import token_index
from corpora.store.cache import derived
from corpora.store.tokens import Tokens

_DIGITS = 7  # of the shortest telephone number, which may be split into several tokens
_ADDRESS, _DIALLED = r"@|://|^www\.", r"^[\p{Nd}\p{Pd}()+./ ]+$"


def have_contact_details(version_key: UUID, sentences: Tokens) -> Array:
    digits, starts = _digits(version_key).take(sentences.entry), sentences.sentence_starts[:-1]
    breaks = digits < 0
    breaks[starts] = True
    run = breaks.cumsum()
    return np.logical_or.reduceat(np.bincount(run, digits.clip(0))[run] >= _DIGITS, starts)


@derived
def _digits(version_key: UUID) -> Array:
    """Per entry of the lexicon. An address counts as a whole number, and a word as -1."""
    import pyarrow.compute as pc

    lexicon = token_index(version_key).tokens.lexicon
    counts = to_numpy(pc.count_substring_regex(lexicon.originals, r"\p{Nd}")).clip(max=_DIGITS)
    is_address, is_dialled = (matching(lexicon.originals, each) for each in (_ADDRESS, _DIALLED))
    digits = np.select([is_address | (counts == _DIGITS), is_dialled], [_DIGITS, counts], -1)
    return digits.astype(np.int8).take(lexicon.written)
