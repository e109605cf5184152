"""A corpus from before the spelling rules gains them, and the team's work follows."""

from importlib import import_module

import numpy as np
import pytest
from django.apps import apps
from django.contrib.auth.models import User

from collex_site.commands import open_corpus
from collocations.databases.tables import open_tables
from collocations.entries.decisions import decisions
from collocations.entries.entry import entry_of
from collocations.entries.headwords import headword_list
from collocations.entries.models import Candidate, Draft, Headword, Sense
from collocations.evaluation.gold import Gold, GoldRow
from collocations.evaluation.models import GoldList, Ranker
from collocations.queries.learned.features import Terms
from collocations.queries.learned.serving import Stored
from collocations.scoring.learned import Model
from collocations.scoring.network import Network
from corpora.base.arrays import strings_of
from corpora.intake.language import change_language
from corpora.library import publishing, versions
from corpora.models import Version
from corpora.parsers import ParserChoice
from corpora.store import cache
from corpora.store.packing import pack, unpack
from tests.support.corpus import conllu, make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def earlier_corpus(monkeypatch):
    def store_earlier(version, progress):
        Version.objects.filter(pk=version.pk).update(words="earlier")
        return versions.store_vocabulary(version)

    def make(language, *sentences):
        with monkeypatch.context() as patch:
            patch.setattr(publishing, "store_vocabulary", store_earlier)
            corpus = make_corpus(conllu(*sentences), language=language)
        Version.objects.update(words="earlier")
        corpus.refresh_from_db()
        return corpus

    return make


def judged(corpus, word, collocate, verdict, *, type="adj-n", role="base", tags=("NOUN", "ADJ"), **others):
    names = {"word": word, "shown": word, "collocate": collocate, "collocate_shown": collocate}
    candidate = Candidate.objects.create(
        corpus=corpus, pos=tags[0], collocate_pos=tags[1], type=type, role=role, rank=0, **names, **others
    )
    candidate.judgements.create(user=User.objects.get_or_create(username="editor")[0], verdict=verdict)


def verdicts(corpus):
    return {(key.word, key.type, key.collocate): each.verdict for key, each in decisions(corpus).items()}


def migrate():
    import_module("collocations.evaluation.migrations.0002_follow_word_rules").republish(apps, None)


def frequency(corpus, word):
    tables = open_tables(corpus, "default")
    return int(tables.frequency("lemma")[np.array(tables.vocabulary.find(word), int)].sum())


def test_decisions_follow_a_change_of_language():
    corpus = make_corpus(
        conllu(*(f"uusi/ADJ/2/amod {n}/NOUN/0/root" for n in ("talo", "yliopisto:yli#opisto")))
    )
    judged(corpus, "talo", "uusi", "reject")
    judged(corpus, "yli#opisto", "uusi", "accept")
    change_language(corpus, ParserChoice("stanza", "fi", ""))
    run_jobs()
    corpus.refresh_from_db()
    assert frequency(corpus, "yliopisto") == 1
    assert verdicts(corpus) == {("talo", "adj-n", "uusi"): "reject", ("yliopisto", "adj-n", "uusi"): "accept"}


def test_two_words_that_become_one_lose_nothing(earlier_corpus):
    pairs = [("beau", "œuvre"), ("beau", "oeuvre"), ("grand", "œuvre"), ("pur", "cœur")]
    corpus = earlier_corpus("fr", *(f"{a}/ADJ/2/amod {n}/NOUN/0/root" for a, n in pairs))
    for (adjective, noun), verdict in zip(pairs, ["accept", "reject", "accept", "accept"], strict=True):
        judged(corpus, noun, adjective, verdict)
        Headword.objects.get_or_create(corpus=corpus, word=noun, pos="NOUN", shown=noun)
    migrate()
    expected = {
        ("oeuvre", "adj-n", "beau"): "disputed",
        ("oeuvre", "adj-n", "grand"): "accept",
        ("coeur", "adj-n", "pur"): "accept",
    }
    # The earlier tables serve meanwhile, also on a host that has to index them again.
    cache.clear()
    assert (frequency(corpus, "œuvre"), frequency(corpus, "oeuvre"), frequency(corpus, "coeur")) == (2, 1, 1)
    tables = open_tables(corpus, "default")
    assert tables.index.tokens.lexicon.vocabulary.spellings == tables.vocabulary.spellings
    assert verdicts(corpus) == expected

    run_jobs()
    assert frequency(corpus, "œuvre") == frequency(corpus, "oeuvre") == 3
    assert verdicts(corpus) == expected
    assert [each.headword for each in headword_list(corpus)] == ["oeuvre", "cœur"]


