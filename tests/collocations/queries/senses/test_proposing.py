"""Dividing a word's uses, sorting them round what is fixed, and keeping the result."""

import random

import numpy as np
import pytest
from django.contrib.auth.models import User

from collocations.databases.tables import open_tables
from collocations.entries.headwords import add_headwords
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses import proposing
from collocations.queries.senses.models import StoredSample
from collocations.queries.senses.naming import labels
from collocations.queries.senses.senses import SensesOptions, proposed_senses
from collocations.queries.senses.sorting import (
    Collocate,
    Sense,
    anchors_at,
    counts_by_sense,
    sort_uses,
    split,
)
from collocations.queries.senses.storing import ask_for_senses, proposal_of
from collocations.queries.sources import Source
from collocations.queries.thesaurus.thesaurus import ThesaurusOptions, similar_words
from corpora.base.errors import UserError
from corpora.library.removal import remove_texts
from corpora.models import Job
from corpora.parsers import ModelUnavailable, encoders
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
TOPICS = {
    "money": ("rob fund audit", "central private solvent", "loan credit cash debt deposit mortgage"),
    "river": ("flood erode climb", "muddy steep grassy", "reed stream fish willow boat water"),
    "music": ("tune play strum", "loud mellow acoustic", "song chord band melody concert rhythm"),
}


def texts(word, topic, count, seed=0):
    verbs, adjectives, nouns = (each.split() for each in TOPICS[topic])
    draw = random.Random(f"{word} {topic} {seed}")
    for number in range(count):
        who, where, other = draw.sample(nouns, 3)
        adjective = "old" if number % 10 == 0 else draw.choice(adjectives)
        sentence = (
            f"{who}/NOUN/2/nsubj {draw.choice(verbs)}/VERB/0/root the/DET/5/det {adjective}/ADJ/5/amod "
            f"{word}/NOUN/2/obj near/ADP/7/case {where}/NOUN/2/obl and/CCONJ/9/cc {other}/NOUN/7/conj"
        )
        yield conllu(sentence, text=f"{topic}-{word}-{seed}-{number}")


@pytest.fixture
def corpus(transactional_db):
    parts = [("bank", "money", 90), ("bank", "river", 60), ("guitar", "music", 100), ("lute", "music", 5)]
    return make_corpus("".join(text for part in parts for text in texts(*part)))


def headword(corpus, word="bank"):
    return look_up(open_tables(corpus, "default"), word, "", "lemma")


def printed(corpus, word="bank"):
    return proposed_senses(Source.open(corpus, "default"), SensesOptions(word=word, uses=True, top=50))


def topics_of(result):
    return [({name.partition("-")[0] for name in each.uses}, len(each.uses)) for each in result.senses]


def test_a_word_gets_as_many_senses_as_it_has_and_a_command_stores_nothing(corpus):
    result = printed(corpus)
    assert topics_of(result) == [({"money"}, 90), ({"river"}, 60)]
    assert [each.share for each in result.senses] == [0.6, 0.4]
    for sense, topic in zip(result.senses, ("money", "river"), strict=True):
        assert set(sense.label.split(", ")) <= set(" ".join(TOPICS[topic]).split())
        assert {line.source.partition("-")[0] for line in sense.examples} == {topic}
    assert [each.cofreq for sense in result.senses for each in sense.collocates if each.word == "old"] == [
        9,
        6,
    ]
    assert printed(corpus) == result
    assert topics_of(printed(corpus, "the old bank")) == [({"money", "river"}, 15)]
    for word in ("guitar", "lute"):
        assert [(each.label, each.share) for each in printed(corpus, word).senses] == [("", 1)]
    assert not StoredSample.objects.exists()


