"""Puts the chosen words in the language's order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from collocations.queries.citations.choices import Choices
from collocations.queries.citations.inflecting import Inflections
from collocations.queries.citations.shapes import ACCUSATIVE, DATIVE, Shapes
from collocations.queries.citations.surroundings import Filler, Relation
from corpora.base.arrays import Array

_PARTS = [each.name.lower() for each in Relation]
_FILLERS = [each.name.lower() for each in Filler]
_HYPHEN, _JOINING = "\0", ("compound", "compound<", "attribute", "attribute<", "adverb<")


class _Word(NamedTuple):
    text: str
    marker: str
    article: str
    modifier: str
    complement_marker: str
    complement: int
    object: int
    head: int  # a slot
    relation: int
    before: bool
    hyphenated: bool
    is_verb: bool
    has_subject: bool
    plural: bool
    passive: bool
    reflexive: bool
    leading: bool
    negated: bool
    recipient: bool


def written(choices: Choices, slots: int, rows: Array) -> Iterator[str]:
    """These rows, each of which is one tree."""
    forms, structure, shapes = Inflections(choices), choices.structure, choices.shapes
    texts = forms.words, forms.markers, forms.articles, forms.modifiers, forms.complement_markers
    of_object = np.where(choices.passive & ~forms.passive, Filler.THING, choices.object)
    facts = (
        *(choices.complement[1], of_object, structure.head % slots, structure.relation),
        *(choices.before, choices.hyphenated, choices.verb, structure.has(Relation.SUBJECT), forms.plural),
        *(forms.passive, forms.reflexive, forms.leading, choices.negated, choices.recipient),
    )
    words = list(map(_Word, *texts, *(each.tolist() for each in facts)))
    for row in rows.tolist():
        own = words[row * slots : (row + 1) * slots]
        root = next(slot for slot, word in enumerate(own) if not word.relation)
        yield shapes.spelled(_phrase(shapes, own, root))


def _phrase(shapes: Shapes, words: list[_Word], slot: int) -> str:
    word = words[slot]
    places, parts = shapes.places[word.is_verb and not word.passive], list(_own_parts(shapes, word))
    for number, dependent in enumerate(words):
        if dependent.head == slot and dependent.relation:
            part, text = _PARTS[dependent.relation], _phrase(shapes, words, number)
            part += "<" * (dependent.before and f"{part}<" in places)
            if part == "possessor":
                text = shapes.genitive.format(text)
            elif part == "catenative" and dependent.marker and text.count(" ") > 1 and "clause" in places:
                part, text = "clause", f", {text}"
            parts.append((part, text + _HYPHEN * (dependent.hyphenated and part in _JOINING)))
    if word.leading and "finite" in places:
        verb, _, particle = word.text.partition(" ") if word.has_subject else (word.text, "", "")
        parts[:1] = ("finite", verb), ("~", particle)
    parts.sort(key=lambda part: places.get(part[0], len(places)))
    return " ".join([text for _, text in parts if text]).replace(f"{_HYPHEN} ", "-")


def _own_parts(shapes: Shapes, word: _Word) -> Iterator[tuple[str, str]]:
    yield "~", word.text
    if word.relation == Relation.CONJUNCT:
        conjunctions = shapes.conjunctions.split()
        yield "marker", word.marker if word.marker in conjunctions else conjunctions[0]
    elif word.marker:
        yield "marker", word.marker
    if word.article:
        yield "article", word.article
    if word.modifier:
        yield "modifier", word.modifier
    if word.passive:
        # "feel compelled"
        yield "auxiliary", shapes.passive * bool(word.marker or word.relation != Relation.CATENATIVE)
    elif word.has_subject and not word.is_verb:
        yield "auxiliary", shapes.copula[word.plural]
    elif word.reflexive:
        yield "reflexive", shapes.reflexive
    if word.negated:
        yield "negation", shapes.negation
    if word.recipient:
        yield "indirect", _placeholder(shapes, Filler.PERSON, shapes.recipient_marker, DATIVE)
    if word.object:
        yield "object", _placeholder(shapes, word.object, "", ACCUSATIVE)
    if word.complement:
        case = shapes.case_after.get(word.complement_marker, DATIVE)
        text = _placeholder(shapes, word.complement, word.complement_marker, case)
        yield "clause" if text.startswith(",") else "complement", text


def _placeholder(shapes: Shapes, filler: int, marker: str, case: int) -> str:
    forms = shapes.placeholders[_FILLERS[filler]]
    return forms[case % len(forms)].format(marker).strip()
