"""The form that each word of a citation takes. It comes from the hits, or else from the corpus."""

import re
from functools import cached_property

import numpy as np

from collocations.queries.citations import surroundings as bits
from collocations.queries.citations.choices import Choices
from collocations.queries.citations.shapes import ACCUSATIVE, DATIVE, GENITIVE, NOMINATIVE, declined
from collocations.queries.citations.surroundings import (
    CASE_BITS,
    GENDER_BITS,
    Article,
    Relation,
    surroundings,
)
from collocations.queries.citations.uses import Uses
from corpora.base.arrays import Array, pick, run_starts, spans

_ENDING = re.compile("e[mnrs]?$")
_ANY_CASE, _ANY_GENDER = int(CASE_BITS.sum()), int(GENDER_BITS.sum())


class Inflections:
    """Each is an array or a list with a value for every word."""

    def __init__(self, choices: Choices, lemmas: Array) -> None:
        self._choices, self._lemmas = choices, lemmas
        self._uses, self._structure, self._shapes = choices.uses, choices.structure, choices.shapes
        self._vocabulary = self._uses.tables.vocabulary
        self._lexicon = self._uses.tables.index.tokens.lexicon

    def _shown(self, words: Array, unit: str = "lemma") -> list[str]:
        """Nothing for -1."""
        texts, known = [""] * len(words), np.flatnonzero(words >= 0)
        shown = self._vocabulary.shown(words.take(known), "lemma" if unit == "lemma" else "form")
        for at, text in zip(known.tolist(), shown, strict=True):
            texts[at] = text
        return texts

    @cached_property
    def markers(self) -> list[str]:
        """A preposition of several words has its name from the type."""
        texts, structure = self._shown(self._choices.marker), self._structure
        samples = self._uses.tables.samples
        for word in np.flatnonzero(structure.is_a(Relation.PREPOSITIONAL) & (structure.sample >= 0)).tolist():
            name = (samples[structure.sample[word]].preposition or "").partition(" +")[0]
            if name and (" " in name or not texts[word] or texts[word].lower() != name):
                texts[word] = name
        return [text.lower() for text in texts]

    @cached_property
    def complement_markers(self) -> list[str]:
        return [text.lower() for text in self._shown(self._choices.complement[0])]

    @cached_property
    def modifiers(self) -> list[str]:
        uses, words = self._uses, np.flatnonzero(self._choices.modifier >= 0)
        token, texts = self._choices.modifier.take(words), [""] * uses.size
        offset = uses.offset("modifier")
        far, near = (self._shown(uses.word_at(at).take(token), "form") for at in (offset, np.sign(offset)))
        for word, first, second, distance in zip(
            words.tolist(), far, near, abs(offset.take(token)), strict=True
        ):
            texts[word] = first if distance == 1 else f"{first} {second}"
        return texts

    @cached_property
    def gender(self) -> Array:
        """A noun's own or its article's. An adjective has its noun's."""

        def votes(uses: Uses, weight: Array | int) -> Array:
            seen = uses.inflection, uses.inflection_at(uses.offset("article"))
            return np.stack(
                [uses.count(sum(each & bit > 0 for each in seen) * weight) for bit in GENDER_BITS], 1
            )

        if not (self._shapes.adjectives_agree or self._shapes.endings):
            return np.zeros(self._uses.size, np.int64)
        others = self._choices.elsewhere
        usual = votes(others, 1).take(others.of_word, axis=0)
        own = votes(self._uses, self._choices.same_number)
        return (
            (own + 1.5 * usual / (usual.sum(axis=1, keepdims=True) + 1)).argmax(axis=1).take(self._controller)
        )

    @cached_property
    def _controller(self) -> Array:
        """The noun with which a word agrees, or itself."""
        structure = self._structure
        noun = np.where(structure.is_a(Relation.ATTRIBUTE), structure.head, np.arange(len(structure.head)))
        subjects = np.flatnonzero(structure.is_a(Relation.SUBJECT))
        noun[structure.head.take(subjects)] = subjects
        return noun

    @cached_property
    def plural(self) -> Array:
        return self._choices.plural.take(self._controller)

    @cached_property
    def case(self) -> Array:
        structure, uses = self._structure, self._uses
        case = np.full(uses.size, NOMINATIVE)
        if not self._shapes.cases:
            return case
        case[structure.is_a(Relation.OBJECT)] = ACCUSATIVE
        case[structure.is_a(Relation.INDIRECT)] = DATIVE
        case[structure.is_a(Relation.POSSESSOR)] = GENITIVE
        seen = uses.inflection | uses.inflection_at(uses.offset("article"))
        usual = np.stack([uses.count(seen & bit > 0) for bit in CASE_BITS], 1) + np.array([0, 0, 0.1, 0])
        for word, (marker, attested) in enumerate(
            zip(self.markers, usual.argmax(axis=1).tolist(), strict=True)
        ):
            if marker:
                case[word] = self._shapes.case_after.get(marker, attested)
        return case.take(self._controller)

    def _form(self, wanted: Array, having: Array | int, lacking: Array | int) -> Array:
        """Of the wanted words, a form with all of some inflections and none of others, or -1."""
        uses, around = self._uses, surroundings(self._uses.tables.version_key)
        having, lacking = np.broadcast_to(having, uses.size), np.broadcast_to(lacking, uses.size)

        def fits(inflection: Array, word: Array) -> Array:
            return inflection & (having | lacking).take(word) == having.take(word)

        forms = uses.word_at(0)
        token, _ = uses.commonest(forms, wanted.take(uses.group) & fits(uses.inflection, uses.group))
        found, rest = np.where(token < 0, -1, forms.take(token)), np.flatnonzero(wanted & (token < 0))
        first, end = (around.first_entry.take(self._lemmas.take(rest) + step) for step in (0, 1))
        entry, word = around.entries.take(spans(first, end - first)), rest.repeat(end - first)
        good = np.flatnonzero(fits(around.inflection.take(entry), word))
        good = good.take(run_starts(word.take(good)))
        found[word.take(good)] = self._lexicon.form.take(entry.take(good))
        return found

    @cached_property
    def _forms(self) -> Array:
        """Each word's form, or -1 for its lemma."""
        choices, structure, uses, shapes = self._choices, self._structure, self._uses, self._shapes
        adjective, finite = structure.tagged("ADJ"), choices.verb & structure.has(Relation.SUBJECT)
        agreeing = adjective & (self._controller != np.arange(uses.size))
        inflected = agreeing & (
            shapes.adjectives_agree | structure.is_a(Relation.ATTRIBUTE) & bool(shapes.endings)
        )
        compared = uses.count(uses.inflection & bits.COMPARED > 0) > 0.75 * (uses.total + 1)
        compared |= (uses.count(uses.inflection & bits.SUPERLATIVE > 0) == uses.total) & (uses.total > 1)
        gerund = structure.is_a(Relation.CATENATIVE) & (uses.share(uses.inflection & bits.GERUND > 0) > 0.5)
        by_number = choices.noun | finite | agreeing & shapes.adjectives_agree
        having = bits.PLURAL * (by_number & self.plural) | bits.COMPARED * compared | bits.PRESENT * finite
        having |= bits.PARTICIPLE * choices.passive | bits.GERUND * (gerund & ~choices.passive)
        lacking = bits.PLURAL * (by_number & ~self.plural) | bits.COMPARED * ~compared
        lacking |= (bits.GERUND | bits.PLURAL | bits.FEM) * choices.passive
        if shapes.adjectives_agree:
            lacking |= (_ANY_GENDER ^ GENDER_BITS.take(self.gender)) * agreeing
        if shapes.cases:
            like = np.where(
                self.plural, np.where(self.case == DATIVE, bits.DAT, ~bits.DAT), CASE_BITS[self.case]
            )
            lacking |= (_ANY_CASE & ~like) * choices.noun
        adverb = structure.tagged("ADV") | structure.is_a(Relation.ADVERB)
        forms = self._form(
            choices.noun | finite | inflected | compared | gerund | choices.passive, having, lacking
        )
        # Better the form that the hits have than a lemma which cannot be right.
        spelled = uses.word_at(0)
        token, _ = uses.commonest(
            spelled,
            choices.same_number.take(
                np.where(
                    structure.is_a(Relation.ATTRIBUTE).take(uses.group),
                    structure.governor,
                    np.arange(len(spelled)),
                )
            ),
        )
        attested = choices.noun & (self.plural | (self.case == GENITIVE)) | inflected | choices.passive
        attested |= structure.is_a(Relation.ATTRIBUTE) & ~adjective | adverb & (
            uses.count(uses.inflection & bits.COMPARED > 0) == 0
        )
        return np.where((forms < 0) & attested, spelled.take(token), forms)

    @cached_property
    def superlative(self) -> Array:
        """Whether a noun has an adjective that is cited as one."""
        usual = (self._uses.share(self._uses.inflection & bits.SUPERLATIVE > 0) > 0.5) & (self._forms >= 0)
        return np.bincount(self._structure.head, usual & ~self._choices.root, self._uses.size) > 0

    @cached_property
    def articles(self) -> list[str]:
        article, texts = self._choices.article, [""] * self._uses.size
        article = np.where(self.superlative & (article == Article.INDEFINITE), Article.DEFINITE, article)
        words = np.flatnonzero(article)
        facts = (each.take(words).tolist() for each in (article, self.case, self.gender, self.plural))
        tables = [self._shapes.articles.get(each.name.lower(), ["-"]) for each in Article]
        for word, kind, *cell in zip(words.tolist(), *facts, strict=True):
            texts[word] = declined(tables[kind], *cell)
        return texts

    @cached_property
    def words(self) -> list[str]:
        choices, structure, shapes = self._choices, self._structure, self._shapes
        lemmas, forms = self._shown(self._lemmas), self._shown(self._forms, "form")
        texts = [form or lemma for form, lemma in zip(forms, lemmas, strict=True)]
        finite = structure.has(Relation.SUBJECT)
        verbs = np.flatnonzero(choices.verb & (finite | (self._forms >= 0)))
        entry = self._uses.entry.take(
            self._uses.commonest(self._uses.group, choices.verb.take(self._uses.group))[0]
        )
        stems = pick(
            self._lexicon.originals, self._lexicon.written_lemma[1].take(entry.take(verbs))
        ).to_pylist()
        for word, stem in zip(verbs.tolist(), stems, strict=True):
            form = forms[word] or shapes.third_person(stem, bool(self.plural[word])) or stem
            particle = (
                lemmas[word].lower().replace(stem.lower(), "", 1)
                if stem.lower() in lemmas[word].lower()
                else ""
            )
            texts[word] = " ".join(
                [form.lower(), *(each for each in particle.split() if each != shapes.reflexive)]
            )
        if shapes.endings:
            for word in np.flatnonzero(structure.is_a(Relation.ATTRIBUTE)).tolist():
                texts[word] = self._declined(word, texts[word], lemmas[word])
        return texts

    def _declined(self, word: int, form: str, lemma: str) -> str:
        if form == lemma and (not form[-1:].isalpha() or form[:1].isupper() or form.endswith(("a", "o"))):
            return form  # 3., Berliner, rosa
        stem = form.removesuffix("e") if form == lemma else _ENDING.sub("", form)
        article = self.articles[self._structure.head[word]]
        endings = self._shapes.endings["strong" if article.endswith(("ein", ".")) or not article else "weak"]
        return stem + declined(endings, self.case[word], self.gender[word], bool(self.plural[word]))
