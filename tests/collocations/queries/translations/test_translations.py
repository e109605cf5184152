"""Equivalents, parallel lines, bilingual sketches and drafts, on a corpus whose translations are known."""

import json
import re
from html import unescape

import pytest
from django.test import Client

from collocations.entries.models import Draft
from corpora.library.removal import remove_texts
from corpora.models import Corpus, Membership, Role
from corpora.parallel.linking import link
from tests.collocations.entries.conftest import Member
from tests.support.corpus import conllu, make_corpus, run_jobs

MAKE = {"word": "decision", "type": "v-n", "collocate": "make"}
# How often, the English verb and noun, and the French ones.
CLAUSES = [
    (9, "make decision", "prendre décision"),
    (3, "make decision", "adopter décision"),
    (5, "defend decision", "défendre décision"),
    (2, "regret decision", "déplorer choix"),
    (8, "make mistake", "faire erreur"),
    (8, "take train", "prendre train"),
    (8, "defend city", "défendre ville"),
    (8, "take part", "participer"),
    (6, "sell part", "vendre pièce"),
    (5, "promote trade", "promotion/NOUN commerce"),
    (3, "promote trade", "promouvoir commerce"),
    (4, "promote peace", "promotion/NOUN paix"),
    (4, "promote art", "promouvoir art"),
    (8, "defend trade", "défendre commerce"),
    *((1, f"see thing{number}", f"voir chose{number}") for number in range(150)),
]


def clause(subject, words, article):
    verb, *noun = words.split()
    verb += "/VERB" * ("/" not in verb)
    rest = (
        [f"{article}/DET/4/det/Definite=Ind|PronType=Art {noun[0]}/NOUN/2/obj/Gender=Fem|Number=Sing"]
        if noun
        else []
    )
    return " ".join([f"{subject}/PRON/2/nsubj {verb}/0/root", *rest, "./PUNCT/2/punct"])


def side(column, subject, article):
    sentences = [clause(subject, each[column], article) for each in CLAUSES for _ in range(each[0])]
    return "".join(
        f"# newdoc id = text{number}\n# parallel_id = t/{number}\n{conllu(sentence)}"
        for number, sentence in enumerate(sentences)
    )


@pytest.fixture
def ann(transactional_db):
    english, french = (
        make_corpus(side(1, "They", "a")),
        make_corpus(side(2, "On", "une"), "fr", language="fr"),
    )
    link(english, french)
    run_jobs()
    return Member("ann", english, Role.LEXICOGRAPHER)


def test_equivalents_lines_and_sketches(ann):
    def cited(**query):
        return [
            (each["citation"], each["hits"], each["literal"])
            for each in ann.call("get", "translate", **query)["translations"]
        ]

    assert cited(**MAKE) == [("prendre une décision", 9, False), ("adopter une décision", 3, False)]
    assert cited(**MAKE | {"collocate": "defend"}) == [("défendre une décision", 5, True)]
    assert cited(word="part", type="v-n", collocate="take") == [("participer", 8, False)]
    assert cited(**MAKE | {"collocate": "regret"}) == []
    assert [each[1] for each in cited(word="trade", type="v-n", collocate="promote")] == [3, 5]  # verb first
    assert cited(word="decision")[0] == ("décision", 17, True)

    def marked(**query):
        lines = ann.call("get", "concordance/translations", **query)["lines"]
        return [
            " ".join(each["translation"][slice(*mark)] for mark in each["translation_marks"])
            for each in lines
        ]

    assert marked(**MAKE, top=2, page=5) == ["prendre décision", "adopter décision"]
    assert marked(**MAKE, equivalent="adopter décision") == ["adopter décision"] * 3
    assert len(marked(q="decision", has="décision", lacks="prendre, adopter")) == 5
    assert (
        ann.page("concordance/translations", **MAKE, lacks="prendre", download="csv").count("On adopter") == 3
    )

    sketch = ann.call("get", "bilingual", word="decision", min_freq=1)
    rows = {
        row["item"]["word"]: row["other"] and row["other"]["word"]
        for row in sketch["columns"][0]["rows"]
        if row["item"]
    }
    assert (sketch["other"]["word"], rows) == (
        "décision",
        {"make": "prendre", "defend": "défendre", "regret": None},
    )
    assert "not word for word" in ann.page("bilingual", word="decision")
    make_corpus(side(2, "On", "une"), "apart", language="fr")
    apart = ann.call("get", "bilingual", word="decision", other="apart", other_word="décision")
    assert not apart["linked"] and apart["columns"][0]["rows"][0]["other"]["word"] == "prendre"

    # The page's own request puts a translation into the entry.
    body = re.search('data-take="POST translations" data-body="([^"]+)"', ann.page("translate", **MAKE))[1]
    ann.call("post", "translations", **json.loads(unescape(body)))
    assert ann.collocations()[0]["translations"] == {"fr": ["prendre une décision"]}


def test_drafts_translate_and_a_private_corpus_stays_unseen(ann):
    ann.call("post", "drafts", word="decision")
    french = Corpus.objects.get(name="fr")

    def drafted():
        return next(each for each in ann.collocations() if each["collocate"] == "make")

    assert (drafted()["translations"], ann.entry()["translations"]) == (
        {"fr": ["prendre une décision"]},
        {"fr": ["décision"]},
    )
    kept = ann.call("post", "acceptances", candidates=[drafted()["key"]], with_examples=True)
    assert not drafted()["translations_unchecked"] and not ann.entry()["translations_unchecked"]
    ann.call("post", "acceptances/withdrawal", **kept)
    assert drafted()["translations_unchecked"]

    Corpus.objects.filter(pk=french.pk).update(public=False)
    for path in ("translate", "concordance/translations", "bilingual"):
        for prefix in ("/api/v1", ""):
            for other in ({}, {"other": "fr"}):
                answer = Client().get(f"{prefix}/corpora/test/{path}", {"word": "decision"} | other)
                assert answer.status_code in (400, 404) and "décision" not in answer.content.decode()
    for page, query in (
        ("entries/entry", {"word": "decision"}),
        ("entries/export", {"format": "csv"}),
        ("patterns/marked", {"word": "decision"}),
    ):
        assert not re.search("décision|French|translation_fr", ann.page(page, **query))
    Membership.objects.create(corpus=french, user=ann.user, role=Role.READER)
    assert "prendre une décision" in ann.page("entries/entry", word="decision")

    assert "On " in str(Draft.objects.get().collocations)
    remove_texts(french, french.texts.filter(name__regex=r"^text1?\d$"))
    assert "On " not in str(Draft.objects.get().collocations)
    assert ann.call("get", "concordance/translations", **MAKE)["lines"] == []
