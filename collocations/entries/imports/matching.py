"""Which row of a sketch a printed collocation is, to judge by the corpus's own words."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, partners
from collocations.counting.pairs import BASE, BEFORE, COFREQ, COLLOCATE
from collocations.databases.tables import Tables
from collocations.entries.keys import Key
from collocations.entries.naming import LONGER, grouping
from collocations.entries.patterns import PATTERNS, pattern_key
from collocations.queries.citations.shapes import shapes_of
from collocations.queries.patterns import Pattern, patterns_of
from collocations.queries.phrases.lookup import is_known, look_up
from collocations.queries.words.headword import Headword
from collocations.queries.words.lookup import particle_verbs, parts, readings
from corpora.base.arrays import Array
from corpora.base.tags import UPOS
from corpora.base.word_classes import CONTENT
from corpora.library.corrections import Word
from corpora.library.postings import postings

_TOKEN = re.compile(r"[^\s/,;:()\[\]+…|'’.!?]+\.?")
_LONGEST_PLACEHOLDER, _LONGEST_ENDING, _SHORTEST_STEM = 3, 2, 4  # letters
_MOST_TOKENS, _WINDOW = 12, 5


@dataclass(frozen=True)
class Token:
    text: str
    lemmas: tuple[int, ...]  # the likeliest first
    tag: str  # Empty if the corpus lacks it.

    @property
    def is_content(self) -> bool:
        return self.tag in ("", *CONTENT)


@dataclass(frozen=True)
class Found:
    key: Key
    collocate: str  # as it is shown
    heading: str
    cofreq: int | None
    cell: Cells | None = None


class Wordings:
    """Cuts wordings into the corpus's words."""

    def __init__(self, tables: Tables) -> None:
        self.tables, self.vocabulary = tables, tables.vocabulary
        shapes = shapes_of(self.vocabulary.language)
        printed = [each for forms in shapes.placeholders.values() for each in forms] if shapes else []
        words = [_TOKEN.findall(each.replace("{}", "")) for each in printed]
        self._placeholders = {word.rstrip(".") for each in words if len(each) == 1 for word in each}
        forms = [each for table in shapes.articles.values() for each in table] if shapes else []
        self._articles = {*" ".join(forms).split()}
        # "do sth" stands for any verb.
        verbal = [re.escape(" ".join(each[-2:])) for each in words if each[1:] and "/" not in "".join(each)]
        self.any_verb = re.compile(rf"(?:{'|'.join([*verbal, '-ing'])})\.?$")
        self._of = lru_cache(200_000)(self._read)
        self.particle_verbs = cache(lambda lemma: particle_verbs(tables, lemma).tolist())

    def headword(self, word: str, pos: str) -> Headword | None:
        return look_up(self.tables, word, pos, "lemma") if is_known(self.tables, word, pos) else None

    def tokens(self, wording: str) -> list[Token]:
        """Without placeholders."""
        text = self.any_verb.sub("", self.vocabulary.key(wording))
        return [token for each in _TOKEN.findall(text) for token in self._of(each)]

    def _read(self, text: str) -> list[Token]:
        if (text := text.rstrip(".")) in self._placeholders or not any(map(str.isalnum, text)):
            return []
        if len(pieces := parts(self.tables, text, "lemma")):
            named = zip(
                self.vocabulary.keys(pieces), pieces.tolist(), self.vocabulary.tags(pieces), strict=True
            )
            # French "des" may hold a preposition, but need not.
            return [Token(key, (word,), "DET" if text in self._articles else tag) for key, word, tag in named]
        lemmas = readings(self.tables, text, "lemma")
        if len(text) == 1 and text.isascii() and self.vocabulary.tags(lemmas[:1]) not in (["ADP"], ["CCONJ"]):
            return []  # of "sb's" or "s.o."
        # The corpus may have the word, but not with this ending.
        for end in range(len(text) - 1, max(_SHORTEST_STEM, len(text) - _LONGEST_ENDING) - 1, -1):
            lemmas = lemmas if len(lemmas) else readings(self.tables, text[:end], "lemma")
        if not len(lemmas):
            return [Token(text, (), "")] * (len(text) > _LONGEST_PLACEHOLDER or not text.isascii())
        tag = "DET" if text in self._articles else self.vocabulary.tags(lemmas[:1])[0]
        return [Token(text, tuple(lemmas.tolist()), tag)]

    def occur_together(self, wording: str) -> bool:
        """Whether its content words stand near each other anywhere, however they were parsed."""
        index = postings(self.tables.version_key, "lemma")
        words = [np.array(each.lemmas, np.int64) for each in self.tokens(wording) if each.is_content]
        if not all(map(len, words)):
            return False
        words.sort(key=lambda each: index.frequency(each).sum())
        places = index.positions_of_any(words[0]).astype(np.int64) if words else np.zeros(1)
        for lemmas in words[1:]:
            near = np.zeros(len(places), bool)
            for others in map(index.positions, lemmas.tolist()):
                first, last = (
                    (places + step).clip(0).astype(others.dtype) for step in (-_WINDOW, _WINDOW + 1)
                )
                near |= others.searchsorted(first) < others.searchsorted(last)
            places = places[near]
        return bool(len(places))


