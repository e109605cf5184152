"""From what a user types to a word of the corpus."""

import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from collocations.counting.blocks import FREQUENT
from collocations.databases.tables import Tables
from collocations.queries.words.multiword import multiword_tokens
from corpora.base.arrays import Array, pick
from corpora.base.errors import UserError
from corpora.base.spelling import shortened
from corpora.base.tags import UPOS
from corpora.library.postings import postings
from corpora.store.cache import derived
from corpora.store.lemmas import dictionary_form
from corpora.store.vocabulary import Unit, Vocabulary
from corpora.store.word_rules import word_rules

_SPELLINGS_COMPARED = 50_000
_LONGEST_UNSPACED = 30  # letters


@dataclass(frozen=True, slots=True)
class Word:
    word: str
    pos: str
    frequency: int


class UnknownWord(UserError):
    page_status = 200  # That the corpus lacks a word is an answer.
    fields: tuple[str, ...] = ()  # The options that a suggestion fills in, if not `word` and `pos`.

    def __init__(self, message: str, suggestions: list[Word]) -> None:
        offer = ", ".join(f"{each.word} ({each.pos})" for each in suggestions)
        super().__init__(f"{message} Try {offer}." if offer else f"{message} Check the spelling.")
        self.cause, self.suggestions = message, suggestions


class SeveralWords(UnknownWord):
    """Each of them is known."""


def describe(tables: Tables, words: Array, unit: Unit) -> list[Word]:
    return list(map(Word, *tables.vocabulary.named(words, unit), tables.frequency(unit)[words].tolist()))


def _commonest(tables: Tables, words: Array, unit: Unit, most: int | None = None) -> Array:
    """Those that occur, the commonest first."""
    frequency = tables.frequency(unit)[words]
    if most and len(words) > 8 * most:
        least = max(1, np.partition(frequency, -most)[-most])
        words, frequency = words[frequency >= least], frequency[frequency >= least]
    return words[np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency)]][:most]


def spelled(vocabulary: Vocabulary, spelling: str) -> range:
    """A treebank's lemma also finds its dictionary form: yli#opisto, or a Korean verb's bare stem."""
    if found := vocabulary.find(spelling):
        return found
    rules = word_rules(vocabulary.language)
    cited = dictionary_form(rules, spelling)
    return vocabulary.find(cited) or vocabulary.find(
        cited + (rules.morphemes.citation if rules.morphemes else "")
    )


def readings(tables: Tables, spelling: str, unit: Unit) -> Array:
    """The words that a spelling may stand for, the likeliest first."""
    return np.array([word for group in _readings(tables, spelling, unit) for word in group], np.int64)


def _readings(tables: Tables, spelling: str, unit: Unit) -> list[list[int]]:
    """In groups that differ only in their tags."""
    vocabulary, frequency = tables.vocabulary, tables.frequency(unit)
    found = spelled(vocabulary, spelling)
    own = _commonest(tables, np.arange(found.start, found.stop), unit).tolist()
    if unit == "form":
        # A lemma such as "give up" is no form, but it has some.
        forms = [] if own or not found else vocabulary.forms_of(found).tolist()
        return [own] if own else [[form] for form in forms if frequency[form]]

    counts, groups = vocabulary.lemma_counts(found), {found.start: own} if own else {}
    for lemma, _ in counts.most_common():
        if frequency[lemma] and lemma not in found:
            groups.setdefault(vocabulary.first_word[vocabulary.spelling_id[lemma]], []).append(lemma)
    if found and not groups:
        # A verb may never stand without its particle or pronoun.
        return [[word] for lemma in found for word in particle_verbs(tables, lemma).tolist()]
    if own and len(groups) > 1:
        # Whoever types "pick" means pick, even if it mostly stands with "up".
        plain, joined = vocabulary.particle_verbs
        counts[own[0]] += sum(counts[lemma] for lemma in joined[np.isin(plain, own)].tolist())
    return sorted(groups.values(), key=lambda group: -sum(counts[lemma] for lemma in group))


def parts(tables: Tables, spelling: str, unit: Unit) -> Array:
    """The words that a token such as German "im" is counted as."""
    entries = multiword_tokens(tables).get(tables.vocabulary.key(spelling), ())
    words = tables.index.tokens.lexicon.words(unit)[list(entries)]
    return words[tables.frequency(unit)[words] > 0].astype(np.int64)


def unspaced_parts(tables: Tables, spelling: str) -> Array:
    """The forms of some run of tokens that spells this with no space, as "do" and "n't" may."""
    index, size = tables.index, len(spelling) if len(spelling) <= _LONGEST_UNSPACED else 0
    lexicon, entries = index.tokens.lexicon, index.tokens.entry
    # For so many letters: where the runs that spell them begin, and how many tokens they have.
    runs: dict[int, tuple[Array, int]] = {}
    for start, end in combinations(range(size + 1), 2):
        if end in runs or (start, end) == (0, size) or (start and start not in runs):
            continue
        if not (words := tables.vocabulary.find(spelling[start:end])):
            continue
        if start:
            firsts, length = runs[start]
            form = lexicon.form.take(lexicon.alone(entries.take(firsts + length, mode="clip")))
            firsts = firsts[(form >= words.start) & (form < words.stop)]
        else:
            firsts, length = postings(tables.version_key, "form").positions_of_any(np.array(words)), 0
        if end < size:
            firsts = firsts[~index.spaced.take(firsts + length, mode="clip")]
        if len(firsts):
            runs[end] = firsts, length + 1
    if size not in runs:
        return np.zeros(0, np.int64)
    firsts, length = runs[size]
    return lexicon.form[lexicon.alone(entries[firsts[0] : firsts[0] + length])].astype(np.int64)


