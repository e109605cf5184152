"""The rule language, its matcher and the presets."""

from collocations.grammar.catalogue import PRESETS, default_preset, preset
from collocations.grammar.grammars import (
    CollocationType,
    Grammar,
    GrammarError,
    GrammarProblem,
    PlainEdge,
    Rule,
    grammar_from_data,
    parse_grammar,
    plain_edge,
)
from collocations.grammar.matcher import Matcher, Matches

__all__ = [
    "PRESETS",
    "CollocationType",
    "Grammar",
    "GrammarError",
    "GrammarProblem",
    "Matcher",
    "Matches",
    "PlainEdge",
    "Rule",
    "default_preset",
    "grammar_from_data",
    "parse_grammar",
    "plain_edge",
    "preset",
]