class Rows:
    """Those of one headword."""

    def __init__(self, wordings: Wordings, headword: Headword) -> None:
        self._wordings, self.headword, self._tables = wordings, headword, wordings.tables
        self._word: Word = headword.key, headword.pos

    @cached_property
    def _cells(self) -> Cells:
        return self.headword.cells()

    @cached_property
    def _partners(self) -> Array:
        return partners(self._cells)

    @cached_property
    def _patterns(self) -> list[Pattern]:
        return patterns_of(self.headword).patterns

    def attest(self, key: Key) -> bool:
        """Whether the corpus has this pair or pattern."""
        if not key.collocate_pos:
            return any(self._tables.vocabulary.key(each.pattern) == key.collocate for each in self._patterns)
        own = np.isin(self._partners, self._tables.vocabulary.find(key.collocate))
        return any(self.row(cell).key == key._replace(chain=()) for cell in self._cells[own])

    def row(self, cell: Array) -> Found:
        tables, partner = self._tables, partners(cell[None])
        column, ((shown,), (tag,)) = tables.columns[cell[COLUMN]], tables.vocabulary.named(partner, "lemma")
        place = column.type.key, column.role, column.preposition or ""
        key = Key(*self._word, *place, tables.vocabulary.keys(partner)[0], tag)
        heading = grouping(tables, column.type, column.role, column.preposition, self.headword)["heading"]
        return Found(key, shown, heading, int(cell[COFREQ]), cell[None])

    def find(self, wording: str) -> Found | None:
        """Each content word must be accounted for. A bare collocate may stand without the headword."""
        tokens = self._wordings.tokens(wording)
        if len(tokens) > _MOST_TOKENS:
            return None
        tokens, at = self._without_headword(tokens)
        rows = {place: found for place in range(len(tokens)) if (found := self._best(tokens, place, at))}
        used = {word for found in rows.values() for word in found.key.collocate.split()}
        content = [
            place
            for place, each in enumerate(tokens)
            if each.is_content and (place in rows or each.text not in used)
        ]
        if not content:
            verbs = [
                found for found in rows.values() if found.key.collocate_pos in ("VERB", "AUX")
            ]  # such as "have"
            return verbs[0] if verbs else self._pattern(wording, tokens, at)
        if not rows.keys() >= {*content}:
            return None
        if not content[1:]:
            return rows[content[0]]
        if not self._wordings.occur_together(wording):
            return None
        key = Key.of_pairs(self._word, (rows[place].key.pairs[0] for place in content))
        return Found(key, " ".join(rows[place].collocate for place in content), LONGER, None)

    def names_headword(self, wording: str) -> bool:
        return self._without_headword(self._wordings.tokens(wording))[1] is not None

    def _without_headword(self, tokens: list[Token]) -> tuple[list[Token], int | None]:
        """The other tokens, and how many of them stand before it."""
        head, key = self.headword.head, self._word[0]
        # In a script without spaces, it is only a part of a token.
        for place, each in enumerate(tokens):
            if not each.tag and key in each.text and not key.isascii() and " " not in key:
                before, after = map(self._wordings.tokens, each.text.split(key, 1))
                return [*tokens[:place], *before, *after, *tokens[place + 1 :]], place + len(before)
        rest, at = list(tokens), None
        for own in self._wordings.tokens(key):
            wanted = {head, *own.lemmas} if self.headword.length == 1 else {*own.lemmas}
            fits = [n for n, each in enumerate(rest) if each.text == own.text]
            fits += [n for n, each in enumerate(rest) if wanted & {*each.lemmas}]
            if fits:
                del rest[fits[0]]
                at = fits[0] if at is None else min(at, fits[0])
        return rest, at

    def _lemmas(self, tokens: list[Token], place: int, at: int | None) -> tuple[list[int], set[str]]:
        """What the token may stand for, and the particles that this takes."""
        vocabulary, token = self._tables.vocabulary, tokens[place]
        # After the headword it is a preposition: take part in sth.
        same_side = tokens if at is None else tokens[:at] if place < at else tokens[at:]
        beside = {each.text for each in same_side} - {token.text}
        plain = [lemma for lemma in token.lemmas if beside and UPOS[vocabulary.tag[lemma]] == "VERB"]
        for verb in (each for lemma in plain for each in self._wordings.particle_verbs(lemma)):
            words = {*vocabulary.keys(np.array([verb]))[0].split()}
            if words & beside and len(words - beside) == 1 and verb in self._partners:
                return [verb], words
        keys = vocabulary.keys(np.array(token.lemmas, np.int64))
        return [lemma for lemma, key in zip(token.lemmas, keys, strict=True) if " " not in key], set()

    def _best(self, tokens: list[Token], place: int, at: int | None) -> Found | None:
        """Of the rows that fit the wording's prepositions, the one with most hits in its order."""
        lemmas, particles = self._lemmas(tokens, place, at)
        cells = self._cells[(self._partners[:, None] == np.array(lemmas, np.int64)).any(axis=1)]
        first = at is None or place < at
        between = tokens[place + 1 : at] if first else tokens[at:place]
        linking = {each.text for each in between if each.tag == "ADP"} - particles
        joined = any(each.tag == "CCONJ" for each in between)
        spellings = {each.text for each in tokens}
        spellings.update(
            self._tables.vocabulary.keys(np.array([each.lemmas[0] for each in tokens if each.tag], np.int64))
        )
        scored, own = [], self._tables.vocabulary.find(tokens[place].text)
        for number, (column, cell) in enumerate(
            zip(self._tables.columns_of(cells), cells.tolist(), strict=True)
        ):
            preposition = (column.preposition or "").partition(" + ")[0].split()
            if (
                preposition
                and preposition[0] != self.headword.ends_in
                and not spellings.issuperset(preposition)
            ):
                continue
            if (linking and not preposition) or column.type.symmetric != joined or not column.is_shown:
                continue
            ordered = cell[BEFORE] if first != bool(column.side) else cell[COFREQ] - cell[BEFORE]
            # A verb goes to the other side in the passive, and to the end in some languages' citation forms.
            if ordered or at is None or joined or "VERB" in (self._word[1], tokens[place].tag):
                weight = cell[COFREQ] if at is None else ordered + 0.1 * cell[COFREQ]
                # In "increased demand", the adjective goes before the verb "increase".
                partner = cell[BASE if column.side else COLLOCATE]
                is_adjective = partner in own and UPOS[self._tables.vocabulary.tag[partner]] == "ADJ"
                literal = bool(ordered) and is_adjective and not between
                scored.append((bool(linking & {*preposition}), literal, weight, number))
        return self.row(cells[max(scored)[-1]]) if scored else None

    def _pattern(self, wording: str, tokens: list[Token], at: int | None) -> Found | None:
        """The commonest that has these function words on the same side of the headword."""
        markers = [
            (each.text, place >= (at or 0))
            for place, each in enumerate(tokens)
            if each.tag not in ("DET", "PRON")
        ]
        verbal = bool(self._wordings.any_verb.search(wording))
        for pattern in self._patterns if markers else ():
            sides = [each.split() for each in pattern.label.partition(self.headword.word)[::2]]
            takes_verb = not {"infinitive", "-ing"}.isdisjoint(sides[1])
            if verbal == takes_verb and all(text in sides[after] for text, after in markers):
                key = pattern_key(self._word, self._tables.vocabulary.key(pattern.pattern))
                return Found(key, "", PATTERNS, pattern.hits)
        return None
