"""Verbs that make another word with their pronoun: sich befinden, darse, es gibt."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from corpora.base.arrays import Array, Coded, pick, positions_in, strings_of, to_numpy
from corpora.base.tags import UPOS
from corpora.store.word_rules import Entries, Trees, WordRules, join_verbs

_VERB = UPOS.index("VERB")
_INHERENT = "expl:pv"
# Where the annotation does not say, a verb is reflexive by nature if its object is nearly always itself.
_LEAST_USES, _LEAST_SHARE = 2, 0.8
_LIKELY = ["obj", "dobj", "expl", "expl:comp"]
_TRANSITIVE = ["obj", "dobj", "nsubj:pass", "nsubjpass"]
_RECIPIENTS = ["iobj", "obl:arg"]


def join_pronominal(
    rules: WordRules, entries: Entries, trees: Trees, feats_names: list[str], reflexives: list[str] | None
) -> tuple[Entries, list[str]]:
    """Adds entries for the joined verbs, and changes `trees`.

    It also gives the verbs that are reflexive by nature. Unless they are given, these trees tell which.
    """
    for word, parts in rules.impersonal.items():
        entries = _join_impersonal(word, parts, entries, trees)
    if not rules.reflexive_verb:
        return entries, []
    featured = np.array(["Reflex=Yes" in name for name in feats_names], bool)[entries.feats]
    is_reflexive = featured | entries.among(entries.form, rules.reflexive_pronouns)

    def on_verbs(labels: list[str], reflexive: bool | None = None) -> Array:
        at = trees.labelled(labels)
        at = at[(trees.head[at] != 0) & (entries.upos[trees.entry[at + trees.head[at]]] == _VERB)]
        return at if reflexive is None else at[is_reflexive[trees.entry[at]] == reflexive]

    lemmas = Coded.of(pc.utf8_lower(entries.spellings))

    def verbs(at: Array) -> Array:
        return lemmas.codes[entries.lemma[trees.entry[at + trees.head[at]]]]

    def uses(at: Array) -> Array:
        return np.bincount(verbs(at), minlength=len(lemmas.values))

    sure, likely = on_verbs([_INHERENT]), on_verbs(_LIKELY, True)
    own = uses(sure) + uses(likely)
    inherent = (own >= _LEAST_USES) & (own >= _LEAST_SHARE * (own + uses(on_verbs(_TRANSITIVE, False))))
    if reflexives is None:
        reflexives = pick(lemmas.values, np.flatnonzero(inherent)).to_pylist()
    inherent = to_numpy(pc.is_in(lemmas.values, strings_of(reflexives)))
    pronouns = np.sort(np.append(sure, likely[inherent[verbs(likely)]]))
    if len(pronouns):
        trees.deprel[pronouns] = trees.label_id(_INHERENT)
    joined = join_verbs(entries, trees, pronouns, entries.form, partial(_reflexive, rules))
    return _noted(joined, entries), reflexives


def _reflexive(rules: WordRules, verb: str, pronoun: str) -> str:
    """Some models have put the pronoun into the lemma already."""
    if " " in verb:
        return verb
    pattern, template = next((each for each in rules.reflexive_verb if re.search(each[0], verb)), ("$", ""))
    pronoun = pronoun.lower() if pronoun.lower() in rules.reflexive_pronouns else rules.reflexive_pronouns[0]
    return re.sub(pattern, template.format(pronoun=pronoun), verb, count=1)


def _join_impersonal(word: str, parts: dict[str, list[str]], entries: Entries, trees: Trees) -> Entries:
    """With a recipient it is the plain verb: es gibt ihm Kraft."""
    at = trees.labelled(parts["labels"])
    at = at[entries.among(entries.form, parts["pronouns"])[trees.entry[at]]]
    at = at[entries.among(entries.lemma, parts["verbs"])[trees.entry[at + trees.head[at]]]]
    recipients = trees.labelled(_RECIPIENTS)
    at = at[positions_in(np.sort(recipients + trees.head[recipients]), at + trees.head[at]) < 0]
    return _noted(join_verbs(entries, trees, at, entries.form, lambda *_: word), entries)


def _noted(entries: Entries, before: Entries) -> Entries:
    new = entries.particle_verbs[:, before.particle_verbs.shape[1] :]
    return replace(entries, joined=np.hstack([entries.joined, [*new, np.zeros_like(new[0])]]))
