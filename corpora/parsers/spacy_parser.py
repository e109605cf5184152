"""spaCy as a parser. Its labels stay as they are, ROOT included."""

from collections.abc import Sequence

import spacy
from spacy.tokens import Doc, Span

from corpora.parsers.sentences import Annotation, Parser, Token, Words

_UNUSED = ["ner", "entity_ruler", "entity_linker", "senter", "spancat", "textcat", "textcat_multilabel"]


class SpacyParser(Parser):
    loose_relation = "dep"

    def __init__(self, pipeline: str, device: str) -> None:
        # spaCy needs CuPy for a GPU, and stays on the CPU without it.
        if not (device.startswith("cuda:") and spacy.prefer_gpu(int(device.removeprefix("cuda:")))):
            spacy.require_cpu()
        self._nlp = spacy.load(pipeline, exclude=_UNUSED)
        # spaCy finds the sentences by parsing them, so their trees are kept for `annotate`.
        self._parsed: dict[Words, list[Annotation]] = {}

    def tokenize(self, paragraphs: Sequence[str]) -> list[list[list[Token]]]:
        # Single blanks never become tokens, so no word can get a space for its head.
        tokenized = []
        with self._nlp.memory_zone():
            for doc in self._nlp.pipe(paragraphs, batch_size=32):
                sentences = list(doc.sents)
                self._parsed |= {tuple(word.text for word in span): _tree(span) for span in sentences}
                last = len(doc) - 1
                tokenized.append(
                    [
                        [Token(w.text, (w.text,), bool(w.whitespace_) or w.i == last) for w in span]
                        for span in sentences
                    ]
                )
        return tokenized

    def annotate(self, sentences: Sequence[Words]) -> list[list[Annotation]]:
        parsed, self._parsed = self._parsed, {}
        new = [words for words in sentences if words not in parsed]
        with self._nlp.memory_zone():
            docs = (
                Doc(self._nlp.vocab, list(words), sent_starts=[n == 0 for n in range(len(words))])
                for words in new
            )
            for words, doc in zip(new, self._nlp.pipe(docs, batch_size=128), strict=True):
                parsed[words] = _tree(doc[:])
        return [parsed[words] for words in sentences]


def _tree(sentence: Span) -> list[Annotation]:
    root = sentence.root
    tree = []
    for word in sentence:
        head, deprel = word.head, word.dep_ or "dep"
        if word.i != root.i and (head.i == word.i or not sentence.start <= head.i < sentence.end):
            head, deprel = root, "dep"
        number = 0 if word.i == root.i else head.i - sentence.start + 1
        lemma = word.lemma_.strip() or word.text
        tree.append(
            Annotation(lemma, word.pos_ or "X", word.tag_ or "_", str(word.morph) or "_", number, deprel)
        )
    return tree