def test_uses_beyond_the_sample_and_in_later_texts_get_their_senses(corpus, monkeypatch):
    monkeypatch.setattr(proposing, "SAMPLED", 80)
    assert proposal_of(headword(corpus)).state == "absent"
    for _ in range(2):
        ask_for_senses(corpus, "default", headword(corpus))
    assert (proposal_of(headword(corpus)).state, Job.objects.filter(kind="senses").count()) == ("waiting", 1)
    run_jobs()
    before = proposal_of(headword(corpus))
    assert sum(len(each.seeds) for each in before.senses) == 80

    add_files(
        corpus, {"more.conllu": "".join([*texts("aardvark", "music", 3), *texts("bank", "river", 20, 1)])}
    )
    assert proposal_of(headword(corpus)) == before
    remove_texts(corpus, corpus.texts.filter(name="money-bank-0-1"))
    assert topics_of(printed(corpus)) == [({"money"}, 89), ({"river"}, 80)]

    add_files(corpus, {"many.conllu": "".join(texts("bank", "music", 90))})
    assert proposal_of(headword(corpus)).state == "absent"


def test_the_rest_is_sorted_round_what_is_fixed(corpus):
    bank = headword(corpus)
    money, river = proposing.senses_in(proposing.propose(bank))
    first, old = bank.occurrences[:1, 0], Sense(collocates=(Collocate("old", "ADJ", "adj-n"),))
    assert Sense.of((money | old).as_json()) == money | old

    # The first use is of an old bank. Its sentence counts for more than its collocate.
    senses = [money | Sense(sentences=tuple(anchors_at(bank, first))), river | old, Sense()]
    cells = bank.cells()
    counts = counts_by_sense(bank, senses, cells)
    assert sort_uses(bank, senses)[0] == 0
    assert [1, 14, 0] in counts.tolist()
    assert counts.sum(axis=1).tolist() == np.bincount(bank.hits(cells)[1]).tolist()
    assert labels(bank, senses)[2] == "sense 3"

    halves = split(bank, [money | river | Sense(collocates=(Collocate("steep", "ADJ"),))], 0)
    assert sort_uses(bank, halves).tolist() == [0] * 90 + [1] * 60
    assert [len(each.collocates) for each in halves] == [0, 1]
    with pytest.raises(UserError, match="too few uses"):
        split(bank, senses, 2)

    # A new sense draws in the uses that are like those put into it.
    shown = Sense(sentences=tuple(anchors_at(bank, bank.occurrences[90:135, 0])))
    assert sort_uses(bank, [money | river, shown]).tolist() == [0] * 90 + [1] * 60
    assert not sort_uses(bank, [Sense(), Sense()]).any()


def test_listed_headwords_are_prepared_even_if_the_encoder_is_out_of_reach(
    corpus, settings, tmp_path, client
):
    settings.ENCODER = str(tmp_path)
    add_headwords(
        corpus, User.objects.create(username="editor"), [("bank", ""), ("yeti", "NOUN"), ("guitar", "")]
    )
    run_jobs()
    bank, guitar = (proposal_of(headword(corpus, word)) for word in ("bank", "guitar"))
    assert (len(bank.senses), len(guitar.senses)) == (2, 1)
    assert "the corpus's own vectors" in bank.message
    assert client.get("/api/v1/corpora/test/sketch/senses", {"word": "bank"}).json()["message"] == ""
    assert not Job.objects.exists()


def test_the_encoder_is_downloaded_on_first_use_and_serves_senses_and_thesaurus(
    corpus, settings, tmp_path, shared
):
    settings.ENCODER, settings.MODELS_DIR = SMALL_ENCODER, tmp_path / "models"
    result = printed(corpus)
    assert result.message == ""
    assert {tuple(topics) for topics, _ in topics_of(result)} == {("money",), ("river",)}

    def similar():
        found = similar_words(Source.open(corpus, "default"), ThesaurusOptions(word="stream")).items
        return {each.word: each.similarity for each in found}

    plain = similar()
    run_jobs()
    assert similar()["water"] / plain["water"] > similar()["willow"] / plain["willow"]

    (name,) = encoders.present_encoders(settings.MODELS_DIR)
    encoders.install(settings.MODELS_DIR / name, other := tmp_path / "other")
    assert encoders.provide("", other) == other / encoders.INSTALLED
    with pytest.raises(UserError, match="installed already"):
        encoders.install(settings.MODELS_DIR / name, other)
    (other / encoders.INSTALLED / "model.safetensors").write_bytes(b"cut off")
    with pytest.raises(ModelUnavailable, match="could not be loaded"):
        encoders.load_encoder("", other)
