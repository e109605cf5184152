"""Each language's word rules, and those two that apply to every tree: participles and particle verbs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.base.arrays import Array, Strings, pick, run_starts, stable_order, strings_of, to_numpy
from corpora.base.facts import facts_in
from corpora.base.tags import UPOS

_VERB, _ADJ = UPOS.index("VERB"), UPOS.index("ADJ")
_BLOCK = 1 << 20


@dataclass(frozen=True)
class Morphemes:
    ending: str
    predicate: str
    citation: str
    plurals: list[str]
    verb_suffixes: list[str]
    ending_tags: list[str]
    stem_tags: dict[str, str]


@dataclass(frozen=True)
class Hyphens:
    modifier_labels: list[str]
    describing_tags: list[str]
    noun_labels: list[str]
    adjective_labels: list[str]
    participles: dict[str, str]
    verbal_labels: list[str]
    verb_prefixes: list[str]


@dataclass(frozen=True)
class WordRules:
    """word_rules.toml explains the fields."""

    compound_marks: str
    homonym_number: str
    space_mark: str
    usual_spellings: dict[str, str]
    adjectival_labels: list[str]
    particle_labels: list[str]
    particle_verb: str
    joined_already: bool
    reflexive_pronouns: list[str]
    reflexive_verb: list[tuple[str, str]]
    impersonal: dict[str, dict[str, list[str]]]
    morphemes: Morphemes | None = None
    hyphens: Hyphens | None = None

    def join(self, verb: str, particle: str) -> str:
        if self.joined_already and verb.lower().startswith(particle.lower()):
            return verb.replace("_", "").replace("+", "")
        return self.particle_verb.format(verb=verb, particle=particle).strip()


@cache
def word_rules(language: str, earlier: bool = False) -> WordRules:
    tables = facts_in(__package__, "word_rules.toml")
    table = tables["default"] | tables.get(language, {})
    table |= tables["earlier"].get(language, {}) if earlier else {}
    kinds = {"morphemes": Morphemes, "hyphens": Hyphens}
    return WordRules(**{key: kinds[key](**value) if key in kinds else value for key, value in table.items()})


@dataclass(frozen=True)
class Entries:
    """The lexicon in the making. `written`, `form` and `lemma` index `spellings`, which may repeat."""

    written: Array
    form: Array
    lemma: Array
    upos: Array
    xpos: Array
    feats: Array
    spellings: Strings
    particle_verbs: Array  # rows of plain and joined entries, also of verbs with their pronouns
    joined: Array  # as in `Lexicon`
    mapped_tags: tuple[str, ...] = ()  # as in `TokenIndex`

    def among(self, column: Array, spellings: list[str]) -> Array:
        """Per entry, whether `column` has one of these, in any case."""
        return to_numpy(pc.is_in(pc.utf8_lower(self.spellings), strings_of(spellings)))[column]

    def with_variants(self, of: Array, lemma: Array, upos: Array | int) -> "Entries":
        return replace(
            self,
            written=np.append(self.written, self.written[of]),
            form=np.append(self.form, self.form[of]),
            lemma=np.append(self.lemma, lemma),
            upos=np.append(self.upos, np.full(len(of), upos, np.uint8)),
            xpos=np.append(self.xpos, self.xpos[of]),
            feats=np.append(self.feats, self.feats[of]),
        )


@dataclass(frozen=True)
class Trees:
    """The columns of an index in the making, which the rules change in place."""

    entry: Array
    head: Array
    deprel: Array
    deprels: list[str]
    spaced: Array
    sentence_starts: Array

    def labelled(self, labels: list[str]) -> Array:
        ids = [self.deprels.index(label) for label in labels if label in self.deprels]
        found = (np.flatnonzero(self.deprel == each) for each in ids)
        return np.sort(np.concatenate([np.zeros(0, np.int64), *found]))

    def label_id(self, label: str) -> int:
        if label not in self.deprels:
            self.deprels.append(label)
        return self.deprels.index(label)

    def where(self, wanted: Array) -> Array:
        """The tokens whose entries are wanted."""
        starts = range(0, len(self.entry) + 1, _BLOCK)
        return np.concatenate(
            [at + np.flatnonzero(wanted.take(self.entry[at : at + _BLOCK])) for at in starts]
        )

    def sentence_of(self, positions: Array) -> Array:
        return np.searchsorted(self.sentence_starts, positions, "right") - 1


def apply_word_rules(rules: WordRules, entries: Entries, trees: Trees) -> Entries:
    """Adds entries for the changed words, and points their tokens to them."""
    entry = trees.entry
    participles = trees.labelled(rules.adjectival_labels)
    participles = participles[entries.upos[entry[participles]] == _VERB]
    verbs, variant = np.unique(entry[participles], return_inverse=True)
    entry[participles] = len(entries.form) + variant
    entries = entries.with_variants(verbs, entries.form[verbs], _ADJ)
    return join_verbs(entries, trees, trees.labelled(rules.particle_labels), entries.lemma, rules.join)


def join_verbs(
    entries: Entries, trees: Trees, particles: Array, spelling: Array, join: Callable[[str, str], str]
) -> Entries:
    """Each verb that heads some of `particles` gets a lemma from its own and the first one's `spelling`."""
    entry, heads = trees.entry, particles + trees.head[particles]
    on_verb = np.flatnonzero((heads != particles) & (entries.upos[entry[heads]] == _VERB))
    on_verb = on_verb[stable_order(heads[on_verb])]
    first = on_verb[run_starts(heads[on_verb])]
    particles, heads = particles[first], heads[first]
    pairs, variant = np.unique(
        entry[heads].astype(np.int64) << 32 | spelling[entry[particles]], return_inverse=True
    )
    verbs, count = pairs >> 32, len(entries.form)
    joined = map(
        join,
        pick(entries.spellings, entries.lemma[verbs]).to_pylist(),
        pick(entries.spellings, pairs & 0xFFFFFFFF).to_pylist(),
    )
    entry[heads] = count + variant
    return replace(
        entries.with_variants(verbs, len(entries.spellings) + np.arange(len(verbs)), _VERB),
        spellings=pa.concat_arrays([entries.spellings, strings_of(joined)]),
        particle_verbs=np.hstack([entries.particle_verbs, [verbs, count + np.arange(len(verbs))]]),
    )
