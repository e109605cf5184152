"""The page of similar words."""

from html import escape
from typing import Any
from urllib.parse import quote

from django.http import HttpRequest, HttpResponseBase
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from collocations.databases.tables import open_tables
from collocations.queries.comparing_options import ThesaurusOptions
from collocations.queries.thesaurus.thesaurus import SharedCollocate, SimilarWord, SimilarWords, thesaurus
from collocations.web.pages.comparing_frame import RowLinks, answer, with_word
from corpora.library.access import corpus_view
from corpora.models import Corpus


@require_safe
@corpus_view()
def similar_words(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    def show(options: ThesaurusOptions) -> dict[str, Any]:
        found = thesaurus(open_tables(corpus, options.database), options)
        links = RowLinks(corpus, options.database, "lemma")
        compare = f"difference?{links.query(found.word, found.pos)}"
        rows = "".join(_row(found, item, links, compare) for item in found.items)
        return {"head": found, "rows": mark_safe(rows), "table": (f"{found.word} thesaurus", found.table())}

    return answer(request, corpus, "comparing/thesaurus", ThesaurusOptions, with_word(show))


def _row(found: SimilarWords, item: SimilarWord, links: RowLinks, compare: str) -> str:
    by_column: dict[tuple[str, str, str | None], list[SharedCollocate]] = {}
    for each in item.shared:
        by_column.setdefault((each.type, each.role, each.preposition), []).append(each)
    shared = []
    for name, members in by_column.items():
        column = links.column(item.word, item.pos, *name)
        words = ", ".join(
            f'<a href="{links.row(column, each.word, each.pos)}" data-panel>{escape(each.word)}</a>'
            for each in members
        )
        shared.append(f"<span><small>{escape(members[0].label)}</small> <bdi>{words}</bdi></span>")
    bar = round(10 * item.similarity / found.items[0].similarity)
    url = f"{compare}&amp;other={quote(item.word, safe='')}&amp;other_pos={item.pos}"
    return (
        f'<tr><th class="word">{links.sketch(item.word, item.pos)}</th>'
        f'<td class="number"><span class="score b{bar}">{item.similarity:.2f}</span></td>'
        f'<td class="number">{item.frequency:,}</td><td class="shared">{" ".join(shared)}</td>'
        f'<td class="number"><a href="{url}" title="{item.shared_count:,} collocates in common">'
        "compare</a></td></tr>"
    )
