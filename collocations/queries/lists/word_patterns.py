"""The patterns that filter a list. Arrow's regular expressions take linear time, whatever the pattern."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.base.arrays import Array, Strings, to_numpy
from corpora.base.errors import UserError
from corpora.store.vocabulary import Vocabulary


def matching_expression(texts: Strings, pattern: str) -> Array | None:
    """None unless the pattern stands between slashes."""
    if not (expression := re.fullmatch("/(.+)/", pattern.strip())):
        return None
    try:
        return to_numpy(pc.match_substring_regex(texts, f"^(?:{expression[1]})$", ignore_case=True))
    except pa.ArrowInvalid as error:
        raise UserError(f"{error}. Correct it, or use * for any letters and ? for one.") from None


def matching_wildcards(texts: Strings, pattern: str) -> Array:
    like = re.sub(r"[%_\\]", r"\\\g<0>", pattern).replace("*", "%").replace("?", "_")
    return to_numpy(pc.match_like(texts, like))


def matching_words(vocabulary: Vocabulary, pattern: str) -> Array:
    """Per word. A plain pattern is its beginning."""
    if (found := matching_expression(vocabulary.spellings, pattern)) is not None:
        return found.take(vocabulary.spelling_id)
    matches, key = np.zeros(len(vocabulary), dtype=bool), vocabulary.key(pattern)
    prefix = re.split(r"[*?]", key)[0]
    begun = vocabulary.starting_with(prefix)
    if begun and prefix != key:
        spelling = vocabulary.spelling_id[begun.start : begun.stop]
        found = matching_wildcards(vocabulary.spellings[spelling[0] : spelling[-1] + 1], key)
        matches[begun.start : begun.stop] = found.take(spelling - spelling[0])
    else:
        matches[begun.start : begun.stop] = True
    return matches