def several_tokens(tables: Tables, spelling: str) -> Array:
    """The forms into which the corpus has cut a word, if it has."""
    words = parts(tables, spelling, "form")
    return words if len(words) else unspaced_parts(tables, spelling)


def has_collocates(tables: Tables, word: int, unit: Unit) -> bool:
    return any(len(tables.cells(word, unit, least)) for least in (FREQUENT, 1))


def find_word(tables: Tables, spelling: str, pos: str, unit: Unit) -> int:
    """With a tag, a word of exactly this spelling comes first, or no link could lead to a rare one."""
    vocabulary = tables.vocabulary
    groups = _readings(tables, spelling, unit) or [parts(tables, spelling, unit).tolist()]
    if not groups[0]:
        raise _unknown(tables, spelling, unit)
    if not pos:
        rivals = groups[0] if len(groups[0]) > 1 else []
        return next((word for word in rivals if has_collocates(tables, word, unit)), groups[0][0])
    words, own = [word for group in groups for word in group], spelled(vocabulary, spelling)
    if tagged := [word for word in words if UPOS[vocabulary.tag[word]] == pos]:
        return next((word for word in tagged if word in own), tagged[0])
    raise UnknownWord(
        f"“{shortened(spelling)}” does not occur as {pos}.", describe(tables, np.array(words[:6]), unit)
    )


def _unknown(tables: Tables, spelling: str, unit: Unit) -> UnknownWord:
    spellings = re.split(r"[\s-]+", spelling, maxsplit=5)
    if len(spellings) == 1:
        spellings = tables.vocabulary.keys(unspaced_parts(tables, spelling))
    pieces = [readings(tables, piece, unit) for piece in spellings]
    if len(pieces) > 1 and all(map(len, pieces)):
        typed = shortened(spelling)
        return SeveralWords(
            f"“{typed}” is several words. Choose one of them.",
            describe(tables, np.array([words[0] for words in pieces]), unit),
        )
    return absent(tables, spelling, unit)


def absent(tables: Tables, spelling: str, unit: Unit) -> UnknownWord:
    return UnknownWord(
        f"“{shortened(spelling)}” does not occur in these texts.", near_spellings(tables, spelling, unit)
    )


def word_completions(tables: Tables, typed: str, unit: Unit, most: int) -> list[Word]:
    key = tables.vocabulary.key(typed)
    if not key:
        return []
    begun = tables.vocabulary.starting_with(key)
    commonest = _commonest(tables, np.arange(begun.start, begun.stop), unit, most)
    words = np.append(readings(tables, typed, unit)[:3], commonest)
    distinct = np.array(list(dict.fromkeys(words.tolist()))[:most], np.int64)
    return describe(tables, distinct, unit)


def near_spellings(tables: Tables, spelling: str, unit: Unit, most: int = 6) -> list[Word]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    key = tables.vocabulary.key(spelling)
    words, keys = _common_spellings(tables, unit)
    # Equally near spellings keep their order, which is by frequency.
    near = process.extract(key, keys, scorer=OSA.distance, score_cutoff=min(3, 1 + len(key) // 5), limit=most)
    return describe(tables, words[[position for _, _, position in near]], unit)


@derived
def _common_spellings(tables: Tables, unit: Unit) -> tuple[Array, list[str]]:
    vocabulary = tables.vocabulary
    words = _commonest(
        tables, np.flatnonzero(vocabulary.tag != UPOS.index("PUNCT")), unit, _SPELLINGS_COMPARED
    )
    words = words[np.sort(np.unique(vocabulary.spelling_id[words], return_index=True)[1])]
    return words, pick(vocabulary.spellings, vocabulary.spelling_id[words]).to_pylist()


def particle_verbs(tables: Tables, lemma: int) -> Array:
    """For "give": give up, give in. For "give up": give. Likewise "sich befinden"."""
    plain, joined = tables.vocabulary.particle_verbs
    return _commonest(tables, np.append(joined[plain == lemma], plain[joined == lemma]), "lemma")


@derived
def frequent_words(tables: Tables, unit: Unit, most: int = 14) -> dict[str, list[Word]]:
    """Places to start from, per open word class."""
    tagged = {tag: tables.vocabulary.tag == UPOS.index(tag) for tag in ("NOUN", "VERB", "ADJ", "ADV")}
    found = {tag: _commonest(tables, np.flatnonzero(words), unit, most) for tag, words in tagged.items()}
    return {tag: describe(tables, words, unit) for tag, words in found.items() if len(words)}
