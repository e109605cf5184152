"""Participles that are adjectives, and verbs with particles."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import numpy as np
import pyarrow as pa

from corpora.base.arrays import Array, Strings, pick, run_starts, stable_order, strings_of
from corpora.base.tags import UPOS

_VERB, _ADJ = UPOS.index("VERB"), UPOS.index("ADJ")


@dataclass(frozen=True)
class WordRules:
    adjectival_labels: list[str]
    particle_labels: list[str]
    particle_verb: str
    joined_already: bool

    def join(self, verb: str, particle: str) -> str:
        if self.joined_already and verb.lower().startswith(particle.lower()):
            return verb.replace("_", "").replace("+", "")
        return self.particle_verb.format(verb=verb, particle=particle).strip()


@cache
def word_rules(language: str) -> WordRules:
    tables = tomllib.loads(files(__package__).joinpath("word_rules.toml").read_text("utf-8"))
    return WordRules(**tables["default"] | tables.get(language, {}))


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
    particle_verbs: Array  # rows of plain and joined entries

    def with_variants(self, of: Array, lemma: Array, upos: int) -> "Entries":
        return replace(
            self,
            written=np.append(self.written, self.written[of]),
            form=np.append(self.form, self.form[of]),
            lemma=np.append(self.lemma, lemma),
            upos=np.append(self.upos, np.full(len(of), upos, np.uint8)),
            xpos=np.append(self.xpos, self.xpos[of]),
            feats=np.append(self.feats, self.feats[of]),
        )


def apply_word_rules(
    language: str, entries: Entries, entry: Array, head: Array, deprel: Array, deprels: list[str]
) -> Entries:
    """Adds entries for the changed words, and points their tokens in `entry` to them."""
    rules = word_rules(language)

    def labelled(labels: list[str]) -> Array:
        found = [np.flatnonzero(deprel == deprels.index(label)) for label in labels if label in deprels]
        return np.sort(np.concatenate([np.zeros(0, np.int64), *found]))

    participles = labelled(rules.adjectival_labels)
    participles = participles[entries.upos[entry[participles]] == _VERB]
    verbs, variant = np.unique(entry[participles], return_inverse=True)
    entry[participles] = len(entries.form) + variant
    entries = entries.with_variants(verbs, entries.form[verbs], _ADJ)

    particles = labelled(rules.particle_labels)
    heads = particles + head[particles]
    on_verb = np.flatnonzero((heads != particles) & (entries.upos[entry[heads]] == _VERB))
    on_verb = on_verb[stable_order(heads[on_verb])]
    first = on_verb[run_starts(heads[on_verb])]
    particles, heads = particles[first], heads[first]
    pairs, variant = np.unique(
        entry[heads].astype(np.int64) << 32 | entries.lemma[entry[particles]], return_inverse=True
    )
    verbs, count = pairs >> 32, len(entries.form)
    joined = map(
        rules.join,
        pick(entries.spellings, entries.lemma[verbs]).to_pylist(),
        pick(entries.spellings, pairs & 0xFFFFFFFF).to_pylist(),
    )
    entry[heads] = count + variant
    return replace(
        entries.with_variants(verbs, len(entries.spellings) + np.arange(len(verbs)), _VERB),
        spellings=pa.concat_arrays([entries.spellings, strings_of(joined)]),
        particle_verbs=np.stack([verbs, count + np.arange(len(verbs))]),
    )
