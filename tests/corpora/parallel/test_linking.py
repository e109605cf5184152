import io
import re

import numpy as np
import pytest
from django.contrib.auth.models import AnonymousUser
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from corpora.base.errors import UserError
from corpora.library.removal import delete_corpus, remove_texts
from corpora.library.versions import token_index
from corpora.models import Membership, Role
from corpora.parallel import linking
from corpora.parallel.links import LINK, linked_corpora, links_between, with_mends
from corpora.parallel.models import TextPair
from corpora.store.sentences import written
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs
from tests.support.pages import found

ENGLISH = [
    "Oslo lies in Norway",
    "Marco arrived there in 1912 with 40 dogs",
    "Why",
    "Nobody in Bergen knows it",
]
FRENCH = [
    "Oslo est en Norvège",
    "Marco y arriva en 1912 avec 40 chiens",
    "Pourquoi",
    "Nul à Bergen ne le sait",
]
PAIRS = list(zip(ENGLISH, FRENCH, strict=True))
PAGE = "/corpora/en/parallel"

in_database = pytest.mark.django_db(transaction=True)


def text(name, sentences, ids=(), **metadata):
    content = "".join(
        [f"# newdoc id = {name}\n", *(f"# meta::{key} = {value}\n" for key, value in metadata.items())]
    )
    for at, sentence in enumerate(sentences):
        first, *others = sentence.split()
        content += f"# parallel_id = {ids[at]}\n" if ids and ids[at] else ""
        content += conllu(" ".join([f"{first}/VERB/0/root", *(f"{word}/NOUN/1/obj" for word in others)]))
    return content


def linked(english, french, match_by=None, **options):
    corpora = make_corpus(english, "en", **options), make_corpus(french, "fr", language="fr", **options)
    linking.link(*corpora, match_by)
    run_jobs()
    return corpora


def evidence(corpus, other):
    for each in (corpus, other):
        each.refresh_from_db()
    links = links_between(corpus, other, corpus.version.key, other.version.key)
    sides = ((corpus, links.starts, links.ends), (other, links.other_starts, links.other_ends))
    sentences = (
        [
            " ".join(s.text for s in written(token_index(each.version.key), np.arange(*run)))
            for run in zip(*runs, strict=True)
        ]
        for each, *runs in sides
    )
    assert (links.link_of[links.starts] == np.arange(len(links.starts))).all()
    return list(zip(*sentences, strict=True))


@in_database
def test_ids_link_parts_and_texts_that_are_cut_otherwise():
    english, french = linked(
        text("a", ENGLISH[:3], ["c/1", "c/2/part1", "c/2/part2"]) + text("b", ENGLISH[3:], ["c/3"]),
        text(
            "all",
            [FRENCH[3], "Autre", FRENCH[0], FRENCH[1], "Seul"],
            ["c/3/alt1", "c/3/alt2", "c/1", "c/2", ""],
        ),
    )
    expected = [PAIRS[0], (f"{ENGLISH[1]} Why", FRENCH[1]), PAIRS[3]]
    assert evidence(english, french) == expected
    assert sorted(evidence(french, english)) == sorted(pair[::-1] for pair in expected)


@in_database
def test_ids_that_start_anew_in_each_text_go_by_its_name():
    english, french = linked(
        text("a", ENGLISH[:2], "12") + text("b", ENGLISH[2:], "12"), text("b", FRENCH[2:], "12")
    )
    assert evidence(english, french) == PAIRS[2:]


@in_database
def test_links_outlive_additions_and_removals():
    english, french = linked(
        text("first", ENGLISH[:1]) + text("dogs.en.txt", ENGLISH), text("fr/Dogs.docx", FRENCH)
    )
    assert evidence(english, french) == PAIRS
    add_files(french, {"more.conllu": text("first", FRENCH[:1])})
    assert evidence(english, french) == [PAIRS[0], *PAIRS]

    remove_texts(french, french.texts.filter(name="first"))
    assert evidence(english, french) == PAIRS  # at once, before any job has run
    remove_texts(english, english.texts.filter(name="first"))
    run_jobs(delayed=True)
    assert evidence(english, french) == PAIRS
    assert TextPair.objects.count() == 1
    delete_corpus(french)
    assert not TextPair.objects.exists() and linked_corpora(None, english) == []


