"""The fast networks against stock Stanza."""

import json
import lzma
import random
import shutil
from operator import attrgetter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from stanza.models.common.chuliu_edmonds import chuliu_edmonds_one_root

from corpora.parsers.fast import layers
from corpora.parsers.fast.annotator import Annotator
from corpora.parsers.fast.decoding import best_trees
from corpora.parsers.stanza_folders import models_in
from corpora.parsers.stanza_parser import StanzaParser, load_pipeline
from tests.support import tiny_model

pytestmark = pytest.mark.slow

COLUMNS = attrgetter("id", "lemma", "upos", "xpos", "feats", "head", "deprel")
SHAPES = {
    "word vectors": {
        "vectors": True,
        "tagger": ["--char_bidirectional"],
        "parser": ["--resolve_head_constraints"],
        "features": ["labeled_field", "phone_id", "date_pattern", "currency"],
    },
    "character models and positional tags": {
        "vectors": True,
        "character_models": True,
        "tagger": ["--charlm_transform_dim", "8", "--shorthand", "cs_cac"],
        "parser": ["--shorthand", "cs_cac"],
    },
}


def unseen_paragraphs():
    """Text on which a barely trained model is unsure, so that any slip in the arithmetic shows."""
    rng = random.Random(1)
    words = [*tiny_model.TEXT.split(), "Zoë", "?!?", "$4.50", "12/03/2020", "Date:", "ann@example.org"]
    return [" ".join(rng.choices(words, k=rng.randint(1, 40))) for _ in range(30)]


def agreement(parser, stock, paragraphs):
    """The share of words for which all columns, and the sentence that they are in, are the same."""
    expected = {
        (number, tuple(word.text for word in sentence.words), *COLUMNS(word))
        for number, document in enumerate(stock.bulk_process(paragraphs))
        for sentence in document.sentences
        for word in sentence.words
    }
    found = set()
    for number, parsed in enumerate(parser.parse(paragraphs)):
        for block in parsed.split("\n\n"):
            rows = [row for line in block.splitlines() if (row := line.split("\t"))[0].isdigit()]
            forms = tuple(row[1] for row in rows)
            for place, _, lemma, upos, xpos, feats, head, deprel, _, _ in rows:
                tags = (None if tag == "_" else tag for tag in (xpos, feats))
                found.add((number, forms, int(place), lemma, upos, *tags, int(head), deprel))
    assert len(expected) > 400
    return len(found & expected) / len(expected)


@pytest.mark.filterwarnings("ignore:resolve_head_constraint")
@pytest.mark.parametrize("shape", SHAPES)
def test_published_shapes_give_what_stock_stanza_gives(shape, tmp_path):
    model = models_in(tiny_model.train(tmp_path, steps=25, **SHAPES[shape]))["en"]
    parser = StanzaParser(model, torch.float32)
    assert isinstance(parser._annotate, Annotator)
    assert agreement(parser, load_pipeline(model), unseen_paragraphs()) > 0.995


def test_other_shapes_are_left_to_stanza(tmp_path):
    options = ["--use_arc_embedding", "--deep_biaff_output_dim", "8"]
    model = models_in(tiny_model.train(tmp_path, steps=25, parser=options))["en"]
    parser = StanzaParser(model, torch.float32)
    assert not isinstance(parser._annotate, Annotator)
    assert agreement(parser, load_pipeline(model), unseen_paragraphs()) > 0.995


def test_processors_without_onednn_agree(monkeypatch):
    monkeypatch.setattr(layers, "_ONEDNN", False)
    model = models_in(tiny_model.tiny_model())["en"]
    parser = StanzaParser(model)
    assert isinstance(parser._annotate, Annotator)
    assert agreement(parser, load_pipeline(model), unseen_paragraphs()) > 0.995


