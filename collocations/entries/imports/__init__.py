"""A dictionary's file becomes entries. This is what all readers share.

A reader leaves an entry's `word` empty, and its `pos` as the file has it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, TreeBuilder

import orjson

from collocations.entries.decisions import Decision
from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.keys import Key
from collocations.entries.quotes import Quote, Span, check_marks, writable
from collocations.entries.remarks import Reference, Remarked, joined
from collocations.entries.translations import LANGUAGE_TAG, Translated, united
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.readers import ReadOptions, Source
from corpora.readers.markup import END, START, xml_events

# What a table's column or an element of NVH may be called.
NAMES = {
    "headword": ("headword", "head_word", "hw", "word", "entry", "base"),
    "pos": ("pos", "part_of_speech", "partofspeech", "word_class", "upos"),
    "sense": ("sense", "meaning"),
    "definition": ("definition", "def"),
    "group": ("group", "category", "relation", "gramrel"),
    "collocation": ("collocation", "wording", "colloc", "phrase", "expression"),
    "collocate": ("collocate",),
    "example": ("example", "examples", "sentence", "ex"),
    "label": ("label", "labels", "usage", "register"),
    "note": ("note", "notes", "comment"),
    "see": ("see", "see_also", "xref"),
}
_KNOWN = {name: known for known, names in NAMES.items() for name in names}
_UNDECIDED = Decision()
_SEE = re.compile(r"(.+) \(([^()]+)\)")
_MARK = re.compile(r"(\d{1,6})-(\d{1,6})(\*?)")
_LONGEST_COLLOCATION = 8  # words, where nothing says that it is one


@dataclass
class File:
    source: Source
    options: ReadOptions
    skipped: Counter[str] = field(default_factory=Counter)  # what an entry has no place for, by its name

    def translate(self, thing: Translated, language: str, text: str, *, unchecked: bool = False) -> None:
        if re.fullmatch(LANGUAGE_TAG, language := language.replace("_", "-")):
            thing.translations = united(thing.translations, {language: [text]})
            thing.translations_unchecked |= unchecked and bool(thing.translations)
        elif text:
            self.skipped["translation without a language"] += 1

    def elements(self, *names: str) -> Iterator[Element]:
        """The outermost of these names, one at a time. Names are in lower case, without a prefix."""
        builder, depth = TreeBuilder(), 0
        for kind, text, attributes, _ in xml_events(self.source, self.options):
            if kind == START and (depth or text in names):
                builder.start(text, attributes)
                depth += 1
            elif kind == END and depth:
                builder.end(text)
                if not (depth := depth - 1):
                    yield builder.close()
                    builder = TreeBuilder()
            elif depth:
                builder.data(text)


def known_name(name: str) -> str:
    name = re.sub(r"[\s-]+", "_", name.strip().lower())
    return _KNOWN.get(name, name)


def text_of(element: Element | None) -> str:
    return "" if element is None else clean("".join(element.itertext()))


def marked_text(element: Element) -> tuple[str, list[tuple[Element, Span]]]:
    """With the place of each child in it. Line breaks are taken for the file's layout."""
    text, found = "", []
    for child, piece in [(None, element.text), *(each for part in element for each in _pieces(part))]:
        start, text = len(text), text + re.sub(r"\s*\n\s*", " ", piece or "")
        if child is not None:
            found.append((child, (start, len(text))))
    return text, found


def _pieces(child: Element) -> list[tuple[Element | None, str | None]]:
    return [(child, "".join(child.itertext())), (None, child.tail)]


def collocation(
    wording: str, details: Mapping[str, str] | None = None, *, unchecked: bool = False
) -> Collocation:
    """The reverse of `exports.details`. Without a lemma among them, its row is still to be found."""
    named = {name: clean(value) for name, value in (details or {}).items() if value}
    get = named.get
    fields = [
        get("type", ""),
        get("role", "base"),
        get("preposition", ""),
        get("lemma", ""),
        get("collocate_pos", ""),
    ]
    try:
        key = Key.of(["", "", *fields, orjson.loads(get("chain", "[]"))])
        if key.role not in ("base", "collocate") or not all(isinstance(x, str) for p in key.chain for x in p):
            raise ValueError
    except (ValueError, TypeError):
        raise UserError(f"The role or chain of “{wording[:60]}” is damaged. Export it again.") from None
    frequency, origin = get("frequency", ""), get("origin")
    cofreq = int(frequency) if re.fullmatch(r"\d{1,15}", frequency) else None
    found = Collocation(None, key, get("collocate", ""), clean(wording), cofreq, [], _UNDECIDED)
    found.by_hand, found.reworded = origin in ("by hand", "web"), origin == "reworded"
    found.from_web = origin == "web"
    found.heading, found.unchecked = get("heading", ""), unchecked
    return found


def quote(
    text: str,
    marks: Iterable[tuple[Span, bool]],
    source: str = "",
    origin: str = "",
    *,
    unchecked: bool = False,
) -> Quote:
    """Each mark says whether it is the headword's. Marks that do not fit the text are looked for anew."""
    ordered, indent = sorted(marks), len(text) - len(text.lstrip())
    text = writable(text if ordered else clean(text)).strip()
    spans = [(start - indent, end - indent) for (start, end), _ in ordered]
    try:
        check_marks(text, spans)
    except UserError:
        ordered, spans = [], []
    own = next((at for at, (_, is_headword) in enumerate(ordered) if is_headword), None)
    return Quote(
        text, spans, own, clean(source), None, text, unchecked, origin == "typed", origin == "drafted"
    )


def read_marks(written: str) -> list[tuple[Span, bool]]:
    return [((int(start), int(end)), bool(star)) for start, end, star in _MARK.findall(written)]


def remark(thing: Remarked, kind: str, text: str, pos: str = "") -> None:
    """Adds a label, a note or a cross-reference, which may end in its part of speech: answer (verb)."""
    if not (text := clean(text)):
        return
    if kind == "label":
        thing.labels.append(text)
    elif kind == "note":
        thing.note = joined([thing.note, text])
    else:
        tagged = None if pos else _SEE.fullmatch(text)
        thing.see.append(Reference(tagged[1], "", tagged[2]) if tagged else Reference(text, "", pos))


def add_example(file: File, sense: Sense, example: Quote) -> None:
    """For one that names no collocation: a short phrase is one, and a sentence shows the last one."""
    if len(example.text.split()) <= _LONGEST_COLLOCATION and not re.search(
        r"(?<=\w{4})\.$|[!?。]$", example.text
    ):
        sense.add("", made := collocation(example.text))
        made.translations = example.translations
    elif sense.groups:
        sense.groups[-1].collocations[-1].examples.append(example)
    else:
        file.skipped["example without a collocation"] += 1


def with_senses(entry: Entry, senses: list[Sense], rest: Sense | None = None) -> Entry:
    """Without a `rest`, a last sense that says nothing of itself holds what is in no sense."""
    if rest and rest.definition:
        senses, rest = [rest, *senses], None
    bare = [not (each.label or each.definition or each.labels or each.note or each.see) for each in senses]
    if (
        not (rest and rest.groups)
        and bare[-1:] == [True] != bare[-2:-1]
        and (senses[-1].groups or senses[-1].translations)
    ):
        *senses, rest = senses
    if rest:
        entry.translations, rest.translations = united(entry.translations, rest.translations), {}
        entry.translations_unchecked |= rest.translations_unchecked
        rest.translations_unchecked = False
    for number, sense in enumerate(senses, 1):
        sense.id = number
    entry.senses = senses + ([rest] if rest and rest.groups else [])
    return entry
