"""Filters and globals for the templates of collocations."""

from collections.abc import Callable, Iterable
from typing import Any

from collocations.databases.tables import built_databases
from collocations.entries import headwords
from collocations.entries.deciding import deciding
from collocations.entries.dictionary import holdings
from collocations.entries.exports.formats import FORMATS
from collocations.entries.keys import Key, as_json
from collocations.entries.patterns import is_pattern
from collocations.entries.remarking import written
from collocations.entries.sense_uses import collocate_of
from collocations.entries.typesetting import typeset
from collocations.queries.learned.serving import served_trials
from collocations.queries.senses.division import revised_parts
from collocations.queries.sources import comparable_names
from collocations.queries.trends.timeline import date_fields
from collocations.queries.wordings.habits import percent
from collocations.scoring.measures import FAMILIES, LEARNED, MEASURES, find_measure
from collocations.web.charts.diagram import draw_diagram
from collocations.web.charts.expectation import draw_expectation
from collocations.web.pages.comparing import PARTS_OF_SPEECH
from collocations.web.pages.wordings import row_numbers
from corpora.library.corrections import Word
from corpora.library.mistakes import hinted_mistakes
from corpora.library.revisions import revision_of
from corpora.models import Corpus
from corpora.parallel.links import linked_corpora
from corpora.web.addresses import Address, address


def decimals(measure: str) -> int:
    return find_measure(measure)[0].decimals


def json(value: Any = None, /, **fields: Any) -> str:
    """For an attribute, from which a script makes a request. `fields` are added to a key."""
    return as_json((value._asdict() if value else {}) | fields if fields else value).decode()


def senses_revision(labels: list[str]) -> str:
    return revision_of(revised_parts(labels))


def sentences_address(corpus: Corpus, key: Key) -> Address:
    if is_pattern(key):
        return address("concordance-examples", corpus.name, word=key.word, pos=key.pos, pattern=key.collocate)
    named = {name: value or None for name, value in key._asdict().items() if name != "chain"}
    return address("concordance-examples", corpus.name, **named, then=json(key.chain) if key.chain else None)


def api_path(path: str, seen_under: Iterable[Word] = (), /, **parameters: Any) -> Address:
    """Within the corpus's API. An edit by id names the words under which the page shows the thing."""
    return Address(path).but(of=[f"{pos}:{word}" for word, pos in seen_under], **parameters)


CONSTANTS = {
    "PARTS_OF_SPEECH": PARTS_OF_SPEECH,
    "EXPORT_FORMATS": FORMATS,
    "LEARNED": LEARNED,
    "MEASURES": MEASURES,
    "MEASURE_FAMILIES": FAMILIES,
}
GLOBALS: list[Callable[..., Any]] = [
    comparable_names,
    date_fields,
    draw_diagram,
    draw_expectation,
    row_numbers,
    built_databases,
    linked_corpora,
    served_trials,
    api_path,
    sentences_address,
    deciding,
    collocate_of,
    senses_revision,
    json,
    headwords.listing,
    holdings,
    hinted_mistakes,
    typeset,
    written,
]
FILTERS: list[Callable[..., Any]] = [decimals, percent, json]
