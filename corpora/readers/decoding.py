"""Which encoding a file is in."""

from corpora.readers.facts import fact

# Pages name these by habit. Browsers too read them as Windows-1252.
_MERE_DEFAULTS = ["iso-8859-1", "latin1", "latin-1", "utf-16", "utf-32"]


def likely_encoding(data: bytes, language: str = "en") -> str:
    """The first that fits: a byte order mark's, UTF-8, the one that XML or HTML declares, the language's."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    likely = ["utf-8", declared or "utf-8", *fact("code_pages", language), "cp1252"]
    return str(UnicodeDammit(data, user_encodings=likely, exclude_encodings=_MERE_DEFAULTS).original_encoding)
