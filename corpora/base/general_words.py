"""How common words are in a language at large, by the lists of wordfreq."""

from functools import cache

from corpora.base.facts import main_code

_CODES = {"hr": "sh", "sr": "sh", "bs": "sh", "no": "nb", "nn": "nb"}


@cache
def general_frequencies(language: str) -> dict[str, float]:
    """Each case-folded form's share of running words. Empty for a language without a list."""
    import wordfreq

    code = _CODES.get(language, main_code(language))
    return wordfreq.get_frequency_dict(code, "best") if code in wordfreq.available_languages() else {}
