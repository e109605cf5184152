"""Parsing speed and accuracy against stock Stanza with the same model.

    COLLEX_TEST_DATA=FOLDER python -m benchmarks.parsing

Stock Stanza runs in one process with its default settings, `nlp(text)` for each text. Collex runs one
process per core. Both are timed by the clock on the wall, from raw text to annotated words, after
their models have loaded.
"""

import argparse
import json
import logging
import lzma
import os
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import Any

import conllu

from corpora.base.machine import cores
from corpora.parsers.stanza_folders import StanzaModel, require_models
from tests.support import tiny_model

CALL_CHARACTERS = 40_000
WARM_UP = "The committee didn't reach a decision."
_SPAWN = get_context("spawn")
_worker: dict[str, Any] = {}

Word = tuple[str, str, tuple[int, str]]  # UPOS, lemma, and head with relation.


def measure(data: Path, model_folder: Path | None = None, characters: int = 240_000) -> dict[str, Any]:
    """Words per second, their ratio to stock Stanza's, and accuracy in percent, for each precision."""
    model = require_models(model_folder or data / "models/stanza")["en"]
    texts = list(_sample(data / "data/academic.jsonl.xz", characters))
    with lzma.open(data / "data/ewt-test.conllu.xz", "rt", encoding="utf-8") as file:
        gold = [_words(sentence) for sentence in conllu.parse_incr(file)]
    forms = [[word["form"] for word in sentence] for sentence in gold]
    words = sum(len(text.split()) for text in texts)
    expected = [_columns(word) for sentence in gold for word in sentence]
    return {
        "words": words,
        "runs": {
            name: {"words_per_second": words / seconds, "ratio": ratio} | _accuracy(found, expected)
            for name, (seconds, ratio, found) in _runs(model, texts, forms).items()
        },
    }


def with_published_shapes(
    data: Path, folder: Path, *, character_models: bool
) -> dict[str, tuple[float, float]]:
    """Per precision, words per second and their ratio to stock Stanza's.

    The tagger and the parser have the published sizes and word vectors, with random weights. The tokenizer
    and the lemmatizer are the trained ones, so that sentences are as long as real ones.
    """
    with ProcessPoolExecutor(1, _SPAWN, logging.disable) as pool:
        options = {"steps": 0, "small": False, "vectors": True, "character_models": character_models}
        pool.submit(tiny_model.train, folder, **options).result()
    model, trained = require_models(folder)["en"], require_models(data / "models/stanza")["en"]
    for kind in ("tokenize", "mwt", "lemma"):
        shutil.copyfile(
            trained.path(kind, trained.processors[kind]), model.path(kind, model.processors[kind])
        )
    texts = list(_sample(data / "data/academic.jsonl.xz", cores() * CALL_CHARACTERS))
    words = sum(len(text.split()) for text in texts)
    return {name: (words / seconds, ratio) for name, (seconds, ratio, _) in _runs(model, texts, []).items()}


def _runs(
    model: StanzaModel, texts: list[str], forms: list[list[str]]
) -> dict[str, tuple[float, float, list[Word]]]:
    """The seconds for `texts`, how many times as quick as stock Stanza that is, and the words of `forms`."""
    with ProcessPoolExecutor(1, _SPAWN) as pool:
        stock_seconds, stock_words, native = pool.submit(_stock, model, texts, forms).result()
    runs = {"stock": (stock_seconds, stock_words)}
    for precision in dict.fromkeys([native, "float32"]):
        runs[precision] = _collex(model, precision, texts, forms)
    return {name: (seconds, stock_seconds / seconds, found) for name, (seconds, found) in runs.items()}


def _sample(path: Path, characters: int) -> Iterator[str]:
    """Whole texts from all over the corpus."""
    with lzma.open(path, "rt", encoding="utf-8") as file:
        lines = file.readlines()
    for line in (line for offset in range(60) for line in lines[offset::60]):
        text = json.loads(line)["text"]
        yield text
        if (characters := characters - len(text)) <= 0:
            return


