"""The form that each word of a citation takes. It comes from the hits, or else from the corpus."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from collocations.grammar.splits import without_case
from collocations.queries.citations import surroundings as bits
from collocations.queries.citations.choices import Choices
from collocations.queries.citations.shapes import ACCUSATIVE, DATIVE, GENITIVE, NOMINATIVE, declined
from collocations.queries.citations.surroundings import (
    CASE_BITS,
    GENDER_BITS,
    Article,
    Relation,
    inflections,
)
from collocations.queries.citations.uses import GroupedUses
from corpora.base.arrays import Array, pick, run_starts, spans
from corpora.base.tags import UPOS
from corpora.base.word_classes import tagged
from corpora.store.vocabulary import UNITS, Unit
from corpora.store.word_rules import word_rules

_ENDING = re.compile("e[mnrs]?$")
_ADJ = UPOS.index("ADJ")
_COMPARED = 0.75  # the least share of the hits
_ANY_CASE, _ANY_GENDER = int(CASE_BITS.sum()), int(GENDER_BITS.sum())


class Inflections:
    """Each is an array or a list with a value for every word."""

    def __init__(self, choices: Choices) -> None:
        self._choices, self._lemmas = choices, choices.structure.lemma
        self._uses, self._structure, self._shapes = choices.uses, choices.structure, choices.shapes
        self._vocabulary = self._uses.tables.vocabulary
        self._lexicon = self._uses.tables.index.tokens.lexicon

    def _shown(self, words: Array, unit: Unit = "lemma") -> list[str]:
        """Nothing for -1."""
        texts, known = [""] * len(words), np.flatnonzero(words >= 0)
        shown = self._vocabulary.shown(words.take(known), unit) if len(known) else []
        for at, text in zip(known.tolist(), shown, strict=True):
            texts[at] = text
        return texts

    @cached_property
    def markers(self) -> list[str]:
        """A preposition of several words has its name from the type."""
        texts, structure = self._shown_markers(self._choices.marker), self._structure
        samples = self._uses.tables.samples
        for word in np.flatnonzero(structure.is_a(Relation.PREPOSITIONAL) & (structure.sample >= 0)).tolist():
            name = without_case(samples[structure.sample[word]].preposition or "")
            # A user's type may be split by something else.
            if name and (structure.typed[word] or texts[word].lower() in name.split()):
                texts[word] = name
        return self._uncontracted(texts)

    @cached_property
    def complement_markers(self) -> list[str]:
        return self._uncontracted(self._shown_markers(self._choices.complement[0]))

    def _shown_markers(self, lemmas: Array) -> list[str]:
        """A lemma that is never written is the tagger's mistake, so its commonest form is shown."""
        around, words = inflections(self._uses.tables.version_key), lemmas.copy()
        unwritten = (lemmas >= 0) & (self._vocabulary.frequency[UNITS.index("form")].take(lemmas) == 0)
        words[unwritten] = self._lexicon.form.take(around.entries.take(around.first_entry[lemmas[unwritten]]))
        return self._shown(words, "form")

    def _uncontracted(self, markers: list[str]) -> list[str]:
        return [self._shapes.prepositions.get(each, each) for each in map(str.lower, markers)]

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

        def votes(uses: GroupedUses, weight: Array | int) -> Array:
            seen = np.stack([uses.inflection, uses.inflection_at(uses.offset("article"))])
            return np.stack([uses.count((seen & bit > 0).sum(axis=0) * weight) for bit in GENDER_BITS], 1)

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
        uses, around = self._uses, inflections(self._uses.tables.version_key)
        having, lacking = np.broadcast_to(having, uses.size), np.broadcast_to(lacking, uses.size)

        def fits(inflection: Array, word: Array) -> Array:
            return inflection & (having | lacking).take(word) == having.take(word)

        # Taggers often mistake a finite form, and the commonest in the corpus is the safest.
        in_hits = wanted & (having & bits.PRESENT == 0)
        found = self._attested(in_hits.take(uses.group) & fits(uses.inflection, uses.group))
        rest = np.flatnonzero(wanted & (found < 0))
        first, end = (around.first_entry.take(self._lemmas.take(rest) + step) for step in (0, 1))
        entry, word = around.entries.take(spans(first, end - first)), rest.repeat(end - first)
        good = np.flatnonzero(fits(around.inflection.take(entry), word))
        good = good.take(run_starts(word.take(good)))
        found[word.take(good)] = self._lexicon.form.take(entry.take(good))
        return found

    @cached_property
    def _compared(self) -> Array:
        """ "Higher education" keeps its comparative. Where the plain form recurs too, that is cited."""
        uses, choices, structure = self._uses, self._choices, self._structure
        # "Well understood", but "better understand".
        alike = choices.in_passive.take(structure.governor) == choices.passive.take(
            structure.head[uses.group]
        )
        alike |= (uses.count(alike) == 0).take(uses.group)
        # One hit is not enough, unless the lemma is quite another word, as "well" is for "better".
        doubt = structure.is_a(Relation.ATTRIBUTE) & (not choices.literal) & ~self._irregular
        least = np.where(self._irregular, 0.5, _COMPARED) * (uses.count(alike) + doubt)
        return uses.count(alike & (uses.inflection & bits.COMPARED > 0)) > least

    @cached_property
    def _irregular(self) -> Array:
        forms = self._shown(self._attested(self._uses.inflection & bits.COMPARED > 0), "form")
        return np.array(
            [form[:1] not in lemma[:1] for form, lemma in zip(forms, self._plain_lemmas[0], strict=True)]
        )

    @cached_property
    def _nominal_forms(self) -> Array:
        """Of nouns, adjectives and adverbs. -1 stands for the lemma."""
        choices, structure, uses, shapes = self._choices, self._structure, self._uses, self._shapes
        adjective, attribute = structure.tagged("ADJ"), structure.is_a(Relation.ATTRIBUTE)
        agreeing = adjective & (self._controller != np.arange(uses.size)) & shapes.adjectives_agree
        stem = attribute & bool(shapes.endings)  # Any form shows it.
        plural = choices.plural | agreeing & self.plural
        having = bits.PLURAL * plural | bits.COMPARED * self._compared
        lacking = bits.PLURAL * ~(plural | stem) | bits.COMPARED * ~self._compared
        lacking |= (_ANY_GENDER ^ GENDER_BITS.take(self.gender)) * agreeing
        lacking |= (bits.FEM | _ANY_CASE) * (adjective & ~agreeing & ~stem)
        if shapes.cases:
            of_plural = np.where(self.case == DATIVE, bits.DAT, ~bits.DAT)
            lacking |= (_ANY_CASE & ~np.where(plural, of_plural, CASE_BITS[self.case])) * choices.noun
        forms = self._form(~choices.verb, having, lacking)
        # Better the form that the hits have than a lemma which cannot be right.
        noun = np.where(attribute.take(uses.group), structure.governor, np.arange(len(uses.group)))
        attested = self._attested(choices.same_number.take(noun))
        needed = plural | choices.noun & (self.case == GENITIVE) | agreeing
        return np.where((forms < 0) & needed, attested, forms)

    def _attested(self, among: Array) -> Array:
        forms = self._uses.form
        token, _ = self._uses.commonest(forms, among)
        return np.where(token < 0, -1, forms.take(token))

    @cached_property
    def _verb_forms(self) -> Array:
        choices, structure, uses = self._choices, self._structure, self._uses
        finite, governed = structure.has(Relation.SUBJECT), structure.is_a(Relation.CATENATIVE)
        gerund = governed & (uses.share(uses.inflection & bits.GERUND > 0) > 0.5)
        cases = [finite, choices.passive, gerund]
        having = np.select(cases, [bits.PRESENT | bits.PLURAL * self.plural, bits.PARTICIPLE, bits.GERUND])
        lacking = np.select(cases[:2], [bits.PLURAL * ~self.plural, bits.GERUND | bits.PLURAL | bits.FEM])
        forms = self._form(choices.verb & (having > 0), having, lacking)
        # German has "anzufangen".
        infinitive = self._attested((uses.inflection & bits.INFINITIVE > 0) & governed.take(uses.group))
        forms = np.where(having > 0, forms, infinitive)
        return np.where(structure.is_a(Relation.ATTRIBUTE), self._attested(uses.group >= 0), forms)

    @cached_property
    def _forms(self) -> Array:
        return np.where(self._choices.verb, self._verb_forms, self._nominal_forms)

    @cached_property
    def passive(self) -> Array:
        """It needs a participle."""
        return self._choices.passive & (self._forms >= 0)

    @cached_property
    def superlative(self) -> Array:
        """Whether a noun has an adjective that is cited as one."""
        usual = (self._uses.share(self._uses.inflection & bits.SUPERLATIVE > 0) > 0.5) & self._compared
        return np.bincount(self._structure.head, usual & ~self._choices.root, self._uses.size) > 0

    @cached_property
    def articles(self) -> list[str]:
        article, texts = self._choices.article, [""] * self._uses.size
        # "The latest trends", but "best practices".
        definite = self._uses.share(self._uses.kind("article") == Article.DEFINITE) > 0.5
        needed = (article == Article.INDEFINITE) | (article == Article.NONE) & definite
        article = np.where(self.superlative & needed, Article.DEFINITE, article)
        words = np.flatnonzero(article)
        facts = (each.take(words).tolist() for each in (article, self.case, self.gender, self.plural))
        tables = [self._shapes.articles.get(each.name.lower(), ["-"]) for each in Article]
        for word, kind, *cell in zip(words.tolist(), *facts, strict=True):
            texts[word] = declined(tables[kind], *cell)
        return texts

    @cached_property
    def _plain_lemmas(self) -> tuple[list[str], Array]:
        """Without a reflexive pronoun, which has its own place, and whether they had one."""
        lemmas, had = self._shown(self._lemmas), np.zeros(self._uses.size, bool)
        pronoun = re.compile(self._shapes.reflexive_in_lemma)
        for word in np.flatnonzero(self._choices.verb).tolist():
            lemmas[word], had[word] = pronoun.subn("", lemmas[word])
            lemmas[word] = self._infinitive(lemmas[word])
        return lemmas, had

    def _infinitive(self, lemma: str) -> str:
        """Taggers leave some finite forms as they are. The corpus then has a verb that differs at its end."""
        vocabulary, is_infinitive = self._vocabulary, re.compile(self._shapes.infinitive).search
        if is_infinitive(lemma) or len(lemma) < 4:
            return lemma
        words = np.array(vocabulary.starting_with(lemma[:-1]), np.int64)
        words = words[tagged(vocabulary.tag[words], "VERB")]
        verbs = vocabulary.keys(words[vocabulary.frequency[UNITS.index("lemma")][words].argsort()[::-1]])
        return next((each for each in verbs if len(each) <= len(lemma) + 1 and is_infinitive(each)), lemma)

    @cached_property
    def reflexive(self) -> Array:
        return self._choices.reflexive | self._plain_lemmas[1]

    @cached_property
    def leading(self) -> Array:
        """Whether it is a finite verb, as one with a subject is, and "es gibt" too."""
        impersonal = word_rules(self._vocabulary.language).impersonal
        words = [word for each in impersonal for word in self._vocabulary.find(each)]
        return self._choices.verb & self._structure.has(Relation.SUBJECT) | np.isin(self._lemmas, words)

    @cached_property
    def words(self) -> list[str]:
        structure, shapes = self._structure, self._shapes
        lemmas, forms = self._plain_lemmas[0], self._shown(self._forms, "form")
        texts = [form or lemma for form, lemma in zip(forms, lemmas, strict=True)]
        # "Of course" mostly begins a sentence, and Spanish "buen" needs a noun after it.
        alone = structure.tagged("ADV", "ADJ") & ~structure.is_a(Relation.ATTRIBUTE)
        for word in np.flatnonzero(alone).tolist():
            if lemmas[word].startswith(texts[word] if structure.tag[word] == _ADJ else texts[word].lower()):
                texts[word] = lemmas[word]
        for word, text in self._inflected_verbs(lemmas, forms):
            texts[word] = text
        if shapes.endings:
            for word in np.flatnonzero(structure.is_a(Relation.ATTRIBUTE)).tolist():
                texts[word] = self._declined(word, texts[word], lemmas[word])
        return texts

    def _inflected_verbs(self, lemmas: list[str], forms: list[str]) -> Iterator[tuple[int, str]]:
        """Each is followed by the particle that its lemma has."""
        uses, shapes, verb = self._uses, self._shapes, self._choices.verb
        finite = verb & self._structure.has(Relation.SUBJECT)
        verbs = np.flatnonzero(finite | verb & (self._forms >= 0))
        typical = uses.entry.take(uses.commonest(uses.entry, verb.take(uses.group))[0])
        stems = pick(self._lexicon.originals, self._lexicon.written_lemma[1].take(typical[verbs])).to_pylist()
        plural = bits.PLURAL * self.plural
        any_tense = self._form(finite & (self._forms < 0), bits.FINITE | plural, bits.PLURAL ^ plural)
        any_tense = np.where(any_tense < 0, self._lexicon.form.take(typical), any_tense)
        for word, stem, other in zip(
            verbs.tolist(), stems, self._shown(any_tense.take(verbs), "form"), strict=True
        ):
            form = forms[word] or shapes.third_person(stem, bool(self.plural[word])) or other
            lemma, stem, form = lemmas[word].lower(), stem.lower(), form.lower()
            rest = lemma.replace(stem, "", 1).split() if stem in lemma else []
            yield word, " ".join([form, *(each for each in rest if not form.startswith(each))])

    def _declined(self, word: int, form: str, lemma: str) -> str:
        if form == lemma and (not form[-1:].isalpha() or form[:1].isupper() or form.endswith(("a", "o"))):
            return form  # 3., Berliner, rosa
        stem = form.removesuffix("e") if form == lemma else _ENDING.sub("", form)
        article = self.articles[self._structure.head[word]]
        endings = self._shapes.endings["strong" if article.endswith(("ein", ".")) or not article else "weak"]
        return stem + declined(endings, self.case[word], self.gender[word], bool(self.plural[word]))
