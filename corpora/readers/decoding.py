"""Which encoding a file is in."""

import re

from corpora.readers.facts import fact

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Pages name Latin-1 by habit, whatever they are in.
_DECLARED = re.compile(rb"""(?i)(?:charset|encoding)=["']?(?!iso-8859-1\b|latin-?1\b)([\w-]+)[^<>]*>""")


def likely_encoding(data: bytes, language: str = "en") -> str:
    """The best of Unicode's, the one that XML or HTML declares, and the language's."""
    from chardet import detect
    from chardet.registry import lookup_encoding

    declared = filter(lookup_encoding, map(bytes.decode, _DECLARED.findall(data[:4096])))
    code_pages = fact("code_pages", language) or ["cp1252"]
    found = detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=[*_UNICODE, *declared, *code_pages],
        no_match_encoding=code_pages[0],
        compat_names=False,
    )
    return found["encoding"] or "utf-8"
