"""A check that a sample is in the corpus's language."""

from functools import cache
from typing import Any

from corpora.base.facts import main_code
from corpora.parsers.language_codes import known_language, languages

_SHORTEST_SAMPLE = 60
_LONGEST_SAMPLE = 5_000
# Codes under which the identifier knows a language, or takes it for a close relative.
_ALSO_ACCEPTED = {
    "nb": ("no", "nn"), "nn": ("no",), "no": ("nn",), "hr": ("bs", "sr"), "sr": ("bs", "hr"), "id": ("ms",),
    "zh": ("wuu", "yue"), "ar": ("ary", "arz"), "he": ("hbo",), "en": ("pcm",), "kmr": ("ku",),
}  # fmt: skip


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def other_language(sample: str, language: str) -> str:
    """The name of the sample's language, if it is clearly another. Empty if one cannot tell."""
    sample = sample[:_LONGEST_SAMPLE]
    if sum(map(str.isalpha, sample)) < _SHORTEST_SAMPLE:
        return ""
    code = main_code(language)
    ranking = _identifier().rank(sample)
    accepted = [chance for label, chance in ranking if label in (code, *_ALSO_ACCEPTED.get(code, ()))]
    found, chance = ranking[0]
    # "zxx" is the code for what is no language at all.
    if not accepted or found == "zxx" or chance < 0.5 or sum(accepted) > 0.05:
        return ""
    return languages().get(found, "another language")


def language_warning(sample: str, language: str) -> str:
    if not (other := other_language(sample, language)):
        return ""
    return (
        f"The text looks like {other}, not {languages().get(language, language)}. "
        "Check the language and the encoding before parsing."
    )


def likely_language(sample: str, expected: str) -> str:
    """The code of the sample's language, or "" if that is not clear."""
    if sum(map(str.isalpha, sample)) < _SHORTEST_SAMPLE:
        return ""
    return known_language(other) if (other := other_language(sample, expected)) else expected
