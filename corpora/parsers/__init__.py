"""Stanza and spaCy behind one interface. Neither is imported until a parser is loaded."""

from corpora.parsers.catalogue import check_choice, ensure_model, load_parser, missing_parser, model_choices
from corpora.parsers.choice import ModelOption, ModelUnavailable, ParserChoice
from corpora.parsers.language_codes import language_code, languages
from corpora.parsers.sentences import Parser

__all__ = [
    "ModelOption",
    "ModelUnavailable",
    "Parser",
    "ParserChoice",
    "check_choice",
    "ensure_model",
    "language_code",
    "languages",
    "load_parser",
    "missing_parser",
    "model_choices",
]
