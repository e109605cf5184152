"""The environment in which all templates are rendered."""

from collections.abc import MutableMapping
from typing import Any

from jinja2 import Environment

from collex_site.manual import help_address
from collocations.learners.publishing.editions import dictionary_of
from collocations.learners.speech import gettext, ngettext, spoken_date
from collocations.web import templating as of_collocations
from corpora.base.direction import direction
from corpora.web import templating as of_corpora


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Each import and include copies them, which is slow with Jinja's chain of dicts."""
        return {**self.globals, **(d or {})}


def environment(**options: Any) -> Environment:
    made = _Environment(**options, keep_trailing_newline=True, extensions=["jinja2.ext.i18n"])
    made.install_gettext_callables(gettext, ngettext, newstyle=True)  # type: ignore[attr-defined]
    for module in (of_corpora, of_collocations):
        made.globals.update({each.__name__: each for each in module.GLOBALS})
        made.filters.update({each.__name__: each for each in module.FILTERS})
    made.globals.update(
        of_collocations.CONSTANTS, help_address=help_address, direction=direction, dictionary_of=dictionary_of
    )
    made.filters["spoken_date"] = spoken_date
    return made
