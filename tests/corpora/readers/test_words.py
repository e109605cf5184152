import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.base.spelling import clean, fold
from corpora.base.tags import UPOS, universal_tags


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("cafe\u0301", "café"),
        ("e\u200b\u0301", "é"),
        ("ra\0in\ud800\u202e\ufe0f", "rain"),
        ("\x1b[32mrain\x1b[0m", "rain"),
        ("Auf\u200clage", "Auflage"),
        ("\xa0\u200b\t", ""),
        (" New\xa0\n York ", "New York"),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("کتاب\u200c", "کتاب"),
        ("അവന്\u200d", "അവന്\u200d"),
        ('Berg|Berge /\\"', 'Berg|Berge /\\"'),
    ],
)
def test_clean(text, cleaned):
    assert clean(text) == cleaned


@settings(max_examples=500, derandomize=True)
@given(st.text(st.characters() | st.sampled_from(" \u200c\u200d\u094dکe\u0301\u0653")))
def test_clean_text_stays_as_it_is(text):
    cleaned = clean(text)
    assert clean(cleaned) == cleaned == unicodedata.normalize("NFC", cleaned)
    assert not {"Cc", "Cs", "Zl", "Zp"} & set(map(unicodedata.category, cleaned))


def test_pile_of_accents_is_thinned():
    assert clean("x" + "\u0301\u0316" * 1000 + "§" * 40) == "x" + "\u0316" * 15 + "\u0301" * 15 + "§" * 40


def test_fold():
    assert [fold(word, "de") for word in ("Maße", "ISAR", "E\u0301")] == ["maße", "isar", "é"]
    assert [fold(word, "tr") for word in ("IRMAK", "İzmir", "I\u0307zmir")] == ["ırmak", "izmir", "izmir"]


@pytest.mark.parametrize(
    ("tags", "universal"),
    [
        ("NOUN CONJ X", "NOUN CCONJ X"),
        ("PRP VBD NNP PRP$ . NN;VB", "PRON VERB PROPN DET PUNCT NOUN"),
        ("PP VVD NP SENT IN/that", "PRON VERB PROPN PUNCT SCONJ"),
        ("PRP NN1 AJ0 NN1-VVB", "ADP NOUN ADJ NOUN"),
        ("NN NE VVFIN VAFIN $.", "NOUN PROPN VERB AUX PUNCT"),
        ("Ncms Vmip Afp CC", "X X X X"),
    ],
)
def test_tag_set_is_recognised(tags, universal):
    assert list(universal_tags(tags.split()).values()) == universal.split()


def test_universal_tags_are_sorted_and_map_to_themselves():
    assert list(universal_tags(UPOS).values()) == sorted(UPOS) == list(UPOS) and len(UPOS) == 17
