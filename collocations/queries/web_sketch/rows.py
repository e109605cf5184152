"""A word's uses in a sample from the web, and the matches that make each of its rows."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from collocations.counting.columns import ROLES, PairRole
from collocations.databases.tables import Tables
from collocations.grammar import Matcher
from collocations.queries.web_sketch.looking import Sample
from corpora.base.arrays import Array
from corpora.base.tags import UPOS
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit


class RowName(NamedTuple):
    type: str
    role: PairRole  # of the word that was looked up
    preposition: str | None
    partner: int  # a word of the sample


@dataclass(frozen=True)
class WebWord:
    sample: Sample
    unit: Unit
    word: str  # as it is shown
    pos: str
    tags: dict[str, int]  # its uses under each, the commonest first
    rows: dict[RowName, Array]  # for each match, the positions of the word and of its partner

    @property
    def frequency(self) -> int:
        return self.tags.get(self.pos, 0)

    def pages_of(self, matches: Array) -> Array:
        index = self.sample.index
        return index.text_ids[index.text_of(index.tokens.sentence_of(matches[:, 0]))]

    def sites_of(self, pages: Array) -> list[str]:
        return [self.sample.pages[page]["site"] for page in pages.tolist()]


def web_word(tables: Tables, sample: Sample, word: str, pos: str, unit: Unit) -> WebWord:
    return _web_word(tables, sample.key, word, pos, unit, sample=sample)


@derived
def _web_word(
    tables: Tables, key: tuple[int, ...], word: str, pos: str, unit: Unit, *, sample: Sample
) -> WebWord:
    tokens = sample.index.tokens
    words = tokens.lexicon.words(unit).take(tokens.entry)
    uses, heads = _uses(sample, word, unit)
    counts = np.bincount(tokens.upos[heads])
    tags = {UPOS[tag]: int(counts[tag]) for tag in np.argsort(-counts, kind="stable") if counts[tag]}
    pos = pos or next(iter(tags), "")
    is_meant = np.isin(UPOS, pos)[tokens.upos[heads]]
    uses, heads = uses[is_meant], heads[is_meant]
    if len(heads) and uses.shape[1] == 1:
        # Whoever has typed a form gets its lemma.
        (word,) = tokens.lexicon.vocabulary.shown(np.bincount(words[heads]).argmax(0, keepdims=True), unit)

    matcher, rows = Matcher(sample.grammar, tokens.lexicon), defaultdict(list)
    for found in matcher.match(
        tokens, [kind.key for kind in sample.grammar.types if kind.key in tables.types]
    ):
        for role in ROLES[: 1 if found.type.symmetric else 2]:
            own, other = (found.base, found.collocate)[:: 1 if role == "base" else -1]
            outside = ~np.isin(other, uses) | (uses.shape[1] == 1)
            for at in np.flatnonzero(np.isin(own, heads) & outside).tolist():
                split = None if found.split is None else matcher.split_name(int(found.split[at]))
                rows[RowName(found.type.key, role, split, int(words[other[at]]))].append((own[at], other[at]))
    return WebWord(sample, unit, word, pos, tags, {name: np.array(each) for name, each in rows.items()})


def _uses(sample: Sample, word: str, unit: Unit) -> tuple[Array, Array]:
    """For each a row of its tokens' positions, and its head. A phrase's words stand side by side."""
    tokens = sample.index.tokens
    vocabulary = tokens.lexicon.vocabulary

    def spelled(spelling: str, unit: Unit) -> Array:
        return np.isin(tokens.lexicon.words(unit), vocabulary.find(spelling)).take(tokens.entry)

    if len(single := np.flatnonzero(spelled(word, unit))) or " " not in word:
        single = single if len(single) else np.flatnonzero(spelled(word, "form"))
        return single[:, None], single
    fits = [spelled(part, unit) | spelled(part, "form") for part in word.split()]
    runs = np.flatnonzero(fits[0])[:, None] + np.arange(len(fits))
    runs = runs[runs[:, -1] < tokens.sentence_starts[tokens.sentence_of(runs[:, 0]) + 1]]
    runs = runs[np.all([fit[run] for fit, run in zip(fits, runs.T, strict=True)], axis=0)]
    above = runs + tokens.head[runs]
    hangs_outside = (above < runs[:, :1]) | (above > runs[:, -1:]) | (above == runs)
    return runs, runs[:, 0] + hangs_outside.argmax(axis=1)
