"""Shortened examples, pasted lists and chains of corrections."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from collocations.entries.headwords import read_pasted
from collocations.entries.quotes import shortened
from corpora.base.errors import UserError
from corpora.library.corrections import Corrected

ORIGINAL = "Still, a decision was made, and it made the decision hard to undo."
MARKS = [(35, 39), (44, 52)]


@pytest.mark.parametrize(
    ("original", "marks", "wanted", "moved"),
    [
        (ORIGINAL, MARKS, "It made the decision hard.", [(3, 7), (12, 20)]),
        (ORIGINAL, MARKS, "A decision was made […] made the decision", [(24, 28), (33, 41)]),
        ("I don't know why.", [(4, 7), (8, 12)], "Don't know", [(2, 5), (6, 10)]),
        ("他们昨天做出了决定。", [(4, 6), (7, 9)], "他们做出决定。", [(2, 4), (4, 6)]),
    ],
)
def test_marks_move_with_their_words(original, marks, wanted, moved):
    assert shortened(original, marks, wanted) == (wanted, moved)


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        ("Still, a decision was made.", "Keep the words"),
        ("She made the decision.", "only be shortened"),
        ("made the decision Still", "only be shortened"),
        ("…", "Nothing is left"),
    ],
)
def test_an_example_cannot_be_falsified(wanted, cause):
    with pytest.raises(UserError, match=cause):
        shortened(ORIGINAL, MARKS, wanted)


@given(
    st.lists(st.tuples(st.sampled_from(["a", "the", "ß", "дом", ","]), st.sampled_from("mkd")), max_size=25)
)
def test_any_choice_of_words_keeps_the_marked_ones(fates):
    """Each word is marked, kept or dropped."""
    fates = [*fates, ("end", "m")]
    original, marks = "", []
    for word, fate in fates:
        marks += [(len(original), len(original) + len(word))] * (fate == "m")
        original += f"{word} "
    text, moved = shortened(original, marks, " ".join(word for word, fate in fates if fate != "d"))
    assert [text[start:end] for start, end in moved] == [word for word, fate in fates if fate == "m"]
    assert moved == sorted(set(moved))


@pytest.mark.parametrize(
    ("pasted", "words"),
    [
        ("\ufeffrain \r\n\r\n give\u00a0up\r\n", [("rain", ""), ("give up", "")]),
        ("rain, snow; hail", [("rain", ""), ("snow", ""), ("hail", "")]),
        (
            "rain verb\nrain (n.)\nrain-v\nrain_NOUN\nrain, noun",
            [("rain", tag) for tag in ("VERB", "NOUN", "VERB", "NOUN", "NOUN")],
        ),
        (
            "first name\ntake part\neach other\nword",
            [("first name", ""), ("take part", ""), ("each other", ""), ("word", "")],
        ),
        ("headword\tpos\nrain\tVERB\tann\nsnow\t\t12", [("rain", "VERB"), ("snow", "")]),
        ('rank,word,pos,frequency\n1,"rain",NOUN,12', [("rain", "NOUN")]),
        ("1. rain\n2) snow\n• hail\n-ness", [("rain", ""), ("snow", ""), ("hail", ""), ("-ness", "")]),
        ("title, name, verb", [("title", ""), ("name", ""), ("verb", "")]),
    ],
)
def test_lists_as_people_paste_them(pasted, words):
    assert read_pasted(pasted) == words


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.sampled_from("abcde")), max_size=8))
def test_corrections_chain_and_never_go_round(steps):
    correct = Corrected(((wrong, "NOUN"), (right, "NOUN")) for wrong, right in steps)
    words = [(letter, "NOUN") for letter in "abcde"]
    for word in words:
        assert correct(correct(word)) == correct(word)
        assert sorted(correct.aliases(word)) == [each for each in words if correct(each) == correct(word)]
    if steps:
        assert correct((steps[0][0], "NOUN")) == correct((steps[0][1], "NOUN"))
