"""The sentences of a page that have a word, and the forms that the parser finds of it."""

import re
from collections.abc import Iterable, Sequence

from corpora.base import limits
from corpora.base.spelling import fold
from corpora.readers.paragraphs import sentences_of
from corpora.readers.web_pages import is_prose

_LONGEST_SENTENCE = 600  # characters
_LONGEST_ENDING = 3


def _pattern(forms: Sequence[str]) -> re.Pattern[str]:
    """A word with another ending passes too, since its forms may be unknown. The parser then tells."""
    word, known = forms[0], "|".join(map(re.escape, forms))
    if word.lower() == word.upper():  # Scripts without capitals join their words, or add clitics.
        return re.compile(known)
    cut = 0 if len(word) < 4 else 1 if len(word) < 7 else 2
    guessed = rf"{re.escape(word[: len(word) - cut])}\w{{0,{cut + _LONGEST_ENDING}}}"
    return re.compile(rf"(?<!\w)(?:{known}|{guessed})(?!\w)")


def sentences_with(paragraphs: Iterable[str], words: Sequence[Sequence[str]], language: str) -> list[str]:
    """`words` has the folded forms of each word that a sentence must have."""
    patterns = list(map(_pattern, words))

    def has_words(text: str) -> bool:
        folded = fold(text, language)
        return all(pattern.search(folded) for pattern in patterns)

    found = (each for paragraph in filter(has_words, paragraphs) for each in sentences_of(paragraph))
    whole = (each for each in found if len(each) <= _LONGEST_SENTENCE and is_prose(each) and has_words(each))
    return list(dict.fromkeys(whole))[: limits.LOOK_SENTENCES]


def forms_in(conllu: str, lemma: str, language: str) -> list[str]:
    words = re.findall(r"(?m)^\d+\t([^\t]*)\t([^\t]*)", conllu)
    return [fold(form, language) for form, own in words if fold(own, language) == lemma]