def _stock(model: StanzaModel, texts: list[str], forms: list[list[str]]) -> tuple[float, list[Word], str]:
    from corpora.parsers.fast.layers import best_precision
    from corpora.parsers.stanza_parser import load_pipeline

    nlp = load_pipeline(model)
    nlp(WARM_UP)
    start = time.perf_counter()
    for text in texts:
        nlp(text)
    seconds = time.perf_counter() - start
    parsed = load_pipeline(model, tokenize_pretokenized=True)(forms).iter_words() if forms else ()
    found = [(w.upos, w.lemma or w.text, (w.head, w.deprel)) for w in parsed]
    return seconds, found, str(best_precision()).removeprefix("torch.")


def _collex(
    model: StanzaModel, precision: str, texts: list[str], forms: list[list[str]]
) -> tuple[float, list[Word]]:
    paragraphs = [paragraph for text in texts for paragraph in text.split("\n\n")]
    calls = cores() * max(1, round(sum(map(len, paragraphs)) / CALL_CHARACTERS / cores()))
    with ProcessPoolExecutor(cores(), _SPAWN, _load, (model, precision, _SPAWN.Barrier(cores()))) as pool:
        list(pool.map(_wait_for_all, range(cores())))
        start = time.perf_counter()
        list(pool.map(partial(_call, "parse"), [paragraphs[call::calls] for call in range(calls)]))
        seconds = time.perf_counter() - start
        parsed = pool.map(
            partial(_call, "parse_tokens"), [forms[n : n + 600] for n in range(0, len(forms), 600)]
        )
        sentences = conllu.parse("".join(sentence for call in parsed for sentence in call))
    return seconds, [_columns(word) for sentence in sentences for word in _words(sentence)]


def _load(model: StanzaModel, precision: str, loaded: Barrier) -> None:
    import torch

    from corpora.parsers.stanza_parser import StanzaParser

    _worker.update(parser=StanzaParser(model, getattr(torch, precision)), loaded=loaded)
    _call("parse", [WARM_UP])


def _wait_for_all(_: int) -> None:
    _worker["loaded"].wait()


def _call(method: str, items: list[Any]) -> list[str]:
    return getattr(_worker["parser"], method)(items)


def _words(sentence: conllu.TokenList) -> list[conllu.Token]:
    return [word for word in sentence if isinstance(word["id"], int)]


def _columns(word: conllu.Token) -> Word:
    return word["upos"], word["lemma"], (word["head"], word["deprel"])


def _accuracy(found: list[Word], expected: list[Word]) -> dict[str, float]:
    """With gold tokens. LAS counts a relation's subtype too."""
    pairs = list(zip(found, expected, strict=True))
    return {
        name: 100 * sum(ours[column] == gold[column] for ours, gold in pairs) / len(pairs)
        for column, name in enumerate(("upos", "lemma", "las"))
    }


def main() -> None:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("--model", type=Path, help="another Stanza model folder for English")
    options.add_argument("--characters", type=int, default=240_000, help="how much text to time")
    chosen = options.parse_args()
    if not (data := os.environ.get("COLLEX_TEST_DATA")):
        options.error("Set COLLEX_TEST_DATA to the folder with the test corpora and the Stanza model.")
    figures = measure(Path(data), chosen.model, chosen.characters)
    print(f"{figures['words']:,} words, {cores()} cores. Collex uses the first precision here.")
    print(f"{'':10}{'words/s':>9}{'ratio':>7}{'UPOS':>7}{'lemma':>7}{'LAS':>7}")
    for name, run in figures["runs"].items():
        scores = "".join(f"{run[column]:7.2f}" for column in ("upos", "lemma", "las"))
        print(f"{name:10}{run['words_per_second']:9,.0f}{run['ratio']:7.1f}{scores}")


if __name__ == "__main__":
    main()
