import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.collocations.learners.publishing.words import GUESSED, INDEX, SURE, WORDS


def named(positions):
    return [WORDS[at].word for at in positions]


@pytest.mark.parametrize("typed", SURE)
def test_case_accents_and_inflection_do_not_matter(typed):
    assert named(INDEX.spelled(typed)) == SURE[typed]


@pytest.mark.parametrize("typed", GUESSED)
def test_a_guess_is_the_nearest_word(typed):
    assert (INDEX.spelled(typed), named(INDEX.guessed(typed))) == ([], GUESSED[typed])


@given(st.sampled_from(WORDS), st.integers(0, 20), st.sampled_from(["", "x", "{1}{0}", "{0}x{1}"]))
def test_one_slip_never_loses_a_word(listed, at, slip):
    word = listed.keys[0]
    at %= len(word) - 1
    typed = word[:at] + (slip.format(*word[at:]) if "{" in slip else slip + word[at + 1]) + word[at + 2 :]
    assert listed.word in named(INDEX.spelled(typed) + INDEX.guessed(typed))
