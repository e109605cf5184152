import importlib

import pytest
from django.apps import apps

from collocations.databases.definitions import follow_corpus, preset_for, save_database
from collocations.entries.models import Candidate
from collocations.grammar import parse_grammar
from corpora.models import Role
from tests.collocations.entries.conftest import Member
from tests.support.corpus import conllu, make_corpus, run_jobs

EARLIER = parse_grammar("""
[types.v-prep-n]
base_label = "verb + {} ~"
rules = ["NOUN[has case> {ADP}] <obl VERB"]

[types.n-poss]
collocate_label = "possessors of ~"
rules = ["NOUN[Case=Gen] <nmod NOUN"]
""")
TEXT = conllu(
    *["čekat/VERB/0/root na/ADP/3/case vlak/NOUN/1/obl/Case=Acc"] * 2,
    "čekat/VERB/0/root na/ADP/3/case vlak/NOUN/1/obl/Case=Loc",
    "vlak/NOUN/0/root armáda/NOUN/1/nmod/Case=Gen",
)
WAIT = {"word": "vlak", "pos": "NOUN", "type": "v-prep-n", "role": "base", "collocate": "čekat"}
WAIT["collocate_pos"] = "VERB"


@pytest.fixture
def corpus(transactional_db):
    return make_corpus(TEXT, language="cs")


def test_an_unchanged_preset_is_renewed_and_its_decisions_follow(corpus):
    save_database(corpus, "default", EARLIER, preset_name="default", replacing=corpus.databases.get())
    save_database(corpus, "own", EARLIER)
    run_jobs()
    ann = Member("ann", corpus, Role.LEXICOGRAPHER)
    ann.judge(WAIT | {"preposition": "na"}, "accept")
    army = {"type": "n-poss", "role": "collocate", "collocate": "armáda", "collocate_pos": "NOUN"}
    ann.judge(WAIT | army, "accept")

    importlib.import_module("collocations.migrations.0006_new_presets").renew(apps, None)
    follow_corpus(corpus)
    run_jobs()

    grammars = dict(corpus.databases.values_list("name", "grammar"))
    assert grammars == {"default": preset_for(corpus, "default").to_toml(), "own": EARLIER.to_toml()}
    assert set(Candidate.objects.values_list("preposition", "heading")) == {
        ("na + accusative", "verb + ~ (na + accusative)"),
        ("", "genitives with ~"),
    }
    assert len(ann.collocations("vlak")) == 2
    # The bare preposition still names its columns.
    sketch = ann.call("get", "sketch", word="vlak", type="v-prep-n", preposition="na", min_freq=1)
    assert [each["preposition"] for each in sketch["columns"]] == ["na + accusative", "na + locative"]
