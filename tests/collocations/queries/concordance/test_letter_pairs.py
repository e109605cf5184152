"""The shortcut for regular expressions loses no word."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from collocations.queries.cql.expressions import Budget, matching
from collocations.queries.cql.letter_pairs import candidates, letter_pairs
from collocations.queries.cql.syntax import BadQuery
from collocations.queries.cql.syntax import Test as Comparison
from corpora.base.arrays import strings_of

LETTERS = "abAsſσςΣ.|]{ "
WORDS = strings_of(["", *LETTERS, *(a + b + c for a in LETTERS for b in LETTERS for c in ("", *LETTERS))])
PAIRS = letter_pairs(WORDS)
PIECES = [
    *LETTERS,
    *"ab()|.*+?^$}",
    *(
        "(a|b)",
        "(?:",
        "(?i)",
        "(?i:",
        "(?P<n>",
        "{0}",
        "{1,2}",
        "{,2}",
        "[a]",
        "[^a]",
        "[]|)]",
        "[[:lower:]]",
    ),
    *(r"\.", r"\|", r"\w", r"\b", r"\pL", r"\p{Ll}", r"\x61", r"\x{61}", r"\141", r"\Q", r"\E"),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), st.booleans())
@example("ab(?i)*", False)
@example("sσ", True)
def test_the_same_words_fit_with_and_without_it(pattern, any_case):
    test = Comparison("word", pattern, literal=False, ignore_case=any_case)
    try:
        expected = matching(test, WORDS, Budget())
    except BadQuery:
        return
    assert (matching(test, WORDS, Budget(), PAIRS) == expected).all()


def test_few_words_are_left_to_try():
    pairs = letter_pairs(strings_of(["unable", "Unthinkable", "table", "under", "remake", "retake", "rake"]))
    assert candidates("un.*able", pairs).tolist() == [0, 1]
    assert candidates("re(make|take)s?|table", pairs).tolist() == [2, 4, 5]
