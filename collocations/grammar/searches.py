"""One collocation type as a line for the search box: `RULE; RULE; symmetric; @name = DEFINITION`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from collocations.grammar.grammars import Grammar, GrammarError, grammar_from_data, used_definitions
from collocations.grammar.parser import EDGE, NAME
from corpora.base.errors import UserError
from corpora.base.tags import UPOS

SEARCHED = "searched"  # the type's key
_SYMMETRIC = "symmetric"
_QUOTED = r'"[^"]*"|“[^”]*”|„[^“”]*[“”]'
_PART = re.compile(rf"(?:{_QUOTED}|;(?=\s*[\]|,])|[^;])+")
_DEFINITION = re.compile(rf"{NAME.pattern}\s*=\s*(.*)")
_NO_STEPS = re.compile(rf"{_QUOTED}|(?<=\[)[^\]]*|<\s*/?\s*(?:s|p|g|doc|text)\b[^>]*>?|</?\w+/?>")
_TAG = re.compile(rf"\b(?:{'|'.join(UPOS)})\b")
_DISTANCE = re.compile(r"(?<!\w)[+-][0-9]|\.\.|\b(?:next|previous|anywhere)\b")
_STARS = re.compile(r"\(\s*\*|\*\s*[+-][0-9]")


class BadRule(UserError):
    pass


def resembles_rule(text: str) -> bool:
    """Faulty ones too, but not CQL, nor a phrase such as `* next *`."""
    bare = _NO_STEPS.sub("", text)
    tags = len(_TAG.findall(bare))
    if (EDGE.search(bare) and (tags or re.search("[ *]", bare))) or re.search(
        rf"(?<!\w){NAME.pattern}", bare
    ):
        return True
    return tags > 1 or bool(_DISTANCE.search(bare) and (tags or "[" in bare or _STARS.search(bare)))


def read_search(text: str, definitions: Mapping[str, str], labels: Collection[str]) -> Grammar:
    """The line's own definitions replace their namesakes."""
    parts = [part.strip() for part in _PART.findall(text) if part.strip()]
    own = {found[1]: found[2] for part in parts if (found := _DEFINITION.fullmatch(part))}
    rules = [part for part in parts if part != _SYMMETRIC and not _DEFINITION.fullmatch(part)]
    types = {SEARCHED: {"rules": rules or [""], "symmetric": _SYMMETRIC in parts}}
    known = {**definitions, **own}
    # Others' mistakes do not matter here, but the message about an unknown name lists them all.
    define = used_definitions(known, rules) if known.keys() >= set(NAME.findall(text)) else known
    try:
        return grammar_from_data({"define": define, "types": types}, labels)
    except GrammarError as error:
        problems = (str(replace(problem, type=None, rule=None)) for problem in error.problems[:3])
        raise BadRule(" ".join(each[0].upper() + each[1:] for each in problems)) from None


def write_search(grammar: Grammar, known: Mapping[str, str]) -> str:
    """For the grammar's one type. It spells out only the definitions that differ from the `known` ones."""
    (kind,) = grammar.types
    rules = [rule.source if resembles_rule(rule.source) else f"({rule.source})" for rule in kind.rules]
    used = used_definitions(grammar.definitions, rules)
    own = [f"@{name} = {text}" for name, text in used.items() if known.get(name) != text]
    return " ".join("; ".join([*rules, *[_SYMMETRIC] * kind.symmetric, *own]).split())
