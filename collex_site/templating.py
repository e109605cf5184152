"""The environment in which all templates are rendered."""

from types import BuiltinMethodType, FunctionType, MethodType
from typing import Any

from jinja2 import Environment

from collex_site.manual import help_address
from collocations.web import templating as of_collocations
from corpora.web import templating as of_corpora

_FUNCTIONS = (MethodType, BuiltinMethodType, FunctionType)


def _printable(value: object) -> object:
    if isinstance(value, _FUNCTIONS):
        raise TypeError(f"A template prints {value.__qualname__} without calling it.")
    return value


def environment(**options: Any) -> Environment:
    made = Environment(**options, finalize=_printable, keep_trailing_newline=True)
    for module in (of_corpora, of_collocations):
        made.globals.update({each.__name__: each for each in module.GLOBALS})
        made.filters.update({each.__name__: each for each in module.FILTERS})
    made.globals.update(of_collocations.CONSTANTS, help_address=help_address)
    return made
