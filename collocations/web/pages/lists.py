"""The word list and the list of a type's strongest pairs."""

from html import escape
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from collocations.databases.tables import open_tables
from collocations.queries.comparing_options import PairOptions, WordListOptions
from collocations.queries.lists.expectation import type_expectation
from collocations.queries.lists.strongest import Pair, StrongestPairs, pair_table, strongest_pairs
from collocations.queries.lists.word_list import ListedWord, word_list, word_table
from collocations.scoring.measures import find_measure
from collocations.web.charts.expectation import draw_expectation
from collocations.web.pages.comparing_frame import RowLinks, answer, readable_source, sentences_link
from collocations.web.pages.responses import wants_part
from corpora.base.tags import TAG_NAMES
from corpora.models import Corpus
from corpora.web.access import corpus_view

# Templates that other features add above the word list. They get its `options` and the `word_list` shown.
WORD_LIST_TOOLS: list[str] = ["entries/word_list_tool.html"]

_TAG_CHOICES = [
    ("NOUN,VERB,ADJ,ADV", "nouns, verbs, adjectives, adverbs"),
    *((tag, TAG_NAMES[tag]) for tag in dict.fromkeys(("NOUN", "VERB", "ADJ", "ADV", "PROPN", *TAG_NAMES))),
]


@require_safe
@corpus_view()
def words(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    def show(options: WordListOptions) -> dict[str, Any]:
        tables, against = open_tables(corpus, options.database), readable_source(request, options.against)
        other, links = against.tables if against else None, RowLinks(corpus, options.database, options.unit)
        found = word_list(tables, options, other)
        return {
            "word_list": found,
            "paged": found,
            "rows": mark_safe("".join(_word_row(item, links) for item in found.items)),
            "tools": WORD_LIST_TOOLS,
            "table": (
                f"{corpus.title} {'keywords' if other else 'words'}",
                word_table(tables, options, other),
            ),
        }

    return answer(request, corpus, "comparing/words", WordListOptions, show, {"tags": _TAG_CHOICES})


def _word_row(item: ListedWord, links: RowLinks) -> str:
    numbers = [
        sentences_link(links.word(item.word, item.pos), item.frequency),
        f"{item.per_million:,.1f}",
        f"{item.texts:,}",
    ]
    if item.keyness is not None:
        numbers += [f"{item.other_frequency:,}", f"{item.other_per_million:,.1f}", f"{item.keyness:,.1f}"]
    cells = "".join(f'<td class="number">{number}</td>' for number in numbers)
    return (
        f'<tr><td class="number rank">{item.rank:,}</td>'
        f'<th class="word">{links.sketch(item.word, item.pos)}</th>'
        f'<td class="muted">{TAG_NAMES[item.pos]}</td>{cells}</tr>'
    )


@require_safe
@corpus_view()
def pairs(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    form: dict[str, Any] = {}

    def show(options: PairOptions) -> dict[str, Any]:
        tables = open_tables(corpus, options.database)
        form["types"] = tables.grammar.types
        if wants_part(request) and options.type not in tables.types:  # The menu was another database's.
            options = options.model_copy(update={"type": ""})
        if request.GET.get("view") == "plot":
            plotted = type_expectation(tables, options)
            name = f"{corpus.title} {plotted.label}"
            picture = draw_expectation(plotted) if plotted.accepted else ""
            return {
                "label": plotted.label,
                "measure": plotted.measure,
                "picture": picture,
                "table": (name, plotted.table()),
            }
        found, links = strongest_pairs(tables, options)[0], RowLinks(corpus, options.database, options.unit)
        decimals = find_measure(found.measure)[0].decimals
        return {
            "label": found.label,
            "measure": found.measure,
            "paged": found,
            "split": tables.type(found.type).split,
            "rows": mark_safe("".join(_pair_row(found, item, links, decimals) for item in found.items)),
            "table": (f"{corpus.title} {found.type}", pair_table(tables, options)),
        }

    return answer(request, corpus, "comparing/pairs", PairOptions, show, form)


def _pair_row(found: StrongestPairs, item: Pair, links: RowLinks, decimals: int) -> str:
    column = links.column(item.base, item.base_pos, found.type, "base", item.preposition)
    hits = sentences_link(links.row(column, item.collocate, item.collocate_pos), item.cofreq)
    split = "" if item.preposition is None else f'<td class="word"><bdi>{escape(item.preposition)}</bdi></td>'
    collocate = links.sketch(item.collocate, item.collocate_pos, item.collocate_pos == "PROPN")
    base = links.sketch(item.base, item.base_pos, item.base_pos == "PROPN")
    bar = max(0, round(10 * item.score / max(found.items[0].score, 1e-9)))
    return (
        f'<tr><td class="number rank">{item.rank:,}</td>'
        f'<td class="word">{collocate}</td>{split}<td class="word">{base}</td>'
        f'<td class="number">{hits}</td><td class="number">{item.texts:,}</td>'
        f'<td class="number"><span class="score b{bar}">{item.score:,.{decimals}f}</span></td></tr>'
    )
