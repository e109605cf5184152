"""Examples, definitions, collocations and similar words, in the shapes that Lexonomy reads."""

import html
import re
from collections.abc import Callable, Sequence
from typing import Any

from collex_site.lexonomy.definitions import definition_query
from collex_site.lexonomy.entry_names import without_suffix
from collex_site.lexonomy.terms import in_tokens
from collocations.databases.tables import open_tables
from collocations.queries.concordance.concordance import concordance
from collocations.queries.concordance.options import ConcordanceOptions
from collocations.queries.hits.lines import Line
from collocations.queries.options import SketchOptions
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from collocations.queries.thesaurus.thesaurus import ThesaurusOptions, similar_words
from collocations.queries.words.lookup import UnknownWord
from collocations.saved_views.reading import team_view
from corpora.base.errors import UserError
from corpora.base.options import Count, Options
from corpora.library.access import Visitor
from corpora.models import Corpus

Answer = dict[str, Any]

EMPTY = "Empty result"  # The older client knows this very wording.
LINES, MOST_LINES, COLLOCATES, SIMILAR_WORDS = 20, 500, 100, 60
_FIRST_QUERY = re.compile(r"(?:q|a\w*,)(.*)", re.DOTALL)


class Call(Options):
    """The parameters of both clients, by Sketch Engine's names."""

    api_key: str = ""
    corpname: str = ""
    lemma: str = " "
    queryselector: str = ""
    cql: str = ""
    iquery: str = ""
    q: Sequence[str] = ()
    structs: Sequence[str] = ()  # Only the current client sends it.
    fromp: Count = 1
    pagesize: Count = LINES


def harmless(text: str) -> str:
    """Both clients make these calls, and one puts the text into HTML unescaped. So it gets look-alikes."""
    return text.replace("<", "＜").replace(">", "＞")


def _line(line: Line, older: bool) -> Answer:
    start, end = line.node()
    parts = line.text[:start], line.text[start:end], line.text[end:]
    # The older client joins the three as HTML. The current one puts spaces between them.
    shown = (html.escape(part, quote=False) if older else harmless(part.strip()) for part in parts)
    named = zip(("Left", "Kwic", "Right"), shown, strict=True)
    return {name: [{"str": part}] if part else [] for name, part in named} | {"Refs": [harmless(line.source)]}


def _lines(corpus: Corpus, query: str, given: Call, visitor: Visitor, *, older: bool) -> Answer:
    database = team_view(corpus).options.database
    page, size = given.fromp or 1, min(given.pagesize or LINES, MOST_LINES)
    options = ConcordanceOptions.of({"q": query, "page": page, "top": size, "database": database})
    try:
        found = concordance(Source.open(corpus, database, visitor), options)
        lines, more, hits = list(found.lines()), found.more, found.search.found.count
    except UnknownWord:
        lines, more, hits = [], False, 0
    answer: Answer = {"Lines": [_line(line, older) for line in lines], "concsize": hits, "fromp": page}
    if more:
        answer["nextlink"] = f"fromp={page + 1}"
    if page > 1:
        answer["prevlink"] = f"fromp={page - 1}"
    return answer | {"error": EMPTY} if older and not lines else answer


def first(corpus: Corpus, given: Call, visitor: Visitor) -> Answer:
    """The older client's examples."""
    query = given.cql if given.queryselector == "cqlrow" else given.iquery
    return _lines(corpus, without_suffix(corpus, query)[0], given, visitor, older=True)


def view(corpus: Corpus, given: Call, visitor: Visitor) -> Answer:
    """The current client's examples, and both clients' definitions. Lines always come best first."""
    if not (given.q and (query := _FIRST_QUERY.fullmatch(given.q[0]))):
        raise UserError('The first q must hold a query, as in q[lemma="rain"].')
    tables = open_tables(corpus, team_view(corpus).options.database)
    wanted = asked = in_tokens(tables, without_suffix(corpus, query[1])[0])
    for step in given.q[1:]:
        if '"definitions"' in step:
            wanted = definition_query(asked, corpus.language)
        elif not re.fullmatch(r"[eE][0-9]*", step):
            raise UserError(
                "Collex cannot filter or sort lines in this way. Put the condition into the query."
            )
    return _lines(corpus, wanted, given, visitor, older=wanted != asked and not given.structs)


def _headword(corpus: Corpus, given: Call) -> dict[str, Any]:
    word, pos = without_suffix(corpus, given.lemma)
    return {"word": word, "pos": pos}


def wsketch(corpus: Corpus, given: Call, visitor: Visitor) -> Answer:
    """The rows that the team's view shows, as one list with the best first."""
    saved = team_view(corpus)
    options = SketchOptions.of(saved.settings | _headword(corpus, given) | {"group": False})
    try:
        columns = word_sketch(Source.open(corpus, options.database), options, saved.layout).columns
    except UnknownWord:
        columns = []
    items: dict[str, Answer] = {}
    rows = ((item, column) for column in columns for item in column.items)
    for item, column in sorted(rows, key=lambda row: -row[0].score):
        described = {"count": item.cofreq, "score": item.score, "gramrel": harmless(column.label)}
        items.setdefault(item.word, {"word": harmless(item.word), **described})
    return _listed("Items", list(items.values())[:COLLOCATES])


def thes(corpus: Corpus, given: Call, visitor: Visitor) -> Answer:
    source = Source.open(corpus, team_view(corpus).options.database)
    options = ThesaurusOptions.of(_headword(corpus, given) | {"top": SIMILAR_WORDS, "shared": 0})
    try:
        similar = similar_words(source, options).items
    except UnknownWord:
        similar = []
    words = [{"word": harmless(w.word), "freq": w.frequency, "score": w.similarity} for w in similar]
    return _listed("Words", words)


def _listed(name: str, items: list[Answer]) -> Answer:
    return {name: items} if items else {name: items, "error": EMPTY}


CALLS: dict[str, Callable[[Corpus, Call, Visitor], Answer]] = {
    call.__name__: call for call in (first, view, wsketch, thes)
}
