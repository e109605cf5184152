import json
from itertools import groupby

import pytest
from click.testing import CliRunner

from collex_site.commands.draft import draft as draft_command
from collocations.entries.drafts import Drafter, draft_one
from collocations.entries.entry import entry_of
from collocations.entries.models import Draft
from collocations.entries.style import Style
from collocations.entries.typesetting import typeset
from corpora.models import Corpus
from tests.collocations.queries.concordance.conftest import build  # noqa: F401
from tests.support.corpus import conllu

FINITE = "VerbForm=Fin"


def clause(verb, adjective, noun, opening="The:the/DET/2/det"):
    return (
        f"{opening} court/NOUN/3/nsubj {verb}/VERB/0/root/{FINITE} a/DET/6/det/PronType=Art|Definite=Ind "
        f"{adjective}/ADJ/6/amod {noun}/NOUN/3/obj ./PUNCT/3/punct"
    )


PASSIVE = (
    f"The:the/DET/2/det fine/NOUN/4/nsubj:pass was:be/AUX/4/aux:pass/{FINITE} imposed:impose/VERB/0/root "
    "on/ADP/7/case the/DET/7/det court/NOUN/4/obl in/ADP/10/case the/DET/10/det end/NOUN/4/obl "
    "./PUNCT/4/punct"
)
TEXTS = conllu(
    PASSIVE,
    clause("imposed:impose", "heavy", "fine", "Because:because/SCONJ/3/mark"),
    clause("imposed:impose", "heavy", "fine"),
    clause("imposed:impose", "heavy", "fine"),
    clause("imposed:impose", "third", "fine"),
    clause("imposed:impose", "Swiss", "fine"),
    clause("imposed:impose", "5-star", "fine"),
    clause("paid:pay", "heavy", "fine"),
    *(clause(verb, "plain", noun) for verb in ("saw:see", "took:take") for noun in ("look", "walk", "turn")),
)
PLAIN = [(verb, adjective) for verb in ("set", "cut") for adjective in ("small", "hefty", "modest")]


@pytest.fixture(scope="module")
def fines(build):  # noqa: F811
    return build(TEXTS, "fines")


@pytest.fixture(scope="module")
def ewt(build, shared):  # noqa: F811
    return Drafter(build(shared / "data" / "ewt.conllu.xz", "ewt-drafted"))


def proposals(drafter, word, pos=""):
    return {each.word: each for each in drafter.draft(drafter.look_up(word, pos)).proposals}


def test_names_numbers_and_ordinals_are_left_out(fines):
    assert list(proposals(Drafter(fines), "fine")) == ["heavy", "impose", "pay"]


def test_a_lemma_that_was_made_up_is_not_printed(build):  # noqa: F811
    verbs = ("levied:levye", "levied:levye", "imposed:impose", "imposed:impose")
    others = [clause(verb, "plain", noun) for verb in ("levy", "saw:see") for noun in ("tax", "toll", "rate")]
    corpus = build(conllu(*(clause(verb, "heavy", "fine") for verb in verbs), *others), "made-up")
    assert list(proposals(Drafter(corpus), "fine")) == ["heavy", "impose"]


def test_an_example_is_whole_shows_the_construction_and_serves_once(fines):
    found = proposals(Drafter(fines), "fine")
    assert found["impose"].citation == "impose a fine"
    examples = {word: each.example.text for word, each in found.items()}
    assert examples["pay"] == "The court paid a heavy fine."
    assert examples["heavy"] == "The court imposed a heavy fine."
    assert examples["impose"].startswith("The court imposed a ") and len({*examples.values()}) == 3


def test_a_comparative_is_no_example_of_the_plain_form_and_a_poor_sentence_is_none_at_all(build):  # noqa: F811
    texts = conllu(
        *(clause(verb, adjective, "fine") for verb, adjective in PLAIN),
        clause("cut", "heavy", "fine", "This:this/DET/2/det/PronType=Dem"),
        clause("set", "larger:large", "fine").replace("6/amod", "6/amod/Degree=Cmp"),
        *[clause("set", "large", "fine").replace("./PUNCT", "?/PUNCT")] * 3,
        *(clause("saw:see", "plain", f"noun{number}") for number in range(30)),
    )
    found = proposals(Drafter(build(texts, "poor-examples")), "fine")
    assert found["large"].example.text == "The court set a large fine?"
    assert found["small"].example and not found["heavy"].example


def test_a_column_can_be_limited(fines):
    assert list(proposals(Drafter(fines, per_column=1), "fine")) == ["heavy", "impose"]


def test_the_command_prints_an_entry_for_each_word_and_stores_nothing(fines):
    def run(*arguments):
        return CliRunner().invoke(draft_command, ["fines", *arguments], catch_exceptions=False)

    fine, the = json.loads(run("Fine", "the", "--json").stdout)
    (sense,) = fine["senses"]
    assert (fine["word"], fine["pos"], sense["label"]) == ("fine", "NOUN", "")
    assert (
        sense["collocations"][-1].items()
        >= {
            "type": "v-n",
            "role": "base",
            "word": "pay",
            "citation": "pay a fine",
            "example": "The court paid a heavy fine.",
        }.items()
    )
    assert the["senses"] == [{"label": "", "collocations": []}]
    assert "  verbs with fine as object\n    impose a fine\n" in run("fine", "--pos", "noun").stdout
    assert not Draft.objects.exists()


@pytest.mark.parametrize(
    ("words", "options", "told"), [(5, [], 0), (6, [], 1), (6, ["--senses"], 0), (6, ["--no-senses"], 0)]
)
def test_a_long_list_waits_for_senses_only_if_told_to(ewt, words, options, told):
    result = CliRunner().invoke(draft_command, ["ewt-drafted", "service", *["the"] * (words - 1), *options])
    assert "customer service" in result.stdout
    assert result.stderr.count("Not divided into senses: 1 of 6 words.") == told


def test_real_drafts_have_collocations_and_no_free_combinations(ewt):
    assert proposals(ewt, "recommend").keys() >= {"highly"}
    assert proposals(ewt, "time").keys() >= {"long", "take", "spend"}
    assert not proposals(ewt, "time").keys() & {"first", "next", "be", "people"}
    assert not proposals(ewt, "go").keys() & {"always", "ever", "people", "want"}
    assert "excellent" in proposals(ewt, "customer service")


def test_a_long_column_is_in_groups_of_meaning_that_print_with_bars(ewt):
    found = [each for each in proposals(ewt, "service").values() if each.column.type.key == "adj-n"]
    groups = [number for number, _ in groupby(each.group for each in found)]
    assert len(groups) == len(set(groups)) > 2

    corpus, word = Corpus.objects.get(name="ewt-drafted"), ("service", "NOUN")
    draft_one(corpus, word, "service")
    labels = [group.label for sense in entry_of(corpus, word).senses for group in sense.groups]
    assert not [label for label in labels if f"{label} (1)" in labels]
    paragraphs = typeset(entry_of(corpus, word), Style(), "en")
    assert sum(each.text.count(" | ") for each in paragraphs) >= 2
