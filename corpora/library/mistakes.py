"""The parser's likeliest mistakes, found from the corpus's own inflections and contexts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

import numpy as np

from corpora.base import sql
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.spelling import clean, fold
from corpora.base.tags import UPOS, tag_name
from corpora.base.word_classes import OPEN_CLASSES
from corpora.library.corrections import Word, corrected
from corpora.library.postings import postings
from corpora.library.versions import token_index, vocabulary
from corpora.models import Corpus
from corpora.store import patience
from corpora.store.cache import derived, stored
from corpora.store.vocabulary import Vocabulary

NO_SUCH_LEMMA, LEFT_INFLECTED, WRONG_TAG = range(3)

_TAGS = [UPOS.index(tag) for tag in OPEN_CLASSES]
_MOST_LEMMAS, _MOST_MISTAKES, _LEAST_TOKENS = 40_000, 1_000, 3
_NEARLY_ALL, _HARDLY_EVER, _WELL_ATTESTED = 0.9, 0.05, 10
_REGULAR, _LONGEST_ENDING, _SHORTEST_STEM = 5, 4, 3  # lemmas that inflect so; letters
_FELT = 0.05  # of the right word's frequency
_RARE_TAG = 0.15  # of the usual tag's frequency
_CONTEXTS, _USES_READ, _COMMON_NEIGHBOURS, _MISFITS = 300_000, 100, 200, 0.8


@dataclass(frozen=True)
class Mistake:
    word: str
    pos: str
    to_word: str
    to_pos: str
    tokens: int
    to_tokens: int
    reason: str
    dismissed: bool


class _Paradigms:
    """The forms of the commoner content words."""

    def __init__(self, words: Vocabulary) -> None:
        from rapidfuzz.distance import Prefix

        frequency = words.frequency[0]
        lemmas = np.flatnonzero(np.isin(words.tag, _TAGS) & (frequency > 0))
        lemmas = lemmas[np.argsort(-frequency[lemmas], kind="stable")[:_MOST_LEMMAS]]
        lemmas = lemmas[~np.isin(lemmas, words.particle_verbs[1])]  # "give up" is no form, and rightly so.
        self.named = dict(
            zip(lemmas.tolist(), zip(words.keys(lemmas), words.tags(lemmas), strict=True), strict=True)
        )
        self._ids = {word: lemma for lemma, word in self.named.items()}
        self.forms: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self._readings: defaultdict[Word, list[int]] = defaultdict(list)
        endings: Counter[tuple[str, str, str]] = Counter()
        rows = words.readings[:, np.isin(words.readings[1], lemmas)]
        for form, lemma, count in zip(words.keys(rows[0]), *rows[1:].tolist(), strict=True):
            spelling, tag = self.named[lemma]
            self.forms[lemma][form] += count
            self._readings[form, tag].append(lemma)
            stem = Prefix.similarity(form, spelling)
            endings[tag, form[stem:], spelling[stem:]] += 1
        self._lemma_endings: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for (tag, of_form, of_lemma), count in endings.items():
            if count >= _REGULAR:
                self._lemma_endings[tag, of_form].append(of_lemma)

    def own(self, lemma: int) -> int:
        """How often it stands as its own form."""
        return self.forms[lemma][self.named[lemma][0]]

    def _regular_lemmas(self, form: str, tag: str) -> Iterator[int]:
        for stem in range(max(_SHORTEST_STEM, len(form) - _LONGEST_ENDING), len(form) + 1):
            for ending in self._lemma_endings.get((tag, form[stem:]), ()):
                if (lemma := self._ids.get((form[:stem] + ending, tag))) is not None:
                    yield lemma

    def _is_cited(self, lemma: int) -> bool:
        """A few "taxis" do not make hundreds of "taxes" theirs."""
        return self.own(lemma) > _HARDLY_EVER * self.forms[lemma].total()

    def split_from(self, lemma: int) -> tuple[int, int] | None:
        """The lemma that accounts for this one's forms, and the kind of mistake."""
        (spelling, tag), forms, cited = self.named[lemma], self.forms[lemma], self._is_cited(lemma)
        if cited and len(forms) > 1:  # It has a paradigm of its own, as "saw" with "sawing".
            return None
        size, explained = forms.total(), Counter[int]()
        for form, count in forms.items():
            rivals = set(self._readings[form, tag])
            if not cited and size >= _LEAST_TOKENS:
                rivals.update(self._regular_lemmas(form, tag))
            explained.update(dict.fromkeys(rivals - {lemma}, count))
        rivals = {
            each for each in explained if explained[each] >= _NEARLY_ALL * size and self._is_cited(each)
        }
        if cited:
            rivals = {each for each in rivals if self.forms[each][spelling] >= 2 * size}
        else:
            # A misspelt form may be another word's, and a rare word may lack its own form by chance.
            stem = spelling[: max(_SHORTEST_STEM, len(spelling) - _LONGEST_ENDING)]
            rivals = {each for each in rivals if self.named[each][0].startswith(stem)}
            rivals = {each for each in rivals if size >= _WELL_ATTESTED or self.forms[each].total() > size}
        best = max(rivals, key=lambda each: (self.own(each), each), default=None)
        return None if best is None else (best, LEFT_INFLECTED if cited else NO_SUCH_LEMMA)

    def usual_tag(self, lemma: int) -> int | None:
        """The same spelling with a far commoner tag, if that has all these forms too."""
        forms = self.forms[lemma]
        if forms.total() < _LEAST_TOKENS:
            return None
        for tag in _TAGS:
            rival = self._ids.get((self.named[lemma][0], UPOS[tag]))
            if rival is not None and forms.total() <= _RARE_TAG * self.forms[rival].total():
                return rival if forms.keys() <= self.forms[rival].keys() else None
        return None


