"""What the corpus, the reference and the frequency list say about the words of each candidate."""

import numpy as np
import pyarrow.compute as pc

from collocations.databases.tables import Tables
from collocations.queries.lists.sequences import Passage, in_sample
from collocations.queries.lists.word_counts import form_counts, text_counts
from collocations.queries.terms.candidates import Candidates
from collocations.queries.terms.names import only_names
from corpora.base.arrays import Array, Coded, Strings, offsets, pick, places_in, to_numpy
from corpora.base.errors import UserError
from corpora.base.general_words import general_frequencies
from corpora.base.word_classes import tagged

FLOOR = 1e-6  # is added to each share of the running words, so that an absent word has a bounded keyness
_STEM, _FAMILY_FLOOR = 4, 2e-5  # Words that share their first letters count as a family.
_MOST_TEXTS, _USUAL_TEXTS = 1000, 50  # A reference with more texts is scaled down.
_SHARE_OF_TERMS = 0.1  # among the candidates
_SYMBOL = r"^[\p{Latin}\p{Greek}\p{Cyrillic}]{1,2}$|[^\pL\pM'‐‑-]"


def keyness_of(here: Array, there: Array) -> Array:
    return np.log((here + FLOOR) / (there + FLOOR))


class Words:
    """The tokens of the natural forms, and what is known of each."""

    def __init__(self, tables: Tables, candidates: Candidates, other: Tables | None) -> None:
        tokens, vocabulary = tables.index.tokens, tables.vocabulary
        natural = candidates.starts[:-1]
        first, length = candidates.variants.first[natural], candidates.variants.length[natural]
        passage, self.starts = Passage.of(tables, first, length), offsets(length)[:-1]
        spellings, each = np.unique(passage.spelling, return_inverse=True)
        text = pick(vocabulary.spellings, spellings)
        entry = tokens.lexicon.alone(tokens.entry[passage.positions])
        self.lemma, upos = vocabulary.spelling_id[tokens.lexicon.lemma[entry]], tokens.lexicon.upos[entry]
        self.head = self.starts + candidates.head - first
        self.is_link = tagged(upos, "ADP", "DET", "PART")
        self.is_link[self.head] = False
        self.counts = ~self.is_link & ~passage.spellings.is_hyphen[passage.spelling]
        self.counts[self.head] = True
        self.is_adjective = tagged(upos, "ADJ")
        self.is_name = only_names(tables)[passage.spelling]
        self.is_symbol = to_numpy(pc.match_substring_regex(text, _SYMBOL))[each]

        own, nouns = form_counts(tables)[spellings], form_counts(tables, "NOUN")[spellings]
        here, beside = own / max(tables.tokens, 1), _beside_nouns(tables)[:, spellings]
        general, uses = _general(vocabulary.language, text), own
        there = bursts = spread = np.zeros(len(own))
        if other:
            place = places_in(other.vocabulary.spellings, text)
            counts = [form_counts(other), form_counts(other, "NOUN"), *_over_texts(other)]
            theirs, their_nouns, bursts, spread = (np.append(each, 0)[place] for each in counts)
            uses, nouns, there = own + theirs, nouns + their_nouns, theirs / max(other.tokens, 1)
            beside += [np.append(each, 0)[place] for each in _beside_nouns(other)]
            spread = np.log((spread + 1) / _USUAL_TEXTS)
        elif general is None:
            raise UserError("There is no frequency list for this language. Choose a corpus to compare with.")
        general = there if general is None else general
        # A word is ordinary if either says so: a reference in American spelling lacks "organise".
        there = np.maximum(there, general)
        self.here, self.there, self.general = here[each], there[each], general[each]
        self.bursts, self.spread = bursts[each], spread[each]
        self.as_noun = ((nouns + 0.5) / (uses + 1))[each]
        self.beside_nouns = ((beside[0] + 1) / (beside[1] + 3))[each]
        self.relatives = _keyness_of_relatives(text, here, there)[each]

    def total(self, values: Array) -> Array:
        return np.add.reduceat(values.astype(float), self.starts)

    def mean(self, values: Array) -> Array:
        return self.total(values * self.counts) / self.total(self.counts)

    def of_modifiers(self, values: Array) -> Array:
        """Their mean, which is 0 for a single word."""
        modifiers = self.total(self.counts) - 1
        return (self.total(values * self.counts) - values[self.head]) / modifiers.clip(min=1)

    def most(self, values: Array) -> Array:
        return np.maximum.reduceat(np.where(self.counts, values, -np.inf), self.starts)

    def expected(self) -> Array:
        """A list has no phrases, so each further word makes one a hundred times rarer than its rarest."""
        return -self.most(-self.general) / 100 ** (self.total(self.counts) - 1)

    def company(self, likely: Array) -> Array:
        """How likely other phrases are terms: those with the same head, and those with the same modifiers."""
        sizes, is_phrase = np.diff(self.starts, append=len(self.lemma)), self.total(self.counts) > 1
        likely, in_phrase = likely.repeat(sizes), is_phrase.repeat(sizes)
        is_head = np.zeros(len(self.lemma), bool)
        is_head[self.head] = True

        def of_others(members: Array) -> Array:
            terms, phrases = (
                np.bincount(self.lemma, each)[self.lemma] - each for each in (likely * members, members)
            )
            return np.log((terms / _SHARE_OF_TERMS + 1) / (phrases + 1))

        modifies = self.counts & ~(is_head & in_phrase)  # A single word is looked up in both roles.
        as_modifier = self.total(of_others(modifies & in_phrase) * modifies) / self.total(modifies)
        return of_others(is_head & in_phrase)[self.head] + as_modifier

    def lemmas(self) -> Array:
        rarity = (1e9 * (1 - self.there)).astype(np.int64) * self.counts
        rarest = np.maximum.reduceat(rarity << 32 | self.lemma, self.starts) & 0xFFFFFFFF
        return np.column_stack([self.lemma[self.head], rarest])


