"""The environment in which all templates are rendered."""

from typing import Any

from jinja2 import Environment

from collex_site.manual import help_address
from collocations.learners.publishing.editions import dictionary_of
from collocations.learners.speech import gettext, ngettext, spoken_date
from collocations.web import templating as of_collocations
from corpora.base.direction import direction
from corpora.web import templating as of_corpora


def environment(**options: Any) -> Environment:
    made = Environment(**options, keep_trailing_newline=True, extensions=["jinja2.ext.i18n"])
    made.install_gettext_callables(gettext, ngettext, newstyle=True)  # type: ignore[attr-defined]
    for module in (of_corpora, of_collocations):
        made.globals.update({each.__name__: each for each in module.GLOBALS})
        made.filters.update({each.__name__: each for each in module.FILTERS})
    made.globals.update(
        of_collocations.CONSTANTS, help_address=help_address, direction=direction, dictionary_of=dictionary_of
    )
    made.filters["spoken_date"] = spoken_date
    return made