@in_database
def test_texts_are_paired_by_a_field():
    english, french = linked(
        text("x", ENGLISH[:2], doc="7") + text("y", ENGLISH[2:], doc="8"),
        text("y", FRENCH[:2], doc="7") + text("z", FRENCH[2:], doc="9"),
        "doc",
    )
    assert evidence(english, french) == PAIRS[:2]
    with pytest.raises(UserError, match="Choose from: doc"):
        linking.link(english, french, "genre")


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 4, st.integers(0, 1)), max_size=6))
def test_no_sentence_is_in_two_links_and_the_last_mend_holds(drawn):
    links = np.array([(0, 2, 0, 1, 0.9), (2, 3, 1, 4, 0.4), (3, 6, 4, 5, 0.8)], LINK)
    mends = [(a, a + b + linked, c, c + d + 1, linked) for a, b, c, d, linked in drawn]
    result = with_mends(links, mends).tolist()
    for at in (0, 2):
        taken = [place for link in result for place in range(*link[at : at + 2])]
        assert len(taken) == len(set(taken))
    assert all(link[0] < link[1] and link[2] < link[3] for link in result if link[4])
    assert not mends or result[-1] == mends[-1]


class Editing:
    """One editor's view of the first pair of texts."""

    def __init__(self, client, page=PAGE):
        self.client, self.address = client, found(client.get(page), "//tbody//a/@href")[0]
        self.revision = found(client.get(self.address), "//input[@name='revision']/@value")[0]

    def send(self, **fields):
        return self.client.post(self.address, {"revision": self.revision, **fields})


def test_mends_are_undone_checked_and_kept_when_a_text_grows(client, owner):
    english, french = linked(text("a", ENGLISH), text("a", FRENCH), owner=owner)
    slow = Editing(client)
    assert Editing(client, "/corpora/fr/parallel").send(left=[1, 2], right=[1]).status_code == 302
    mended = [PAIRS[0], (ENGLISH[1], f"{FRENCH[1]} Pourquoi"), PAIRS[3]]
    assert evidence(english, french) == mended
    assert slow.send(left=[0], action="unlink").status_code == 409
    assert "must follow each other" in Editing(client).send(left=[0, 2], right=[0]).text
    assert "on both sides" in Editing(client).send(left=[0]).text

    for _ in range(2):
        Editing(client).send(left=[0], right=[0], action="unlink")
    assert evidence(english, french) == mended[1:]
    Editing(client).send(undo=0)
    client.post(PAGE, {"other": "fr", "action": "again"})
    run_jobs()
    assert evidence(english, french) == mended

    add_files(french, {"texts.conllu": text("a", ["Titre", *FRENCH])})
    run_jobs(delayed=True)
    assert french.texts.get(removed=False).first_self and evidence(english, french)[-2:] == mended[1:]
    Editing(client).send(undo=found(client.get(Editing(client).address), "//button[@name='undo']/@value")[0])
    assert evidence(english, french)[-3:] == PAIRS[1:]


def test_a_weak_link_counts_once_it_is_confirmed(client, owner):
    english, french = linked(text("a", ENGLISH), text("a", FRENCH), owner=owner)
    TextPair.objects.update(links=np.array([(0, 1, 0, 1, 0.9), (1, 2, 1, 2, 0.3)], LINK).tobytes())
    assert evidence(english, french) == PAIRS[:1]
    Editing(client).send(confirm=1)
    assert evidence(english, french) == PAIRS[:2]


def test_tmx_holds_the_links_as_text(client, owner):
    linked(text("a<b>", ["R&D <i>", "Alone"], ["c/1", ""]), text("z", ["R&D ]]>"], ["c/1"]), owner=owner)
    exported = client.get("/corpora/fr/parallel", {"download": "tmx"}).getvalue()
    (unit,) = etree.parse(io.BytesIO(exported)).xpath("//tu")
    assert unit.xpath("tuv/@xml:lang") == ["fr", "en"]
    assert unit.xpath("tuv/seg/text()") == ["R&D ]]>", "R&D <i>"]


def test_one_who_may_read_one_corpus_sees_nothing_of_the_other(client, owner, stranger, django_user_model):
    english, french = linked(text("a", ENGLISH), text("a", FRENCH), owner=owner, public=False)
    address, user = Editing(client).address, django_user_model.objects.get(username="stranger")
    Membership.objects.create(corpus=english, user=user, role=Role.EDITOR)
    assert linked_corpora(user, english) == linked_corpora(AnonymousUser(), english) == []
    for page in ("/corpora/en/", PAGE, f"{PAGE}?download=tmx"):
        assert not re.search(r"corpora/fr|=fr\b|French|Norvège", stranger.get(page).text)
    assert stranger.get(address).status_code == stranger.get(f"{PAGE}?other=none").status_code == 404
    assert stranger.post(PAGE, {"other": "fr", "action": "unlink"}).status_code == 404

    Membership.objects.create(corpus=french, user=user, role=Role.READER)
    assert "/corpora/fr/" in stranger.get("/corpora/en/").text
    assert (
        stranger.get(address).status_code == stranger.get(f"{PAGE}?other=fr&download=tmx").status_code == 403
    )
