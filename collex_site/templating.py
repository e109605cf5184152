"""The environment in which all templates are rendered."""

from typing import Any

from jinja2 import Environment

from collex_site.manual import help_address
from collocations.web import templating as of_collocations
from corpora.web import templating as of_corpora


def environment(**options: Any) -> Environment:
    made = Environment(**options, keep_trailing_newline=True)
    for module in (of_corpora, of_collocations):
        made.globals.update({each.__name__: each for each in module.GLOBALS})
        made.filters.update({each.__name__: each for each in module.FILTERS})
    made.globals.update(of_collocations.CONSTANTS, help_address=help_address)
    return made
