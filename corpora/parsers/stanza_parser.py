"""Stanza as a parser."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import stanza
import torch
from numpy.typing import NDArray
from stanza.models.tokenization.data import TokenizationDataset
from stanza.models.tokenization.utils import predict

from corpora.parsers.sentences import Annotation, Parser, Token, Words
from corpora.parsers.stanza_folders import StanzaModel

# The tokenizer's label for a character says what ends there: 0 nothing, 1 a token, and these.
_SENTENCE_ENDS = (2, 4)
_MULTIWORD_ENDS = (3, 4)
# The networks read this much of a word. Their time and memory grow with the longest one.
_LONGEST_WORD = 100
# Stanza would drop these as spaces, and its labels would no longer line up with the text.
_CONTROLS = re.compile("[\x80-\x9f]")


def load_pipeline(model: StanzaModel, **options: Any) -> stanza.Pipeline:
    return stanza.Pipeline(
        model.language,
        dir=str(model.folder),
        processors=list(model.processors),
        package=model.processors,
        download_method=None,
        logging_level="ERROR",
        **options,
    )


class StanzaParser(Parser):
    def __init__(self, model: StanzaModel) -> None:
        torch.set_num_threads(1)
        # Stanza's cache of lemmas can evict answers that the same call still needs.
        self._pipeline = load_pipeline(
            model, lemma_store_results=False, pos_batch_maximum_tokens=2000, depparse_batch_size=1000
        )
        self._processors = self._pipeline.processors

    def tokenize(self, paragraphs: Sequence[str]) -> list[list[list[Token]]]:
        multiword: list[tuple[list[Token], int]] = []
        tokenized = []
        for text, labels in zip(paragraphs, self._labels(paragraphs), strict=True):
            sentences: list[list[Token]] = [[]]
            ends = np.flatnonzero(labels)
            start = 0
            for end, label in zip((ends + 1).tolist(), labels[ends].tolist(), strict=True):
                if form := text[start:end].strip():
                    if label in _MULTIWORD_ENDS and len(form) <= _LONGEST_WORD:
                        multiword.append((sentences[-1], len(sentences[-1])))
                    spaced = end == len(text) or text[end] == " " or text[end - 1] == " "
                    sentences[-1].append(Token(form, (form,), spaced))
                if label in _SENTENCE_ENDS:
                    sentences.append([])
                start = end
            tokenized.append([sentence for sentence in sentences if sentence])
        if multiword and "mwt" in self._processors:
            words = self._expand([sentence[place].form for sentence, place in multiword])
            for sentence, place in multiword:
                sentence[place] = sentence[place]._replace(words=words[sentence[place].form])
        return tokenized

    def annotate(self, sentences: Sequence[Words]) -> list[list[Annotation]]:
        trees = self._annotate([tuple(word[:_LONGEST_WORD] for word in words) for words in sentences])
        for words, tree in zip(sentences, trees, strict=True):
            for place, word in enumerate(words):
                if len(word) > _LONGEST_WORD or tree[place].lemma == "_":
                    tree[place] = tree[place]._replace(lemma=word)
        return trees

    def _labels(self, paragraphs: Sequence[str]) -> list[NDArray[np.int64]]:
        tokenizer = self._processors["tokenize"]
        data = TokenizationDataset(
            tokenizer.config,
            input_text=_CONTROLS.sub("\ufffd", "\n\n".join(paragraphs)),
            vocab=tokenizer.vocab,
            evaluation=True,
            dictionary=tokenizer.trainer.dictionary,
        )
        with torch.no_grad():
            return predict(tokenizer.trainer, data, 32, 1000, use_regex_tokens=True, num_workers=0)[0]

    def _expand(self, forms: list[str]) -> dict[str, Words]:
        distinct = list(dict.fromkeys(forms))
        document = stanza.Document([[{"id": (1,), "text": form, "misc": "MWT=Yes"}] for form in distinct])
        self._processors["mwt"].process(document)
        return {
            form: tuple(word.text for word in sentence.words) or (form,)
            for form, sentence in zip(distinct, document.sentences, strict=True)
        }

    def _annotate(self, sentences: Sequence[Words]) -> list[list[Annotation]]:
        document = stanza.Document(
            [[{"id": (number,), "text": word} for number, word in enumerate(words, 1)] for words in sentences]
        )
        self._pipeline.process(document, processors="pos,lemma,depparse")
        return [
            [
                Annotation(
                    w.lemma or "_", w.upos or "_", w.xpos or "_", w.feats or "_", int(w.head), w.deprel
                )
                for w in sentence.words
            ]
            for sentence in document.sentences
        ]
