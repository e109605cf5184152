"""Names for sentences that outlast versions: 1501-2-9f3a61c0.

They are the id that the text first had, the sentence's number in it, and a checksum of the sentence.
The checksum finds it again in a text that has grown or been mended, where the number may have shifted.
"""

import re
from uuid import UUID

import numpy as np
import xxhash

from corpora.base import sql
from corpora.base.errors import UserError
from corpora.library.parts import TEXTS
from corpora.library.versions import text_places, token_index
from corpora.store.sentences import Written, written

_ID = re.compile(r"([0-9]{1,18})-([0-9]{1,9})-([0-9a-f]{8})")
_SELVES = f"""
    SELECT id FROM {TEXTS} WHERE id = %(first)s AND (replaced OR NOT removed)
    UNION ALL SELECT id FROM {TEXTS} WHERE first_self = %(first)s AND (replaced OR NOT removed)
"""
_SENTENCES_AT_ONCE = 2000


def sentence_id(first_self: int, number: int, sentence: Written) -> str:
    return f"{first_self}-{number}-{_checksum(sentence)}"


def _checksum(sentence: Written) -> str:
    """Also of its number of tokens, since a link names words by their places."""
    return xxhash.xxh32_hexdigest(sentence.text.encode(), len(sentence.starts))


def find_sentence(corpus_id: int, version_key: UUID, name: str) -> int:
    """Its number in this version. Of equal sentences in its text, the nearest to where it stood."""
    if not (parsed := _ID.fullmatch(name)):
        raise UserError("This is not the id of a sentence. Copy the whole link, or search again.")
    selves = sql.execute(_SELVES, {"corpus": corpus_id, "first": int(parsed[1])}, prepare=True)
    index, places = token_index(version_key), text_places(version_key, np.array(selves, np.int64).reshape(-1))
    if (text := places.max(initial=-1)) < 0:
        raise UserError("The text of this sentence is not in the corpus. It may have been removed.")
    sentences = np.arange(*index.text_starts[text : text + 2])
    sentences = sentences[np.argsort(abs(sentences - sentences[0] + 1 - int(parsed[2])), kind="stable")]
    for some in np.split(sentences, range(1, len(sentences), _SENTENCES_AT_ONCE)):
        for number, sentence in zip(some.tolist(), written(index, some), strict=True):
            if _checksum(sentence) == parsed[3]:
                return number
    raise UserError("The text has changed, and no longer has this sentence. Search again.")
