import pytest

from collocations.entries.headwords import read_pasted


@pytest.mark.parametrize(
    "text",
    [
        "rain\tNOUN\nfall\tVERB",
        "Words for the letter R\n\nheadword\tpos\nrain\tNOUN\nfall\tVERB",
        "sep=;\nlemma;pos\nrain;noun\nfall;verb",
        "pos\tword\nNOUN\train\nVERB\tfall",
    ],
)
def test_rows_from_a_spreadsheet_give_the_same_headwords(text):
    assert read_pasted(text) == [("rain", "NOUN"), ("fall", "VERB")]


def test_a_later_word_is_never_taken_for_a_header():
    assert read_pasted("entry\nheadword") == [("entry", ""), ("headword", "")]
