"""What a page needs to offer decisions on the candidates of one headword."""

from collections.abc import Iterable, Sequence
from typing import Any

from collocations.entries.decisions import Decision, decisions
from collocations.entries.entry import worded_twin
from collocations.entries.examples import examples_of, headword_mark
from collocations.entries.imports.printed import printed_keys
from collocations.entries.keys import Key
from collocations.entries.models import Example
from collocations.entries.naming import chain_key
from collocations.entries.patterns import pattern_key
from collocations.entries.quotes import writable
from collocations.entries.twins import twins_of
from collocations.queries.hits.lines import Line
from collocations.queries.longer.chains import Chain, Pair
from collocations.queries.translations.lines import ParallelLine
from corpora.base.spelling import fold
from corpora.library.access import Visitor, role_of
from corpora.library.corrections import corrected
from corpora.models import Corpus, Role


class Deciding:
    def __init__(self, corpus: Corpus, word: str, pos: str, options: Any, labels: Sequence[str]) -> None:
        """`options` name the `database` and the `unit` in which the candidates are found.

        `labels` are those of the word's senses, if the page shows them.
        """
        self.corpus, self.word, self.pos = corpus, word, pos
        self.found_in = {"database": options.database, "unit": options.unit}
        if sense := getattr(options, "sense", 0):
            self.found_in["sense"] = sense
            if sense <= len(labels):
                self.found_in["sense_label"] = labels[sense - 1]
        self._headword, self._correct = (fold(word, corpus.language), pos), corrected(corpus)
        self._decisions = decisions(corpus, [self._headword], self._correct)
        self.printed = printed_keys(corpus, [self._headword], self._correct)  # in the last edition
        self._examples: dict[Key, dict[str, Example]] = {}

    def on_the_web(self, looked_for: str) -> "Deciding":
        """Its candidates are rows of the look on the web for this spelling."""
        self.found_in["web"] = looked_for
        return self

    def rows(self, column: Any, items: Iterable[Any]) -> list[Key]:
        """The keys of some rows in a sketch's column."""
        language = self.corpus.language
        place = *self._headword, column.type, column.role, fold(column.preposition or "", language)
        return [Key(*place, fold(item.word, language), item.pos) for item in items]

    def longer(self, chain: Chain, *further: Pair) -> Key:
        return chain_key(chain, *further)

    def pattern(self, name: str) -> Key:
        return pattern_key(self._headword, name)

    def decision(self, key: Key) -> Decision | None:
        return self._decisions.get(key.corrected(self._correct))

    def is_printed(self, key: Key) -> bool:
        return key.corrected(self._correct) in self.printed

    def wording(self, key: Key) -> str:
        """The entry's, if the candidate is stored."""
        key, twins = twins_of(self.corpus, key)
        return (worded := worded_twin(key, twins)).wording or worded.default_wording if twins else ""

    def sentence(self, key: Key, line: Line, role: str) -> dict[str, Any]:
        """The request that makes the line an example. `role` is the headword's in the line."""
        quoted: dict[str, Any] = {"text": line.text, "marks": line.marks, "source": line.source}
        if isinstance(line, ParallelLine) and not (line.before or line.after):
            quoted["translations"] = {line.language: [line.translation]}
        return key._asdict() | self.found_in | quoted | {"headword_mark": headword_mark(line, role)}

    def example(self, key: Key, line: Line) -> Example | None:
        if key not in self._examples:
            self._examples[key] = {each.original: each for each in examples_of(self.corpus, key)}
        return self._examples[key].get(writable(line.text))


def deciding(
    corpus: Corpus, user: Visitor, word: str, pos: str, options: Any, labels: Sequence[str] = ()
) -> Deciding | None:
    """None for those who may not decide."""
    may = (role_of(user, corpus) or 0) >= Role.LEXICOGRAPHER
    return Deciding(corpus, word, pos, options, labels) if may else None
