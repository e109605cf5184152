"""From the labels that Stanza's tokenizer gives each character to tokens and sentences."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpora.parsers.sentences import Token

# 0 says that nothing ends here and 1 that a token does. The others end a token too.
SENTENCE_ENDS = (2, 4)
MULTIWORD_ENDS = (3, 4)
# As in Stanza, the network reads this many characters, then starts again after the last sentence.
WINDOW = 1000
# Where Stanza ends a sentence whatever the network says, by the treebank that it was trained on.
_FORCED_ENDS = {"la_ittb": ":;"}
# Stanza has this rule too, but forgets the language when it loads a model. "New York" keeps its space.
_WITHOUT_SPACES = ("zh", "lzh", "ja", "ko")
_STRAY_SPACE = re.compile("(?<=[^\\0-\u10ff]) | (?=[^\\0-\u10ff])")


def sentences_of(text: str, labels: NDArray[np.int64], processor: Any) -> list[list[tuple[Token, bool]]]:
    """Each token, and whether it is still to be split into words."""
    if forced := _FORCED_ENDS.get(processor.trainer.args["shorthand"]):
        labels = np.where([character in forced for character in text], 2, labels)
    closes_up = processor.vocab.lang.partition("-")[0] in _WITHOUT_SPACES
    sentences: list[list[tuple[Token, bool]]] = [[]]
    ends, start = np.flatnonzero(labels), 0
    for end, label in zip((ends + 1).tolist(), labels[ends].tolist(), strict=True):
        if form := text[start:end].strip():
            form = _STRAY_SPACE.sub("", form) if closes_up else form
            spaced = end == len(text) or text[end] == " " or text[end - 1] == " "
            sentences[-1].append((Token(form, (form,), spaced), label in MULTIWORD_ENDS))
            if label in SENTENCE_ENDS:
                sentences.append([])
        start = end
    return [sentence for sentence in sentences if sentence]
