"""What all parsers share: their interface, the limit on sentence length, and the CoNLL-U that they write."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# A parser's memory grows with the square of the sentence length.
LONGEST_SENTENCE = 150
_PAUSES = frozenset(".!?;:,…–—。！？；：，、؛،।")

Words = tuple[str, ...]


class Token(NamedTuple):
    """A stretch of the text. French "du" is one token of two words."""

    form: str
    words: Words
    space_after: bool = True


class Annotation(NamedTuple):
    """What a parser says about one word. An empty column holds an underscore."""

    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int
    deprel: str


class Parser(ABC):
    # The relation that holds the pieces of an overlong, ready-made sentence together.
    loose_relation = "parataxis"

    @abstractmethod
    def tokenize(self, paragraphs: Sequence[str]) -> list[list[list[Token]]]:
        """Each paragraph's sentences. No paragraph is empty, and single blanks are its only spaces."""

    @abstractmethod
    def annotate(self, sentences: Sequence[Words]) -> list[list[Annotation]]:
        """One tree per sentence. No sentence is empty or overlong."""

    def parse(self, paragraphs: Sequence[str]) -> list[str]:
        """Each paragraph's sentences as CoNLL-U; an empty string where it has no tokens."""
        texts = [_single_spaced(paragraph) for paragraph in paragraphs]
        distinct = [text for text in dict.fromkeys(texts) if text]
        tokenized = [
            [piece for sentence in sentences for piece in _cut(sentence)]
            for sentences in (self.tokenize(distinct) if distinct else [])
        ]
        trees = self._trees([sentence for sentences in tokenized for sentence in sentences])
        parsed = {
            text: "".join(_conllu(sentence, next(trees)) for sentence in sentences)
            for text, sentences in zip(distinct, tokenized, strict=True)
        }
        return [parsed.get(text, "") for text in texts]

    def parse_tokens(self, sentences: Sequence[Sequence[str]]) -> list[str]:
        """Tag and parse ready tokens as they stand: one CoNLL-U sentence for each, however long."""
        forms = [[_single_spaced(form) or "_" for form in sentence] for sentence in sentences]
        tokenized = [[Token(form, (form,)) for form in sentence] for sentence in forms]
        pieces = [list(_cut(sentence)) for sentence in tokenized]
        trees = self._trees([piece for sentence in pieces for piece in sentence])
        return [
            _conllu(sentence, self._join([next(trees) for _ in parts])) if sentence else ""
            for sentence, parts in zip(tokenized, pieces, strict=True)
        ]

    def _trees(self, sentences: list[list[Token]]) -> Iterator[list[Annotation]]:
        """The sentences' trees in order. A repeated sentence is parsed once."""
        wordings = [tuple(word for token in sentence for word in token.words) for sentence in sentences]
        distinct = list(dict.fromkeys(wordings))
        trees = dict(zip(distinct, self.annotate(distinct) if distinct else [], strict=True))
        return (trees[words] for words in wordings)

    def _join(self, trees: list[list[Annotation]]) -> list[Annotation]:
        joined = list(trees[0])
        root = 1 + [word.head for word in joined].index(0)
        for tree in trees[1:]:
            before = len(joined)
            joined += [
                word._replace(head=before + word.head)
                if word.head
                else word._replace(head=root, deprel=self.loose_relation)
                for word in tree
            ]
        return joined


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def _cut(sentence: list[Token]) -> Iterator[list[Token]]:
    """The sentence in pieces of a safe length, cut after punctuation where there is some."""
    start = 0
    while len(sentence) - start > LONGEST_SENTENCE:
        ends = range(start + LONGEST_SENTENCE, start + LONGEST_SENTENCE // 2, -1)
        end = next((end for end in ends if sentence[end - 1].form in _PAUSES), ends[0])
        yield sentence[start:end]
        start = end
    if sentence:
        yield sentence[start:]


def _conllu(sentence: list[Token], tree: list[Annotation]) -> str:
    lines = []
    number = 0
    for form, words, space_after in sentence:
        misc = "_" if space_after else "SpaceAfter=No"
        if len(words) > 1:
            lines.append(f"{number + 1}-{number + len(words)}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n")
            misc = "_"
        for word in words:
            lemma, upos, xpos, feats, head, deprel = tree[number]
            number += 1
            lines.append(f"{number}\t{word}\t{lemma}\t{upos}\t{xpos}\t{feats}\t{head}\t{deprel}\t_\t{misc}\n")
    return "".join(lines) + "\n"