@pytest.mark.parametrize(
    ("function", "changed"),
    [
        ("torch.cpu._is_avx512_bf16_supported", None),
        ("torch.ops.mkldnn._reorder_linear_weight", None),
        ("torch.ops.mkldnn._linear_pointwise", lambda x, weight, bias: x),
        # The same arguments and no error, but the bias is ignored.
        ("torch.ops.mkldnn._linear_pointwise", lambda x, weight, *_: x @ weight.to_dense().T),
    ],
    ids=["no test for bfloat16", "no layout", "other arguments", "other results"],
)
@pytest.mark.skipif(not layers._ONEDNN, reason="Only oneDNN needs private functions.")
def test_stock_stanza_runs_when_pytorchs_private_functions_change(function, changed, monkeypatch, caplog):
    owner, _, name = function.rpartition(".")
    monkeypatch.setattr(attrgetter(owner.removeprefix("torch."))(torch), name, changed)
    model = models_in(tiny_model.tiny_model())["en"]
    assert agreement(StanzaParser(model), load_pipeline(model), unseen_paragraphs()) > 0.995
    assert "fast parser cannot start" in caplog.text


def renamed(treebank, folder):
    """The tiny model, with a tokenizer that claims to come from another treebank."""
    model = models_in(shutil.copytree(tiny_model.tiny_model(), folder / treebank))["en"]
    saved = torch.load(path := model.path("tokenize", "tiny"))
    saved["config"]["shorthand"], saved["vocab"]["lang"] = treebank, treebank.partition("_")[0]
    torch.save(saved, path)
    return model


def forms(parser, text):
    return [[token.form for token in sentence] for sentence in parser.tokenize([text])[0]]


@pytest.mark.parametrize(("treebank", "forced"), [("la_ittb", True), ("la_proiel", False)])
def test_latin_sentences_end_where_stanza_ends_them(treebank, forced, tmp_path):
    model, text = renamed(treebank, tmp_path), "They made tea: we drank; she asked a:b at www.example.org;x"
    found = forms(StanzaParser(model, torch.float32), text)
    assert found == [[token.text for token in each.tokens] for each in load_pipeline(model)(text).sentences]
    assert ([sentence[-1][-1] for sentence in found] == [*":;:;x"]) == forced


@pytest.mark.parametrize(
    ("treebank", "expected"),
    [
        ("zh-hans_gsdsimp", ["北京", "T恤", "New York", "서울"]),
        ("ja_gsd", ["北京", "T恤", "New York", "서울"]),
        ("ko_kaist", ["北京", "T恤", "New York", "서울"]),
        ("vi_vtb", ["北 京", "T 恤", "New York", "서 울"]),
    ],
)
def test_chinese_japanese_and_korean_words_lose_stray_spaces(treebank, expected, tmp_path):
    parser, text = StanzaParser(renamed(treebank, tmp_path)), "北 京 T 恤 New York 서 울"
    parser._labels = lambda _: [np.array([int(label) for label in "00100010000000010002"])]
    assert forms(parser, text) == [expected]


def test_a_trained_model_gives_what_stock_stanza_gives(shared):
    with lzma.open(shared / "data/academic.jsonl.xz", "rt", encoding="utf-8") as file:
        texts = [json.loads(next(file))["text"] for _ in range(8)]
    paragraphs = sorted(
        {paragraph for text in texts for paragraph in text.split("\n\n")}, key=lambda p: (len(p), p)
    )
    paragraphs = [*paragraphs[:12], paragraphs[-1], "Mail ann@example.org (see https://example.org/a-b)."]
    model = models_in(shared / "models/stanza")["en"]
    stock = load_pipeline(model)
    assert agreement(StanzaParser(model, torch.float32), stock, paragraphs) > 0.998
    assert agreement(StanzaParser(model), stock, paragraphs) > 0.98


@given(st.integers(2, 25), st.integers(0, 2**32 - 1), st.sampled_from([0, 3]))
def test_decoding_finds_the_best_tree_with_one_root(size, seed, pull_of_the_root):
    scores = np.random.default_rng(seed).normal(size=(3, size, size)).astype(np.float32)
    scores[:, :, 0] += pull_of_the_root
    scores[:, range(size), range(size)] = -np.inf
    scores = torch.from_numpy(scores).log_softmax(dim=2).numpy()
    for sentence, heads in zip(scores, best_trees(scores), strict=True):
        if size > 2:
            assert heads.tolist() == chuliu_edmonds_one_root(sentence).tolist()
        else:
            assert heads.tolist() == [0, 0]
