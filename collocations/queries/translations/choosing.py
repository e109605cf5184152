"""Which phrases of the translations say what the own words say: all of it, and no more."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations
from math import prod

from collocations.queries.translations.lexicon import LEAST_PASSAGES, Word
from collocations.queries.translations.passages import Passages, Phrases, Places
from corpora.base.tags import UPOS

MOST_WORDS = 4  # content words in a phrase
_MOST_EQUIVALENTS, _VERB = 8, UPOS.index("VERB")
_USUAL = 0.7  # A word that joins a phrase so often belongs to it.
# The least passages for an equivalent, times its weight, and their least share.
_FIRST, _FURTHER = (1.2, 0.06), (1.5, 0.025)


@dataclass(frozen=True)
class Phrase:
    words: tuple[int, ...]  # Each joins one of those before it.
    places: Places
    weight: float = 1  # how sure it is to be an equivalent
    literal: bool = True  # whether it has a usual translation of each own word, and nothing else
    leads: bool = True  # whether it may be the first

    @property
    def support(self) -> float:
        return self.weight * len(self.places)


class Choice:
    def __init__(self, translations: Passages, lexicon: dict[int, Word], tags: list[int]) -> None:
        """`tags` are those of the own words."""
        self._phrases, self._size = Phrases(translations, lexicon), translations.size
        self._lexicon, self._tags, self._heads = lexicon, tags, translations.heads

    def best(self) -> Iterator[Phrase]:
        """Each takes its passages away from the others."""
        found: dict[frozenset[int], Phrase] = {}
        tried: set[frozenset[int]] = set()
        for word in (word for word, facts in self._lexicon.items() if facts.striking):
            for phrase in self._around(word, tried):
                found.setdefault(frozenset(phrase.words), phrase)
        waiting = list(found.values())
        for number in range(_MOST_EQUIVALENTS):
            least, share = _FURTHER if number else _FIRST
            fit = [
                each
                for each in waiting
                if (number or (each.leads and self._keeps_the_verb(each)))
                and each.support >= least
                and len(each.places) >= max(LEAST_PASSAGES, share * self._size)
            ]
            if not fit:
                return
            yield (best := max(fit, key=lambda each: each.support))
            waiting = [
                replace(
                    each, places={at: tokens for at, tokens in each.places.items() if at not in best.places}
                )
                for each in waiting
            ]

    def _keeps_the_verb(self, phrase: Phrase) -> bool:
        """A noun may render a verb in a sentence, but not in a dictionary."""
        return _VERB not in self._tags or any(self._lexicon[word].tag == _VERB for word in phrase.words)

    def _around(self, word: int, tried: set[frozenset[int]]) -> Iterator[Phrase]:
        """`tried` collects the pairs, each of which would turn up again from its other word."""
        uses, facts = self._phrases.uses(word), self._lexicon[word]
        alone = Phrase((word,), dict(reversed(uses)))
        if self._is_explained(word, alone.places):
            return
        if len(self._tags) == 1:
            if facts.share >= 2.5 * facts.chance and (
                facts.share >= 0.5 or not self._is_explained(word, alone.places, 0.6)
            ):
                yield replace(self._grown(alone), weight=0.5 if facts.tag in self._tags else 0.35)
            return
        for other, places in self._phrases.longer(uses).items():
            is_new = other != word and (key := frozenset((word, other))) not in tried
            if is_new and len(places) >= LEAST_PASSAGES and not self._is_explained(other, places):
                tried.add(key)
                grown = self._weighed(self._grown(pair := Phrase((word, other), places)))
                yield grown if grown.weight else self._weighed(pair)
        # One word for several must owe more to them all than to any of them.
        least = 0.2 if facts.is_specific(1.5) else 0.5
        leads = facts.bound >= 0.5 and facts.share >= least and len(alone.places) > 3
        may = leads or (facts.is_specific(3) and self._strength(word) and facts.tag in self._tags)
        if may and self._grown(alone) is alone and self._stands_alone(word, alone.places):
            yield replace(alone, weight=0.45, literal=False, leads=leads)

    def _stands_alone(self, word: int, places: Places) -> bool:
        """Whether no usual translation of an own word keeps turning up in the same passages."""
        others = (each for each in self._lexicon if each != word and self._strength(each) > 0.7)
        shared = places.keys() & {passage for each in others for passage, _ in self._phrases.uses(each)}
        return 5 * len(shared) < 2 * len(places)

    def _strength(self, word: int) -> float:
        return max(map(self._lexicon[word].strength, range(len(self._tags))))

    def _is_explained(self, word: int, places: Places, ratio: float = 1) -> bool:
        """Whether it mostly translates some other word of these originals."""
        return 2 * int((self._lexicon[word].rivals[list(places)] > ratio).sum()) > len(places)

    def _grown(self, phrase: Phrase) -> Phrase:
        if len(phrase.words) == MOST_WORDS:
            return phrase
        is_whole = len(phrase.words) >= len(self._tags) and self._cover(phrase) > 0
        for word, places in sorted(
            self._phrases.longer(phrase.places.items()).items(), key=lambda each: -len(each[1])
        ):
            if len(places) < max(len(phrase.places) / 2, LEAST_PASSAGES):
                break
            longer = replace(phrase, words=(*phrase.words, word), places=places)
            is_usual = len(places) >= _USUAL * len(phrase.places) or self._is_half(word, longer)
            if is_usual and word not in phrase.words and self._belongs(word, longer, is_whole):
                return self._grown(longer)
        return phrase

    def _belongs(self, word: int, phrase: Phrase, is_whole: bool) -> bool:
        """`is_whole` tells that the rest of the phrase has a word for each own word."""
        places, slot = phrase.places, phrase.words.index(word)
        is_verb = self._lexicon[word].tag == _VERB
        if self._is_half(word, phrase) or (slot > 1 and not is_verb and self._holds_together(slot, places)):
            return True
        if not is_whole:
            return bool(len(places) > 3 or self._strength(word)) and not self._is_explained(word, places)
        is_inside = all(min(tokens) < tokens[slot] < max(tokens) for tokens in places.values())
        completes = self._strength(word) > 0.6 and (not is_verb or _VERB in self._tags)
        return (
            len(places) > 2
            and (is_inside or completes)
            and not self._is_explained(word, places, 0.6 if is_inside else 0.4)
        )

    def _is_half(self, word: int, phrase: Phrase) -> bool:
        """Whether it and another word translate an own word about equally often, as in "point de vue"."""
        facts, others = self._lexicon[word], (self._lexicon[each] for each in phrase.words if each != word)
        return self._strength(word) == 1 and any(
            other.slot == facts.slot and 2 / 3 < max(other.rates) / max(facts.rates) < 3 / 2
            for other in others
        )

    def _holds_together(self, slot: int, places: Places) -> bool:
        """Whether two other words are attached only by way of it, and so are a fragment without it."""
        if _VERB in self._tags:
            return False
        heads, held = self._heads, 0
        for tokens in places.values():
            own = tokens[slot]
            held += sum(each != own and (heads[each] == own or heads[own] == each) for each in tokens) > 1
        return held > _USUAL * len(places) > 2

    def _cover(self, phrase: Phrase, stand_in: float = 0) -> float:
        """How well it gives each own word a translation of its own.

        A word of the same class that is no usual translation, as in "rendre hommage", counts as `stand_in`.
        """

        def fit(slot: int, word: int) -> float:
            facts = self._lexicon[word]
            alike = facts.tag == self._tags[slot]
            # A word that is far more the partner's, as "membre" is to "State", only keeps this one company.
            doubts = (
                facts.rates[slot] < max(facts.rates) / 3,
                not alike,
                self._is_explained(word, phrase.places, 0.6),
            )
            if sum(doubts) > 1 or not (alike or facts.slot == slot):
                return 0
            is_likely = facts.is_specific(1.5) or 3 * len(phrase.places) > self._size
            return max(facts.strength(slot) * (1 if alike else 0.8), stand_in * (alike and is_likely))

        orders = permutations(phrase.words, len(self._tags))
        return max((prod(fit(*each) for each in enumerate(order)) for order in orders), default=0)

    def _is_spare(self, word: int, phrase: Phrase) -> bool:
        rest = replace(phrase, words=tuple(each for each in phrase.words if each != word))
        return self._cover(rest) > 0 and not self._belongs(word, phrase, is_whole=True)

    def _weighed(self, phrase: Phrase) -> Phrase:
        words = [self._lexicon[word] for word in phrase.words]
        # An idiom has a word that hardly translates the own words unless they stand together.
        is_idiom = (
            len(phrase.places) > 3
            and not any(self._is_explained(word, phrase.places, 0.6) for word in phrase.words)
            and any(
                each.is_specific(3)
                and each.bound >= 0.4
                and len(phrase.places) >= each.share * self._size / 2
                for each in words
            )
        )
        if len(words) > len(self._tags) and any(self._is_spare(word, phrase) for word in phrase.words):
            return replace(phrase, weight=0)
        literal = len(words) == len(self._tags) and self._cover(phrase) > 0
        return replace(phrase, weight=max(self._cover(phrase, 0.55), 0.4 * is_idiom), literal=literal)