def test_corrections_gold_lists_and_late_decisions_follow(earlier_corpus):
    lemmas = ["yliopisto:yli#opisto", "EU-maa:EU#maa", "jäsenmaa:jäsen#maa", "puhemies:puhe#mies"]
    corpus = earlier_corpus("fi", *(f"uusi/ADJ/2/amod {lemma}/NOUN/0/root" for lemma in lemmas))
    for wrong, right in [("jäsen#maa", "EU#maa"), ("puhe#mies", "puhemies")]:
        corpus.corrections.create(
            word=wrong, pos="NOUN", to_word=right.lower(), to_pos="NOUN", spelling=right
        )
    judged(corpus, "jäsen#maa", "uusi", "accept")
    rows = Gold([GoldRow("yli#opisto", "uusi")]).packed()
    GoldList.objects.create(corpus=corpus, name="gold", rows=rows, pairs=1)
    none = np.zeros(0, np.int64)
    model = Model(Network(none, none, none, none, none, 0.0), none, none)
    stored = Stored(Terms([], strings_of(["eu#maa", "uusi"]), none), model)
    Ranker.objects.create(database=corpus.databases.get(), unit="lemma", model=pack(stored))
    migrate()
    judged(corpus, "yli#opisto", "uusi", "accept")

    corpus = open_corpus(corpus.name)  # as a command does, with no worker
    assert list(corpus.corrections.values_list("word", "spelling")) == [("jäsenmaa", "EU-maa")]
    assert (frequency(corpus, "eu-maa"), frequency(corpus, "puhemies")) == (2, 1)
    assert verdicts(corpus) == {(word, "adj-n", "uusi"): "accept" for word in ("eu-maa", "yliopisto")}
    assert Gold.unpacked(GoldList.objects.get().rows).rows == [GoldRow("yliopisto", "uusi")]
    assert not corpus.respellings.exists()
    assert unpack(Stored, Ranker.objects.get().model).terms.spellings.to_pylist() == ["eu-maa", "uusi"]


def test_a_collocation_moves_to_the_joined_word_with_its_sense(earlier_corpus):
    corpus = earlier_corpus(
        "de",
        "es/PRON/2/expl gibt:geben/VERB/0/root Streit/NOUN/2/obj",
        "er/PRON/2/nsubj gibt:geben/VERB/0/root Rat/NOUN/2/obj",
    )
    named = {"corpus": corpus, "word": "geben", "pos": "VERB", "shown": "geben"}
    Headword.objects.create(**named, status="done")
    sense = Sense.objects.create(**named, label="vorkommen", position=0)
    for noun in ("streit", "rat"):
        judged(
            corpus, "geben", noun, "accept", type="v-n", role="collocate", tags=("VERB", "NOUN"), sense=sense
        )
    judged(corpus, "streit", "geben", "accept", type="v-n", tags=("NOUN", "VERB"))
    item = {
        "key": ["geben", "VERB", "v-n", "collocate", "", "streit", "NOUN", []],
        "wording": "es gibt Streit",
    }
    Draft.objects.create(**named, collocations=[item | {"collocate": "Streit", "cofreq": 1, "examples": []}])
    migrate()
    run_jobs()
    assert {draft.word: len(draft.collocations) for draft in Draft.objects.all()} == {
        "geben": 0,
        "es gibt": 1,
    }
    assert {key[::2] for key in verdicts(corpus)} == {
        ("geben", "rat"),
        ("es gibt", "streit"),
        ("streit", "es gibt"),
    }
    assert [(each.word, each.status) for each in headword_list(corpus)] == [
        ("geben", "done"),
        ("es gibt", "done"),
    ]
    assert [each.label for each in entry_of(corpus, ("es gibt", "VERB")).senses] == ["vorkommen"]