def _general(language: str, words: Strings) -> Array | None:
    if not (shares := general_frequencies(language)):
        return None
    parts = (word.casefold().split("-") for word in words.to_pylist())
    return np.array([min(shares.get(part, 0) for part in each) / 10 ** (len(each) - 1) for each in parts])


def _keyness_of_relatives(words: Strings, here: Array, there: Array) -> Array:
    """A rare word is likelier to be a term if others of its family are key."""
    family = Coded.of(pc.utf8_slice_codeunits(words, 0, _STEM)).codes
    here, there = (np.bincount(family, each)[family] - each + _FAMILY_FLOOR for each in (here, there))
    return np.log(here / there)


def _beside_nouns(tables: Tables) -> Array:
    """Two rows, per spelling: its uses next to a noun, and all its uses. A large corpus is sampled."""
    size = len(tables.vocabulary.spellings)

    def marked(passage: Passage) -> Array:
        is_noun = tagged(tables.index.tokens.upos.take(passage.positions), "NOUN")
        is_beside = np.roll(is_noun & ~passage.is_last, 1) | np.roll(is_noun, -1) & ~passage.is_last
        return passage.spelling + size * is_beside

    uses = np.concatenate([np.zeros(0, np.int64), *in_sample(tables, marked)])
    apart, beside = np.bincount(uses, minlength=2 * size).reshape(2, size)
    return np.stack([beside, apart + beside])


def _over_texts(tables: Tables) -> tuple[Array, Array]:
    """Per spelling, how much it keeps to a few texts (Church's residual IDF), and in how many it is."""
    vocabulary, texts = tables.vocabulary, len(tables.index.text_ids)
    if tables.chosen is not None:
        texts = np.logical_or.reduceat(tables.chosen, tables.index.text_starts[:-1]).sum()
    frequency, found = tables.frequency("form"), text_counts(tables, "form")
    by_chance = -texts * np.expm1(-frequency / max(texts, 1))
    bursts = np.bincount(vocabulary.spelling_id, np.log((by_chance + 2) / (found + 2)) * frequency)
    spread = np.bincount(vocabulary.spelling_id, found) / max(texts / _MOST_TEXTS, 1)
    return bursts / form_counts(tables).clip(min=1), spread
