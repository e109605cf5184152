"""Stanza as a parser."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import stanza
import torch
from stanza.models.tokenization.data import TokenizationDataset
from stanza.models.tokenization.utils import predict

from corpora.parsers.fast import annotator, tokenizer
from corpora.parsers.fast.layers import Integers, best_precision
from corpora.parsers.fast.tokenizer import MULTIWORD_ENDS, SENTENCE_ENDS, WINDOW
from corpora.parsers.sentences import Annotation, Parser, Token, Words
from corpora.parsers.stanza_folders import StanzaModel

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
        # A transformer is no part of Stanza's files. Its own library fetches it when it is first loaded.
        download_method="reuse_resources" if model.package == "default_accurate" else None,
        device="cuda" if torch.cuda.is_available() else "cpu",
        logging_level="ERROR",
        **options,
    )


class StanzaParser(Parser):
    """On a CPU, networks of the usual shapes run through `fast`. Otherwise Stanza runs them itself."""

    def __init__(
        self, model: StanzaModel, precision: torch.dtype | None = None, shortcuts: bool = True
    ) -> None:
        torch.set_num_threads(1)
        # Stanza's cache of lemmas can evict answers that the same call still needs.
        self._pipeline = load_pipeline(
            model, lemma_store_results=False, pos_batch_maximum_tokens=2000, depparse_batch_size=1000
        )
        self._processors = processors = self._pipeline.processors
        self._labels: Callable[[Sequence[str]], list[Integers]] = self._stock_labels
        self._annotate: Callable[[Sequence[Words]], list[list[Annotation]]] = self._stock_annotate
        if shortcuts and self._pipeline.device == "cpu":
            precision = precision or best_precision()
            with torch.no_grad():
                if tokenizer.supports(processors["tokenize"].trainer.model):
                    self._labels = tokenizer.Tokenizer(processors["tokenize"], precision)
                if annotator.supports(processors):
                    self._annotate = annotator.Annotator(processors, precision)

    @torch.inference_mode()
    def tokenize(self, paragraphs: Sequence[str]) -> list[list[list[Token]]]:
        multiword: list[tuple[list[Token], int]] = []
        tokenized = []
        for text, labels in zip(paragraphs, self._labels(paragraphs), strict=True):
            sentences: list[list[Token]] = [[]]
            ends = np.flatnonzero(labels)
            start = 0
            for end, label in zip((ends + 1).tolist(), labels[ends].tolist(), strict=True):
                if form := text[start:end].strip():
                    if label in MULTIWORD_ENDS and len(form) <= _LONGEST_WORD:
                        multiword.append((sentences[-1], len(sentences[-1])))
                    spaced = end == len(text) or text[end] == " " or text[end - 1] == " "
                    sentences[-1].append(Token(form, (form,), spaced))
                if label in SENTENCE_ENDS:
                    sentences.append([])
                start = end
            tokenized.append([sentence for sentence in sentences if sentence])
        if multiword and "mwt" in self._processors:
            words = self._expand([sentence[place].form for sentence, place in multiword])
            for sentence, place in multiword:
                sentence[place] = sentence[place]._replace(words=words[sentence[place].form])
        return tokenized

    @torch.inference_mode()
    def annotate(self, sentences: Sequence[Words]) -> list[list[Annotation]]:
        trees = self._annotate([tuple(word[:_LONGEST_WORD] for word in words) for words in sentences])
        for words, tree in zip(sentences, trees, strict=True):
            for place, word in enumerate(words):
                if len(word) > _LONGEST_WORD or tree[place].lemma == "_":
                    tree[place] = tree[place]._replace(lemma=word)
        return trees

    def _stock_labels(self, paragraphs: Sequence[str]) -> list[Integers]:
        processor = self._processors["tokenize"]
        data = TokenizationDataset(
            processor.config,
            input_text=_CONTROLS.sub("\ufffd", "\n\n".join(paragraphs)),
            vocab=processor.vocab,
            evaluation=True,
            dictionary=processor.trainer.dictionary,
        )
        return predict(processor.trainer, data, 32, WINDOW, use_regex_tokens=True, num_workers=0)[0]

    def _expand(self, forms: list[str]) -> dict[str, Words]:
        distinct = list(dict.fromkeys(forms))
        document = stanza.Document([[{"id": (1,), "text": form, "misc": "MWT=Yes"}] for form in distinct])
        self._processors["mwt"].process(document)
        return {
            form: tuple(word.text for word in sentence.words) or (form,)
            for form, sentence in zip(distinct, document.sentences, strict=True)
        }

    def _stock_annotate(self, sentences: Sequence[Words]) -> list[list[Annotation]]:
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
