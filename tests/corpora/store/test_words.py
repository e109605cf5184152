import numpy as np
import pytest

from corpora.base.tags import UPOS
from corpora.store.sentences import written
from tests.support.corpus import conllu
from tests.support.indexes import index_from_conllu


def words(text, language="en", unit="lemma"):
    tokens = index_from_conllu(text.encode(), language).tokens
    vocabulary, ids = tokens.lexicon.vocabulary, tokens.lexicon.words(unit)[tokens.entry]
    assert vocabulary.tags(ids) == [UPOS[tag] for tag in tokens.upos]
    return [
        f"{word}/{tag}" for word, tag in zip(vocabulary.shown(ids, unit), vocabulary.tags(ids), strict=True)
    ]


def test_an_english_verb_before_its_noun_is_an_adjective():
    text = conllu("proposed:propose/VERB/2/amod takeover/NOUN/0/root", "proposed:propose/VERB/0/root")
    assert words(text) == ["proposed/ADJ", "takeover/NOUN", "propose/VERB"]
    assert words(text, unit="form") == ["proposed/ADJ", "takeover/NOUN", "proposed/VERB"]
    assert words(text, "fr")[0] == "propose/VERB"


@pytest.mark.parametrize(
    ("language", "sentence", "lemma"),
    [
        ("en", "gave:give/VERB/0/root up/ADP/1/compound:prt on/ADP/1/compound:prt", "give up/VERB"),
        ("en", "gave:give/VERB/0/ROOT up/ADP/1/prt", "give up/VERB"),
        ("en", "made:make/VERB/3/amod up/ADP/1/compound:prt story/NOUN/0/root", "made/ADJ"),
        ("de", "fängt:fangen/VERB/0/root an/ADP/1/compound:prt", "anfangen/VERB"),
        ("nl", "gaf:geven/VERB/0/root op/ADP/1/compound:prt", "opgeven/VERB"),
        ("nl", "gaf:op_geven/VERB/0/root op/ADP/1/compound:prt", "opgeven/VERB"),
    ],
)
def test_a_verb_is_joined_with_its_first_particle(language, sentence, lemma):
    assert words(conllu(sentence), language)[0] == lemma
    assert words(conllu(sentence), language, "form")[0].startswith(sentence.partition(":")[0] + "/")


def test_a_word_is_shown_in_its_commonest_spelling_and_found_in_any():
    text = conllu(
        "Haus/NOUN/0/root",
        "Haus/NOUN/0/root",
        "HAUS/NOUN/0/root",
        "Cafe\u0301/NOUN/0/root",
        "café/NOUN/0/root",
    )
    assert words(text, "de") == ["Haus/NOUN"] * 3 + ["café/NOUN"] * 2
    vocabulary = index_from_conllu(text.encode(), "de").tokens.lexicon.vocabulary
    assert vocabulary.frequency[0][vocabulary.find("hAUs")].tolist() == [3]
    assert vocabulary.frequency[0][vocabulary.find("CAFE\u0301")].tolist() == [2]


def test_a_missing_lemma_falls_back_to_the_form():
    assert words(conllu("dogs:_/NOUN/0/root")) == ["dogs/NOUN"]


def test_an_overlong_token_is_a_bounded_word_and_stays_whole_in_its_sentence():
    text = conllu("é" * 13_000 + "/NOUN/0/root")
    assert words(text) == words(text, unit="form") == ["é" * 99 + "…/NOUN"]
    assert written(index_from_conllu(text.encode(), "en"), [0])[0].text == "é" * 13_000


def test_turkish_keeps_its_two_letters_i_apart():
    text = conllu(*(f"{form}/NOUN/0/root" for form in ["Irak", "ırak", "ırak", "İrak", "irak", "irak"]))
    assert words(text, "tr") == ["ırak/NOUN"] * 3 + ["irak/NOUN"] * 3


def test_multiword_tokens_are_shown_as_written():
    rows = [
        "1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_",
        "1\tdo\tdo\tAUX\t_\t_\t0\troot\t_\t_",
        "2\tn't\tnot\tPART\t_\t_\t1\tadvmod\t_\t_",
        "3-4\tdu\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No",
        "3\tde\tde\tADP\t_\t_\t1\tcase\t_\t_",
        "4\tle\tle\tDET\t_\t_\t1\tdet\t_\t_",
        "4.1\tgone\tgo\tVERB\t_\t_\t_\t_\t1:conj\t_",
        "5\t😀\t😀\tSYM\t_\t_\t1\tpunct\t_\t_",
    ]
    index = index_from_conllu((conllu("First/ADV/0/root") + "\n".join(rows)).encode(), "en")
    sentence, first = written(index, np.array([1, 0]))
    assert (first.text, sentence.text) == ("First", "Don't du😀")
    assert sentence.marks([2, 3, 4, 5]) == [(2, 5), (6, 8), (8, 9)]


@pytest.mark.parametrize("count", [3, 240, 241, 600])
def test_labels_are_kept_however_many_there_are(count):
    labels = [f"dep:{number}" for number in range(count)]
    text = conllu(*(f"word/NOUN/0/{label}" for label in labels))
    tokens = index_from_conllu(text.encode(), "en").tokens
    assert [tokens.lexicon.deprels[label] for label in tokens.deprel] == labels
    assert tokens.deprel.itemsize == (1 if count <= 240 else 2)
