"""Stanza as a parser."""

import inspect
import logging
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import stanza
import torch
from numpy.typing import NDArray
from stanza.models.tokenization.data import TokenizationDataset
from stanza.models.tokenization.utils import predict

from corpora.parsers.failures import cause_of, lacks_memory
from corpora.parsers.sentences import Annotation, Parser, Token, Words
from corpora.parsers.stanza_folders import StanzaModel
from corpora.parsers.stanza_tokens import WINDOW, sentences_of

logger = logging.getLogger(__name__)
Labels = NDArray[np.int64]

# The networks read this much of a word. Their time and memory grow with the longest one.
_LONGEST_WORD = 100
# Stanza would drop these as spaces, and its labels would no longer line up with the text.
_CONTROLS = re.compile("[\x80-\x9f]")
_TRIAL = ("Collex", "tries", "these", "words", ".")

# Stanza makes optimisers even where it only parses. This method's wrapper would then import PyTorch's
# compiler, which takes longer than loading the model.
_Optimizer: Any = torch.optim.Optimizer
_Optimizer.add_param_group = inspect.unwrap(_Optimizer.add_param_group)


def load_pipeline(model: StanzaModel, device: str = "cpu", **options: Any) -> stanza.Pipeline:
    return stanza.Pipeline(
        model.language,
        dir=str(model.folder),
        processors=list(model.processors),
        package=model.processors,
        # A transformer is no part of Stanza's files. Its own library fetches it when it is first loaded.
        download_method="reuse_resources" if model.package == "default_accurate" else None,
        device=device,
        logging_level="ERROR",
        **options,
    )


class StanzaParser(Parser):
    """On a CPU, networks of the usual shapes run through `fast`. Otherwise Stanza runs them itself."""

    def __init__(self, model: StanzaModel, precision: torch.dtype | None = None, device: str = "cpu") -> None:
        torch.set_num_threads(1)
        # Stanza's cache of lemmas can evict answers that the same call still needs.
        self._pipeline = load_pipeline(
            model, device, lemma_store_results=False, pos_batch_maximum_tokens=2000, depparse_batch_size=1000
        )
        self._processors = self._pipeline.processors
        self._labels: Callable[[Sequence[str]], list[Labels]] = self._stock_labels
        self._annotate: Callable[[Sequence[Words]], list[list[Annotation]]] = self._stock_annotate
        if device == "cpu":
            try:
                self._take_shortcuts(precision)
            except Exception as error:  # They rely on the insides of PyTorch and Stanza.
                if lacks_memory(error):
                    raise
                logger.warning(
                    "Collex's fast parser cannot start with PyTorch %s and Stanza %s (%s). "
                    "Stanza does the work itself, several times more slowly.",
                    torch.__version__,
                    stanza.__version__,
                    cause_of(error),
                )

    @torch.no_grad()
    def _take_shortcuts(self, precision: torch.dtype | None) -> None:
        """Nothing changes unless all of them have passed a trial."""
        from corpora.parsers.fast import annotator, layers, tokenizer

        layers.check_products(precision := precision or layers.best_precision())
        labels, annotate = self._labels, self._annotate
        if tokenizer.supports(self._processors["tokenize"].trainer.model):
            labels = tokenizer.Tokenizer(self._processors["tokenize"], precision)
            labels([" ".join(_TRIAL)])
        if annotator.supports(self._processors):
            annotate = annotator.Annotator(self._processors, precision)
            annotate([_TRIAL])
        self._labels, self._annotate = labels, annotate

    @torch.inference_mode()
    def tokenize(self, paragraphs: Sequence[str]) -> list[list[list[Token]]]:
        found = [
            sentences_of(text, labels, self._processors["tokenize"])
            for text, labels in zip(paragraphs, self._labels(paragraphs), strict=True)
        ]
        tokens = (token for sentences in found for sentence in sentences for token in sentence)
        words = self._expand(
            [t.form for t, multiword in tokens if multiword and len(t.form) <= _LONGEST_WORD]
        )
        return [
            [
                [
                    t._replace(words=words.get(t.form, t.words)) if multiword else t
                    for t, multiword in sentence
                ]
                for sentence in sentences
            ]
            for sentences in found
        ]

    @torch.inference_mode()
    def annotate(self, sentences: Sequence[Words]) -> list[list[Annotation]]:
        trees = self._annotate([tuple(word[:_LONGEST_WORD] for word in words) for words in sentences])
        for words, tree in zip(sentences, trees, strict=True):
            for place, word in enumerate(words):
                if len(word) > _LONGEST_WORD or tree[place].lemma == "_":
                    tree[place] = tree[place]._replace(lemma=word)
        return trees

    def _stock_labels(self, paragraphs: Sequence[str]) -> list[Labels]:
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
        if not forms or "mwt" not in self._processors:
            return {}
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
