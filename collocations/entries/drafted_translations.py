"""What a draft takes from the corpora that are linked to its own."""

from contextlib import suppress
from typing import Any

import numpy as np

from collocations.counting.blocks import Cells
from collocations.databases.tables import NotBuilt
from collocations.entries.quotes import writable
from collocations.entries.translations import Translations, open_to_team, united
from collocations.models import DEFAULT_DATABASE
from collocations.queries.hits.lines import Line, text_names
from collocations.queries.sources import Source
from collocations.queries.translations.parallel import Parallel
from collocations.queries.translations.rows import of_headword, of_rows
from collocations.queries.translations.translate import Translation
from collocations.queries.words.headword import Headword
from corpora.parallel.links import linked_corpora


class Translator:
    """Per language, it reads the first corpus that the whole team may read."""

    def __init__(self, source: Source) -> None:
        linked = linked_corpora(None, source.corpus)
        allowed = open_to_team(source.corpus, [each.pk for each in linked]) if linked else set()
        self._parallels: dict[str, Parallel] = {}
        for other in (each for each in reversed(linked) if each.pk in allowed):
            with suppress(NotBuilt):
                self._parallels[other.language] = Parallel.of(source, Source.open(other, DEFAULT_DATABASE))

    @property
    def sources(self) -> dict[str, int]:
        return {language: each.other.corpus.pk for language, each in self._parallels.items()}

    def headword(self, headword: Headword) -> Translations:
        return _cited({language: of_headword(each, headword) for language, each in self._parallels.items()})

    def rows(self, headword: Headword, cells: Cells) -> list[Translations]:
        found = {language: of_rows(each, headword, cells) for language, each in self._parallels.items()}
        return [_cited({language: rows[at] for language, rows in found.items()}) for at in range(len(cells))]

    def example(self, line: Line) -> dict[str, Any]:
        """The fields of a draft's item. A passage that renders more than the sentence will not do."""
        translations, texts = {}, []
        for language, parallel in self._parallels.items():
            link, there = parallel.link_at(np.array(line.positions[:1])), parallel.there
            if link[0] >= 0 and parallel.here.ends[link] - parallel.here.starts[link] == 1:
                translations[language] = list(
                    map(writable, there.stretches(there.starts[link], there.ends[link]))
                )
                texts += there.tables.index.text_ids[there.tables.index.text_of(there.starts[link])].tolist()
        quoted = list(text_names(texts).items()) if texts else []
        return (
            {"example_translations": united(translations), "translated_texts": quoted}
            if self._parallels
            else {}
        )


def _cited(found: dict[str, list[Translation]]) -> Translations:
    return united({language: [each.citation for each in own] for language, own in found.items()})
