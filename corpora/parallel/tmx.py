"""The links that count as evidence, as a TMX 1.4 translation memory."""

from collections.abc import Iterator
from importlib.metadata import version
from xml.sax.saxutils import escape

from corpora.parallel.bitexts import Bitext, LinkedCorpora


def export_tmx(linked: LinkedCorpora) -> Iterator[str]:
    return _document(linked, linked.bitexts())  # What may be refused is refused before the first line.


def _document(linked: LinkedCorpora, bitexts: list[Bitext]) -> Iterator[str]:
    languages = linked.corpus.language, linked.other.language
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="Collex" creationtoolversion="{version("collex")}" segtype="sentence" '
        f'o-tmf="Collex" adminlang="en" srclang="{languages[0]}" datatype="plaintext"/>\n<body>\n'
    )
    for bitext in bitexts:
        name, links = _escaped(bitext.texts[:: linked.step][0].name), bitext.evidence
        for confidence, sides in zip(links["confidence"], bitext.sentences(links), strict=True):
            segments = "".join(
                f'<tuv xml:lang="{language}"><seg>{_escaped(" ".join(text for _, text in side))}</seg></tuv>'
                for language, side in zip(languages, sides[:: linked.step], strict=True)
            )
            yield (
                f'<tu><prop type="x-document">{name}</prop>'
                f'<prop type="x-confidence">{confidence:.2f}</prop>{segments}</tu>\n'
            )
    yield "</body>\n</tmx>\n"


def _escaped(text: str) -> str:
    """XML allows neither of these, and texts are clean of other such characters."""
    return escape(text, {"\ufffe": "", "\uffff": ""})