class _Contexts:
    """What stands before and after each part of speech: a common form, or else a tag."""

    def __init__(self, version: UUID, words: Vocabulary) -> None:
        self._tokens, self._postings, self._tag = (
            token_index(version).tokens,
            postings(version, "lemma"),
            words.tag,
        )
        self._kind = words.tag.astype(np.int16)
        common = np.argsort(-words.frequency[1], kind="stable")[:_COMMON_NEIGHBOURS]
        self._kind[common] = len(UPOS) + np.arange(len(common))
        starts = np.linspace(0, len(self._tokens), 300, endpoint=False, dtype=np.int64)
        sample = np.unique((starts[:, None] + np.arange(_CONTEXTS // 300)).clip(max=len(self._tokens) - 1))
        counts = np.ones((2, len(UPOS), len(UPOS) + len(common)))
        for side, neighbours in enumerate(self._around(sample)):
            np.add.at(counts[side], (self._tokens.upos[sample], neighbours), 1)
        self._likelihood = np.log(counts / counts.sum(axis=2, keepdims=True))

    def _around(self, positions: Array) -> Array:
        entries = self._tokens.entry.take([positions - 1, positions + 1], mode="clip")
        return self._kind[self._tokens.lexicon.form[entries]]

    def favour(self, rival: int, lemma: int) -> bool:
        """Whether nearly all uses of `lemma` stand where the rival's part of speech is much likelier."""
        uses = self._postings.positions(lemma)
        before, after = self._around(uses[:: len(uses) // _USES_READ + 1].astype(np.int64))
        odds = self._likelihood[:, self._tag[rival]] - self._likelihood[:, self._tag[lemma]]
        return bool((odds[0, before] + odds[1, after] > 0).mean() >= _MISFITS)


@stored("mistakes", format=1)
def found_mistakes(version: UUID) -> Array:
    """Rows of the wrong lemma, the right one and the kind of mistake. Those with most tokens come first."""
    words = vocabulary(version)
    paradigms, contexts, found = _Paradigms(words), _Contexts(version, words), []
    for lemma, (spelling, _) in paradigms.named.items():
        if not spelling[:1].isalpha():
            continue
        if split := paradigms.split_from(lemma):
            found.append((lemma, *split))
        elif (rival := paradigms.usual_tag(lemma)) is not None and contexts.favour(rival, lemma):
            found.append((lemma, rival, WRONG_TAG))
        if len(found) == _MOST_MISTAKES:
            break
    return np.array(found, np.int64).reshape(-1, 3)


def likely_mistakes(corpus: Corpus, about: Word | None = None) -> list[Mistake]:
    """Those that are not corrected yet. `about` is either word of a mistake."""
    version, _ = _published(corpus)
    return _open_mistakes(corpus, version, about) if version else []


def _published(corpus: Corpus) -> tuple[UUID | None, int]:
    """The version's key and its tokens."""
    query = "SELECT key, tokens FROM corpora_version WHERE id = %s"
    return (sql.execute(query, [corpus.version_id], prepare=True) or [(None, 0)])[0]


def _open_mistakes(corpus: Corpus, version: UUID, about: Word | None) -> list[Mistake]:
    rows, words = found_mistakes(version), vocabulary(version)
    if about:
        own = [each for each in words.find(about[0]) if UPOS[words.tag[each]] == about[1]]
        rows = rows[np.isin(rows[:, :2], own).any(axis=1)]
    if not len(rows):
        return []
    correct, dismissed = corrected(corpus), set(corpus.dismissals.values_list("word", "pos"))
    found = []
    for row in rows.tolist():
        pair = np.array(row[:2])
        (word, to_word), (pos, to_pos) = words.named(pair, "lemma")
        wrong, right = zip(words.keys(pair), (pos, to_pos), strict=True)
        if wrong not in correct.mapping and correct(right) != wrong:
            (size, to_size), reason = words.frequency[0][pair].tolist(), _reason(version, *row)
            found.append(Mistake(word, pos, to_word, to_pos, size, to_size, reason, wrong in dismissed))
    return found


def hinted_mistakes(corpus: Corpus, word: str, pos: str) -> list[Mistake]:
    """Those that would change this word's sketch. In a large corpus, none until they have been looked for."""
    version, tokens = _published(corpus)
    if not version or (tokens > patience.LARGE_TOKENS and not found_mistakes.is_ready(version)):
        return []
    return [
        each
        for each in _open_mistakes(corpus, version, (word, pos))
        if not each.dismissed
        and ((each.word, each.pos) == (word, pos) or each.tokens >= _FELT * each.to_tokens)
    ][:2]


@derived
def _reason(version: UUID, lemma: int, rival: int, kind: int) -> str:
    words = vocabulary(version)
    (word, to_word), (_, to_pos) = words.named(np.array([lemma, rival]), "lemma")
    if kind == WRONG_TAG:
        return f"It has the forms and the neighbours of the {tag_name(to_pos)}."
    if kind == LEFT_INFLECTED:
        return f"“{word}” mostly counts as a form of “{to_word}”."
    shown = words.shown(words.forms_of(range(lemma, lemma + 1))[:3], "form")
    forms = ", ".join(f"“{form}”" for form in shown if form.lower() != word.lower())
    return f"It stands for {forms}, and hardly ever for “{word}”."


def dismiss(corpus: Corpus, word: str, pos: str, *, dismissed: bool = True) -> None:
    """A dismissed suggestion stays away, whatever texts are added, until someone brings it back."""
    word = fold(clean(word), corpus.language)
    if not dismissed:
        corpus.dismissals.filter(word=word, pos=pos).delete()
    elif likely_mistakes(corpus, (word, pos)):
        corpus.dismissals.get_or_create(word=word, pos=pos)
    else:
        raise UserError("This is no longer suggested.")
