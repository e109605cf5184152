"""Equivalents, the parallel concordance and the bilingual sketch."""

from typing import Any

from collocations.entries.deciding import deciding
from collocations.entries.entry import entry_of
from collocations.entries.keys import Key
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.division import division_of, is_in_team
from collocations.queries.sources import Source
from collocations.queries.translations.lines import ParallelOptions, parallel_concordance
from collocations.queries.translations.translate import TranslateOptions, Translations, translate
from collocations.web.pages.concordance import HitsPage, candidate_of, check_length
from collocations.web.query_page import QueryPage
from corpora.library.access import visible_corpora


class TranslatePage(HitsPage):
    moves = False  # It stands beside a sketch or an entry.

    def answer(self, source: Source, options: TranslateOptions) -> dict[str, Any]:
        result = translate(source, options)
        return {
            "result": result,
            "taking": _taking(source, options, result, candidate_of(source, options, result.search)),
        }


class ParallelPage(HitsPage):
    def answer(self, source: Source, options: ParallelOptions) -> dict[str, Any]:
        check_length(options.top)
        result = parallel_concordance(source, options)
        key = candidate_of(source, options, result.search)
        return {
            "result": result,
            "candidate": key,
            "team": key and deciding(self.corpus, self.request.user, key.word, key.pos, options),
            "taking": _taking(source, options, result.found, key),
            "in_panel": self.request.headers.get("HX-Target") == "panel-content",
        }


def _taking(
    source: Source, options: TranslateOptions, found: Translations, key: Key | None
) -> dict[str, Any] | None:
    """For the team: the request that puts a translation into the entry, and those that are there."""
    if not (found.translations and (key or options.word) and is_in_team(source)):
        return None
    headword = look_up(source.tables.whole, options.word, options.pos, options.unit)
    entry = entry_of(source.corpus, (headword.key, headword.pos), drafts=False)
    body: dict[str, Any] = {"word": headword.key, "pos": headword.pos, "adds": True}
    things: list[Any] = [entry]
    if key:
        body = key._asdict() | {"database": options.database, "unit": options.unit, "sense": options.sense}
        things = [each for each in entry.collocations if each.key == key]
    elif options.sense:
        if not (ids := division_of(headword).ids):
            return None
        body["sense"] = ids[options.sense - 1]
        things = [each for each in entry.senses if each.id == body["sense"]]
    taken = [text for each in things for text in each.translations.get(found.language, ())]
    return {"method": "POST" if key else "PUT", "body": body, "taken": taken}


class BilingualPage(QueryPage):
    def others(self) -> dict[str, str]:
        """The corpora in other languages."""
        found = (
            visible_corpora(self.request.user).exclude(language=self.corpus.language).exclude(version=None)
        )
        return {each.name: each.title for each in found.order_by("language", "name")}
