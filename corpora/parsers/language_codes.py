"""The languages that Stanza knows, and those of them for which it publishes no dependency parser."""

from difflib import get_close_matches
from functools import lru_cache

from corpora.base.errors import UserError

# Written out, since importing Stanza takes seconds. A test checks the codes against the installed version.
_NAMES = {
    "ab": "Abkhazian",
    "af": "Afrikaans",
    "sq": "Albanian",
    "grc": "Ancient Greek",
    "hbo": "Ancient Hebrew",
    "ar": "Arabic",
    "hy": "Armenian",
    "as": "Assamese",
    "eu": "Basque",
    "be": "Belarusian",
    "bor": "Bororo",
    "bg": "Bulgarian",
    "bxr": "Buryat",
    "ca": "Catalan",
    "ckb": "Central Kurdish (Sorani)",
    "zh-hans": "Chinese (Simplified)",
    "zh-hant": "Chinese (Traditional)",
    "xcl": "Classical Armenian",
    "lzh": "Classical Chinese",
    "cop": "Coptic",
    "hr": "Croatian",
    "cs": "Czech",
    "da": "Danish",
    "nl": "Dutch",
    "egy": "Egyptian",
    "en": "English",
    "myv": "Erzya",
    "et": "Estonian",
    "fo": "Faroese",
    "fi": "Finnish",
    "fr": "French",
    "gl": "Galician",
    "ka": "Georgian",
    "de": "German",
    "got": "Gothic",
    "el": "Greek",
    "ht": "Haitian",
    "he": "Hebrew",
    "hi": "Hindi",
    "hu": "Hungarian",
    "is": "Icelandic",
    "id": "Indonesian",
    "ga": "Irish",
    "it": "Italian",
    "ja": "Japanese",
    "kk": "Kazakh",
    "naq": "Khoekhoe",
    "kpv": "Komi-Zyrian",
    "ko": "Korean",
    "ky": "Kyrgyz",
    "la": "Latin",
    "lv": "Latvian",
    "lij": "Ligurian",
    "lt": "Lithuanian",
    "olo": "Livvi",
    "nds": "Low Saxon",
    "qaf": "Maghrebi Arabic-French",
    "mt": "Maltese",
    "gv": "Manx",
    "mr": "Marathi",
    "frm": "Middle French",
    "yrl": "Nheengatu",
    "pcm": "Nigerian Pidgin (Naija)",
    "sme": "North Sami",
    "kmr": "Northern Kurdish",
    "nb": "Norwegian Bokmål",
    "nn": "Norwegian Nynorsk",
    "oc": "Occitan",
    "or": "Odia",
    "cu": "Old Church Slavonic",
    "orv": "Old East Slavic",
    "ang": "Old English",
    "fro": "Old French",
    "pro": "Old Occitan",
    "ota": "Ottoman Turkish",
    "fa": "Persian",
    "pl": "Polish",
    "qpm": "Pomak",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sa": "Sanskrit",
    "gd": "Scottish Gaelic",
    "sr": "Serbian",
    "wuu": "Shanghainese",
    "sd": "Sindhi",
    "sk": "Slovak",
    "sl": "Slovenian",
    "sdh": "Southern Kurdish",
    "es": "Spanish",
    "sv": "Swedish",
    "swl": "Swedish Sign Language",
    "ta": "Tamil",
    "te": "Telugu",
    "th": "Thai",
    "tr": "Turkish",
    "qtd": "Turkish-German",
    "uk": "Ukrainian",
    "hsb": "Upper Sorbian",
    "ur": "Urdu",
    "ug": "Uyghur",
    "uz": "Uzbek",
    "vi": "Vietnamese",
    "cy": "Welsh",
    "hyw": "Western Armenian",
    "wo": "Wolof",
    "yi": "Yiddish",
    "say": "Zaar",
    "zza": "Zazaki",
}
# Stanza's code names a treebank for these, but its list of models, resources_1.15.0.json, has no parser.
WITHOUT_PARSER = frozenset({
    "as", "bor", "ckb", "egy", "frm", "ht", "naq", "oc", "olo",
    "pro", "say", "sdh", "swl", "uz", "wuu", "yi", "yrl", "zza",
})  # fmt: skip
_OTHER_NAMES = {
    "chinese": "zh-hans",
    "mandarin": "zh-hans",
    "zh": "zh-hans",
    "zh-hk": "zh-hant",
    "zh-mo": "zh-hant",
    "zh-tw": "zh-hant",
    "no": "nb",
    "norwegian": "nb",
    "farsi": "fa",
    "slovene": "sl",
}
_CODES = (
    {code: code for code in _NAMES} | {name.lower(): code for code, name in _NAMES.items()} | _OTHER_NAMES
)


def languages() -> dict[str, str]:
    """Codes and English names, in the order of the names."""
    return dict(_NAMES)


@lru_cache(maxsize=1000)
def known_language(text: str) -> str:
    """Stanza's code for a language given as `en`, `EN`, `English` or `en-GB`, or else ""."""
    wanted = " ".join(text.lower().split())
    subtags = wanted.replace("_", "-").split("-")
    keys = (wanted, wanted.replace("_", " "), "-".join(subtags[:2]), subtags[0])
    return next((_CODES[key] for key in keys if key in _CODES), "")


def language_code(text: str) -> str:
    if code := known_language(text):
        return code
    wanted = " ".join(text.lower().split())
    near = dict.fromkeys(_CODES[key] for key in get_close_matches(wanted, _CODES, n=3, cutoff=0.6))
    guess = f" Did you mean {' or '.join(f'{_NAMES[code]} ({code})' for code in near)}?" if near else ""
    raise UserError(
        f"Collex does not know the language “{text}”.{guess} `collex models languages` lists them all."
    )
