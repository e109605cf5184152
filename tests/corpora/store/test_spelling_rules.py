import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.base.spelling import fold
from corpora.store.lemmas import dictionary_form
from corpora.store.sentences import written
from corpora.store.word_rules import word_rules
from tests.support.corpus import conllu
from tests.support.indexes import index_from_conllu


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "O’Brien", "o'brien"),
        ("en", "ﬁne‑tune", "fine-tune"),
        ("fr", "Œuvre", "oeuvre"),
        ("ro", "Ştiinţă", "știință"),
        ("fa", "كتابي", "کتابی"),
        ("ar", "ﻛِﺘَـاب", "كتاب"),
        ("he", "שָׁלוֹם", "שלום"),
        ("ru", "Ёлка", "е\u0301лка"),
        ("ja", "ｶﾞｽ", "ガス"),
    ],
)
def test_rival_letters_are_one(language, one, other):
    assert fold(one, language) == fold(other, language) == fold(fold(one, language), language)


def test_letters_that_make_a_difference_stay():
    assert fold("Maße", "de") != fold("Masse", "de")
    assert fold("være", "da") != fold("vaere", "da")
    assert fold("سأل", "ar") != fold("سال", "ar")
    assert fold("ـ", "ar") == "ـ"


@pytest.mark.parametrize(
    ("language", "form", "lemma", "xpos", "cited"),
    [
        ("fi", "EU-maiden", "EU#maa", "N", "EU-maa"),
        ("fi", "C#:lla", "C#", "N", "C#"),
        ("fi", "#tagi", "#tagi", "N", "#tagi"),
        ("nl", "basisscholen", "basis_school", "N", "basisschool"),
        ("tr", "anda", "an(II)", "Noun", "an"),
        ("de", "DM", "Deutsche_Mark", "NN", "Deutsche Mark"),
        ("de", "a_b", "a_b", "NN", "a_b"),
        ("ja", "し", "為る", "動詞", "する"),
        ("ja", "仕事", "仕事", "名詞", "仕事"),
        ("sv", "huset", "|hus|", "NN", "hus"),
        ("en", "|", "|", "SYM", "|"),
        ("en", "a|b", "a|b", "NN", "a|b"),
        ("ko", "문제들을", "문제+들+을", "ncn+xsn+jco", "문제"),
        ("ko", "설치되어서", "설치+되+어서", "ncpa+xsv+ecs", "설치되다"),
        ("ko", "공부했다", "공부+하+았+다", "NNG+XSV+EP+EF", "공부하다"),
        ("ko", "밀림지대이다", "밀림+지대+이+다", "ncn+ncn+jp+ef", "밀림지대"),
        ("ko", "학교에", "학교+에", "_", "학교"),
        ("ko", "C++은", "C+++은", "f+jxt", "C++"),
        ("ko", "C++", "C++", "f", "C++"),
        ("ko", "1+1", "1+1", "nnc", "1+1"),
        ("ko", "+", "+", "sy", "+"),
    ],
)
def test_dictionary_forms(language, form, lemma, xpos, cited):
    assert dictionary_form(word_rules(language), lemma, form, xpos) == cited


def lemmas(text, language):
    tokens = index_from_conllu(text.encode(), language, "joined").tokens
    return tokens.lexicon.vocabulary.shown(tokens.lexicon.lemma[tokens.entry], "lemma")


def test_without_annotation_a_verb_is_reflexive_if_it_hardly_has_another_object():
    own = [f"{verb}/VERB/0/root sich/PRON/1/obj" for verb in ("schämen", "waschen") * 2]
    found = lemmas(conllu(*own, "waschen/VERB/0/root Auto/NOUN/1/obj"), "de")
    assert found[::2] == ["sich schämen", "waschen", "sich schämen", "waschen", "waschen"]


def test_es_with_a_recipient_gives():
    there_is = "es/PRON/2/nsubj gibt:geben/VERB/0/root Kraft/NOUN/2/obj"
    found = lemmas(conllu(there_is, f"{there_is} mir/PRON/2/obl:arg"), "de")
    assert (found[1], found[4]) == ("es gibt", "geben")


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.data())
def test_joining_hyphenated_words_keeps_the_text_and_the_tree(data):
    forms = data.draw(st.lists(st.sampled_from(["a", "Be", "7", "-", "-"]), min_size=1, max_size=18))
    order = data.draw(st.permutations(range(1, len(forms) + 1)))
    heads = {word: order[data.draw(st.integers(0, at - 1))] if at else 0 for at, word in enumerate(order)}
    tags = st.sampled_from(["NOUN", "VERB", "ADJ"])
    misc = st.sampled_from(["SpaceAfter=No", "SpaceAfter=No", "_"])
    text = "".join(
        f"{at}\t{form}\t{form}\t{data.draw(tags)}\t_\t_\t{heads[at]}\tcompound\t_\t{data.draw(misc)}\n"
        for at, form in enumerate(forms, 1)
    )
    plain, joined = (index_from_conllu(f"{text}\n".encode(), "en", words) for words in ("plain", "joined"))
    (before,), (after,) = (written(index, np.array([0])) for index in (plain, joined))
    assert before.text == after.text
    tokens, at = joined.tokens, np.arange(len(forms))
    spelled = tokens.lexicon.vocabulary.keys(tokens.lexicon.form[tokens.entry])
    assert spelled == [
        after.text[start:end].lower() for start, end in zip(after.starts, after.ends, strict=True)
    ]
    for _ in forms:
        at = at + tokens.head[at]
    assert len(set(at.tolist())) == 1
