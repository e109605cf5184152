"""The running text of a wiki's article: no lists, tables, captions, notes or formulas."""

import re
from collections.abc import Iterator
from typing import Any

from corpora.readers.items import words_of
from corpora.readers.paragraphs import bounded
from corpora.readers.web_pages import is_prose

# Stands for what only the wiki itself could write out, such as {{convert|5|km}}.
_GAP = "\ufffc"
_UNSEEN = words_of(
    "ref references gallery table timeline imagemap pre source syntaxhighlight score graph mapframe "
    "includeonly templatestyles poem categorytree inputbox"
)
_FORMULAS = words_of("math chem ce hiero")
_FILE = re.compile(r":.*\.(jpe?g|png|gif|svg|tiff?|webp|og[gva]|webm|wav|mp[34]|mid|pdf|djvu|flac)$", re.I)
# A category or another wiki. A title has a space after its colon.
_PREFIXED = re.compile(r"[^:\s][^:]*:\S")
_EMPHASIS_OR_SWITCH = re.compile(r"'''''|'''|''|__[^\W\d_]+(?:_[^\W\d_]+)*__")
_STOP = r"""[.!?。！？؟।]["”’»)]?"""
# Gaps that cost no word: in brackets, after a stop or a comma, and before a paragraph's first capital.
_HARMLESS = re.compile(
    rf" ?[(（][^()（）{_GAP}]*{_GAP}[^()（）]*[)）]|"
    rf"(?<=[.!?。！？؟।,;”]){_GAP}+|^[{_GAP} ]+(?=[^{_GAP} a-z,])"
)
_SENTENCE = re.compile(rf".+?(?:{_STOP}(?:\s+|$)|[。！？]|$)")


def wiki_paragraphs(wikitext: str) -> Iterator[str]:
    """A sentence that would have a gap is left out, since it would give wrong collocations."""
    import mwparserfromhell

    # One unclosed pair of apostrophes would otherwise keep a whole table from being recognised.
    text = _EMPHASIS_OR_SWITCH.sub("", _text(mwparserfromhell.parse(wikitext, skip_style_tags=True)))
    for block in re.split(r"\n\s*\n", re.sub(r"(?m)^(\0|[|!]|\{\|).*", "", text)):
        block = _HARMLESS.sub("", " ".join(block.split()))
        whole = "".join(each for each in _SENTENCE.findall(block) if _GAP not in each).strip()
        if whole and is_prose(whole):
            yield from bounded(whole)


def _text(code: Any) -> str:
    return "".join(map(_node_text, code.nodes)) if code else ""


def _node_text(node: Any) -> str:
    match type(node).__name__:
        case "Text":
            return str(node)
        case "HTMLEntity":
            return str(node.normalize())
        case "Template" | "Argument":
            return _GAP
        case "Heading":
            return "\n\n"
        case "ExternalLink":
            return _text(node.title) if node.brackets else str(node.url)
        case "Wikilink":
            title = _text(node.title).strip()
            is_aside = _PREFIXED.match(title) and not (node.text and title[0].islower())
            return "" if _FILE.search(title) or is_aside else _text(node.text) or title.lstrip(":")
        case "Tag":
            name = str(node.tag).lower()
            if name in ("li", "dd", "dt"):
                return "\0" if node.wiki_markup else "\n\n"  # The rest of the line is a list's item.
            if name in _FORMULAS:
                return _GAP
            return "" if name in _UNSEEN else " " if name == "br" else _text(node.contents)
    return ""
