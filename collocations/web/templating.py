"""Filters and globals for the templates of collocations."""

from collections.abc import Callable
from typing import Any

from collocations.databases.tables import built_databases
from collocations.entries import headwords
from collocations.entries.deciding import deciding
from collocations.entries.dictionary import holdings
from collocations.entries.exports.formats import FORMATS
from collocations.queries.learned.serving import served_trials
from collocations.queries.sources import comparable_names
from collocations.queries.wordings.habits import percent
from collocations.scoring.measures import FAMILIES, LEARNED, MEASURES, find_measure
from collocations.web.charts.diagram import draw_diagram
from collocations.web.charts.expectation import draw_expectation
from collocations.web.entry_templating import api_path, json, sentences_address
from collocations.web.pages.comparing import PARTS_OF_SPEECH
from collocations.web.pages.wordings import row_numbers


def decimals(measure: str) -> int:
    return find_measure(measure)[0].decimals


CONSTANTS = {
    "PARTS_OF_SPEECH": PARTS_OF_SPEECH,
    "EXPORT_FORMATS": FORMATS,
    "LEARNED": LEARNED,
    "MEASURES": MEASURES,
    "MEASURE_FAMILIES": FAMILIES,
}
GLOBALS: list[Callable[..., Any]] = [
    comparable_names,
    draw_diagram,
    draw_expectation,
    row_numbers,
    built_databases,
    served_trials,
    api_path,
    sentences_address,
    deciding,
    json,
    headwords.listing,
    holdings,
]
FILTERS: list[Callable[..., Any]] = [
    decimals,
    percent,
    json,
]
