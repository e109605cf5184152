"""The presets. Their rules are data, in the folder presets/."""

import re
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

from collocations.grammar.grammars import Grammar, grammar_from_data, used_definitions
from collocations.grammar.names import unknown
from collocations.grammar.parser import EDGE
from collocations.grammar.preset_files import load, table, with_language
from corpora.base.errors import UserError

_WINDOWS = {f"window-{width}": f"-{width}..+{width}" for width in range(1, 11)} | {"sentence": "anywhere"}

PRESETS = {
    "default": "All the usual types, also across coordination, relative clauses, control and prepositions",
    "classic": "The eight types of Uhrig and Proisl (2012), each made of single dependency relations",
    "pos-patterns": "Sequences of tags, for corpora without trees",
    **{f"window-{width}": f"Words at most {width} apart, whatever their relation" for width in range(1, 11)},
    "sentence": "Words in the same sentence, whatever their relation",
    "any-dependency": "Every dependency relation, in both directions, as one type",
}

# Which variants of a preset apply to a scheme, the later over the earlier.
_VARIANTS = {
    "ud1": ("ud1",),
    "spacy": ("spacy",),
    "stanford": ("spacy", "stanford"),
    "tags": ("tags",),
    "other": ("tags",),
}
_LABEL_CONDITION = re.compile(r"(?:(?<=label=)|(?<=label!=)|(?<=next:))[\w:*|]+")


def default_preset(scheme: str) -> str:
    return {"tags": "pos-patterns", "other": "any-dependency"}.get(scheme, "default")


@cache
def preset(name: str, scheme: str, language: str) -> Grammar:
    if name not in PRESETS:
        raise UserError(unknown("preset", name, PRESETS))
    if name == "default":
        name = default_preset(scheme)
    if scheme == "tags" and name in ("classic", "any-dependency"):
        raise UserError(f"The preset {name} needs trees, and this corpus has only tags. Use pos-patterns.")
    if scheme == "other" and name == "classic":
        raise UserError("The preset classic does not know this corpus's labels. Start from any-dependency.")
    definitions, rules = _layered("window" if name in _WINDOWS else name, scheme, language)
    if name in _WINDOWS:
        rules = {key: [_in_window(text, _WINDOWS[name]) for text in texts] for key, texts in rules.items()}
    grammar = _grammar(definitions, rules, table("types", "types", language))
    return replace(grammar, joined_words=name not in _WINDOWS and load(name).get("joined_words", False))


@cache
def pattern_grammar(scheme: str, language: str) -> Grammar:
    """Its types are a word's own patterns, such as "~ to + infinitive"."""
    definitions, rules = _layered("patterns", scheme, language)
    headings = {key: {"base_label": label} for key, label in table("patterns", "labels", language).items()}
    return _grammar(_layered("default", scheme, language)[0] | definitions, rules, headings)


@cache
def citation_grammar(scheme: str, language: str) -> Grammar:
    """Its types lead from a word to its article, its complement and whatever else a citation form shows."""
    definitions, rules = _layered("citations", scheme, language)
    known = _layered("default", scheme, language)[0] | _layered("patterns", scheme, language)[0]
    return _grammar(known | definitions, rules, {key: {} for key in rules})


def _layered(name: str, scheme: str, language: str) -> tuple[dict[str, str], dict[str, list[str]]]:
    """A file's names and rules, as the scheme and the language have them."""
    data = load(name)
    layers = [load("words"), data]
    if name == "default" and scheme in ("ud1", "ud2"):
        layers.append(load("languages"))
    layers += [data.get("scheme", {}).get(variant, {}) for variant in _VARIANTS.get(scheme, ())]
    layers = [variant for layer in layers for variant in with_language(layer, language)]
    renamed = load("labels").get(scheme, {})
    definitions: dict[str, str] = {}
    rules: dict[str, list[str]] = {}
    for layer in layers:
        definitions |= {key: _adapted(text, renamed) for key, text in layer.get("define", {}).items()}
        rules |= {
            key: [_adapted(text, renamed) for text in texts] for key, texts in layer.get("rules", {}).items()
        }
    return definitions, rules


def _grammar(definitions: dict[str, str], rules: dict[str, list[str]], headings: dict[str, Any]) -> Grammar:
    types = {key: {**headings[key], "rules": texts} for key, texts in rules.items() if texts}
    return grammar_from_data(
        {"define": used_definitions(definitions, chain(*rules.values())), "types": types}
    )


def _adapted(text: str, renamed: dict[str, str]) -> str:
    """On one line, and in the labels of the corpus's scheme."""

    def rename(labels: str) -> str:
        new = (name for label in labels.split("|") for name in renamed.get(label, label).split("|"))
        return "|".join(dict.fromkeys(filter(None, new)))

    text = re.sub(r"(?<=[(\[|]) | (?=[)\]|])", "", " ".join(text.split()))
    text = EDGE.sub(lambda edge: f"<{rename(edge['up'])}" if edge["up"] else f"{rename(edge['down'])}>", text)
    return _LABEL_CONDITION.sub(lambda labels: rename(labels[0]), text)


def _in_window(text: str, window: str) -> str:
    leftward = "..-1" if window == "anywhere" else window.partition("..")[0] + "..-1"
    return text.replace("anywhere", window).replace("..-1", leftward)
