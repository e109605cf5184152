import json
from itertools import pairwise

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.alignment_quality import planted, strict, text_berg
from collex_site.cli import main
from corpora.parallel.aligner import align
from corpora.parallel.aligner.paths import Band, Steps
from corpora.parallel.links import WEAK

SHAPES = np.array([(1, 1), (1, 2), (2, 1)])
SENTENCES = st.lists(st.text("ab é1?;.語", min_size=1, max_size=30), max_size=12)


def all_paths(steps, row, column):
    """Each as its score, its links, and whether it ends in an omission."""
    if steps.band.cell(np.array(row), np.array(column)) < 0:
        return
    if row == column == 0:
        yield 0, (), False
    for shape, (down, across) in enumerate(SHAPES):
        own = steps.scores[shape, steps.band.cell(np.array(row), np.array(column))]
        for score, links, _ in all_paths(steps, row - down, column - across):
            yield score + own, (*links, (shape, row, column)), False
    for down, across in ((1, 0), (0, 1)):
        for score, links, in_gap in all_paths(steps, row - down, column - across):
            yield score + (steps.going_on if in_gap else steps.opening), links, True


@pytest.mark.parametrize("seed", range(3))
def test_paths_and_chances_are_those_of_trying_every_path(seed):
    band = Band(np.array([0, 0, 1, 2]), np.array([3, 4, 5, 5]))
    steps = Steps(band, SHAPES, np.random.default_rng(seed).normal(-1, 2, (3, band.size)), -2, -0.5)
    paths = list(all_paths(steps, 3, 4))
    assert tuple(map(tuple, steps.best_path())) == max(paths)[1]
    expected = np.zeros_like(steps.scores)
    for score, links, _ in paths:
        for shape, row, column in links:
            expected[shape, band.cell(np.array(row), np.array(column))] += np.exp(score)
    assert steps.chances() == pytest.approx(expected / sum(np.exp(score) for score, *_ in paths))


@given(SENTENCES, SENTENCES)
def test_links_are_in_order_and_take_no_sentence_twice(text, translation):
    links, confidence = align(text, translation)
    assert ((confidence >= 0) & (confidence <= 1)).all()
    for places, size in ((links[:, :2], len(text)), (links[:, 2:], len(translation))):
        assert (places[:, 0] < places[:, 1]).all()
        assert all(one <= other for one, other in pairwise([0, *places.ravel(), size]))


def test_a_long_omission_and_merges_are_found_without_the_encoder(shared):
    text, translation, gold = planted(shared / "data", 20_000, 1200, gap=300)
    assert strict(align(text, translation)[0].tolist(), gold)[2] > 0.92


def test_links_between_unrelated_texts_are_weak(shared):
    text, translation, _ = planted(shared / "data", 25_000, 500)
    assert (align(text[:200], translation[250:])[1] >= WEAK).sum() < 20


def test_an_encoder_that_does_not_know_the_languages_does_no_harm(shared):
    class Ignorant:
        def encode_pieces(self, sentences):
            return [np.ones((len(each.split()), 8), np.float32) for each in sentences]

    text, translation, gold = planted(shared / "data", 27_000, 150)
    links, confidence = align(text, translation, Ignorant())
    assert strict(links[confidence >= WEAK].tolist(), gold)[2] > 0.9


def test_the_command_puts_every_line_in_one_link(shared, tmp_path):
    german, french, gold = text_berg(shared / "data")
    (tmp_path / "de").write_text("\n".join([*german, "", ""]))
    (tmp_path / "fr").write_text("\r\n".join(french), "utf-16")
    arguments = ["align", str(tmp_path / "de"), str(tmp_path / "fr"), "--languages", "de,fr", "--lines"]
    links = [json.loads(line) for line in CliRunner().invoke(main, arguments).stdout.splitlines()]
    assert [at for one, _ in links for at in one] == list(range(len(german) + 1))
    assert [at for _, other in links for at in other] == list(range(len(french)))
    assert len({(tuple(one), tuple(other)) for one, other in links} & gold) > 0.8 * len(gold)


def test_the_command_finds_the_sentences_of_running_text(tmp_path):
    (tmp_path / "en").write_text("Dr. Oak came in 1912. He stayed. Why did he leave Oslo?")
    (tmp_path / "fr").write_text("Le Dr. Oak est venu en 1912 et il est resté. Pourquoi a-t-il quitté Oslo ?")
    arguments = ["align", str(tmp_path / "en"), str(tmp_path / "fr"), "--languages"]
    assert CliRunner().invoke(main, [*arguments, "en,fr"]).stdout == "[[0, 1], [0]]\n[[2], [1]]\n"
    assert "Give the language of each file" in CliRunner().invoke(main, [*arguments, "en"]).stderr
