"""CQL against a naive matcher, and what it refuses."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from collocations.evidence import conditions, hits, queries
from collocations.evidence.cql import BadQuery, parse_query
from collocations.evidence.lines import lines_of
from collocations.evidence.options import HitOptions
from collocations.evidence.queries import QueryHits
from collocations.evidence.search import search
from collocations.tables import open_tables
from tests.support.corpus import conllu

WORDS = [
    {"word": form, "lc": form.lower(), "lemma": lemma, "upos": upos, "deprel": deprel, "feats": feats}
    for form, lemma, upos, deprel, feats in [
        ("a", "a", "DET", "det", "_"),
        ("A", "a", "NOUN", "obj", "Number=Sing"),
        ("ab", "a", "NOUN", "obl", "Case=Nom|Number=Plur"),
        ("b", "b", "VERB", "conj", "_"),
        ("Bé", "b", "ADJ", "amod", "Case=Nom"),
        ("c", "c", "NUM", "obj", "_"),
    ]
]
_random = np.random.default_rng(0)
SENTENCES = [
    [WORDS[word] for word in _random.choice(6, _random.integers(1, 10), p=[0.4, 0.2, 0.15, 0.15, 0.05, 0.05])]
    for _ in range(40)
]
VALUES = {
    "word": ["a", "A", "a.*", "Bé", "bé", r"\w\w", "z", "[bc]"],
    "lc": ["a", "a|b", "bé", ".+", "c"],
    "lemma": ["a", "b|c", "c"],
    "upos": ["NOUN", "N.*", "ADJ|VERB"],
    "deprel": ["obj", "ob."],
    "feats": ["Case=Nom", "Number=.*"],
}


@pytest.fixture(scope="module")
def tables(build):
    def written(number, word):
        deprel = word["deprel"]
        return f"{word['word']}:{word['lemma']}/{word['upos']}/{int(number > 0)}/{deprel}/{word['feats']}"

    text = conllu(*(" ".join(map(written, range(len(words)), words)) for words in SENTENCES))
    return open_tables(build(text, "queried"), "default")


@st.composite
def comparisons(draw):
    """As CQL, and as the set of the words that pass."""
    name = draw(st.sampled_from(list(VALUES)))
    value, negated, any_case = draw(st.sampled_from(VALUES[name])), draw(st.booleans()), draw(st.booleans())
    pattern = re.compile(value, re.IGNORECASE if any_case else 0)
    passing = {
        n for n, word in enumerate(WORDS) if any(map(pattern.fullmatch, word[name].split("|"))) != negated
    }
    return f'{name}{"!" * negated}="{value}"{"%c" * any_case}', passing


def combined(parts):
    both = st.tuples(parts, parts)
    return (
        both.map(lambda two: (f"({two[0][0]} & {two[1][0]})", two[0][1] & two[1][1]))
        | both.map(lambda two: (f"({two[0][0]} | {two[1][0]})", two[0][1] | two[1][1]))
        | parts.map(lambda one: (f"!({one[0]})", set(range(len(WORDS))) - one[1]))
    )


def repeated(cql, pattern, choices):
    return st.sampled_from(choices).map(lambda repeat: (cql + repeat, f"(?:{pattern}){repeat}"))


def joined(parts, sign):
    return f" {sign} ".join(cql for cql, _ in parts), sign.join(pattern for _, pattern in parts)


# From here on a query is CQL, and a regular expression over sentences with one digit per word.
TOKENS = (
    st.recursive(comparisons(), combined, max_leaves=3) | st.just(("", set(range(len(WORDS)))))
).flatmap(
    lambda test: repeated(
        f"[{test[0]}]",
        f"[x{''.join(map(str, test[1]))}]",
        ["", "", "", "?", "{2}", "{0,3}", "{1,2}", "*", "+"],
    )
)
RUNS = st.lists(TOKENS, min_size=1, max_size=2).map(lambda parts: joined(parts, ""))
GROUPS = (
    st.lists(RUNS, min_size=1, max_size=2)
    .map(lambda parts: joined(parts, "|"))
    .flatmap(lambda group: repeated(f"({group[0]})", group[1], ["", "?"]))
)
QUERIES = st.lists(TOKENS | GROUPS, min_size=1, max_size=3).map(lambda parts: joined(parts, ""))


def naive_hits(pattern):
    found, first = [], 0
    for sentence in SENTENCES:
        digits, starts = "".join(str(WORDS.index(word)) for word in sentence), {}
        for start in range(len(digits)):
            ends = (
                end for end in range(start, len(digits)) if re.fullmatch(pattern, digits[start : end + 1])
            )
            if (end := next(ends, None)) is not None:
                starts.setdefault(end, start)
        found += sorted((first + start, first + end) for end, start in starts.items())
        first += len(digits)
    return found


def spans_of(found):
    return list(zip(found.base.tolist(), found.collocate.tolist(), strict=True))


@settings(max_examples=200)
@given(QUERIES, st.sampled_from([1, 1000]))
def test_hits_are_those_of_a_naive_matcher(tables, query, scanned_share):
    cql, pattern = query
    if re.fullmatch(pattern, ""):
        with pytest.raises(BadQuery, match="optional"):
            parse_query(cql)
        return
    hits._found.clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(queries, "_ANCHORS_AT_ONCE", 50)
        patch.setattr(queries, "_QUICK_ANCHORS", 0)
        patch.setattr(queries, "_FEW_WORDS", 1)
        patch.setattr(queries, "_SCANNED_SHARE", scanned_share)
        found, expected = QueryHits(tables, parse_query(cql)), naive_hits(pattern)
        assert spans_of(found.first(3)) == expected[:3]
        assert spans_of(found.all) == expected


PIECES = [
    *"[]()&|!={},?*+\"'\\%;“” \n",
    "!=",
    "word",
    "lemma",
    "feats",
    '"a"',
    '"(a"',
    "%c",
    "{1,2}",
    "7",
    "within",
]


@settings(max_examples=400)
@given(
    QUERIES,
    st.lists(st.tuples(st.integers(0, 200), st.sampled_from(PIECES) | st.text(max_size=2)), max_size=3),
)
def test_a_damaged_query_is_answered_or_refused(tables, query, slips):
    text = query[0]
    for at, piece in slips:
        text = text[: at % len(text)] + piece + text[at % len(text) + at % 2 :]
    try:
        found = queries.query_hits(tables, parse_query(text)).all
    except BadQuery as refusal:
        assert str(refusal).endswith(".")
    else:
        sentence_of = tables.index.tokens.sentence_of
        assert (found.base <= found.collocate).all()
        assert (sentence_of(found.base) == sentence_of(found.collocate)).all()


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ('[lemma="a"', "ends, where it needs &, | or a closing ]"),
        ('[lemma="a]', "character 8 is never closed"),
        ("[lemma=a]", "a value in quotation marks"),
        ('[lempos="a-n"]', "no attribute “lempos”"),
        ('[lemma="z"] [word!="(a"]', "no regular expression"),
        ('[word="a)|(b"]', "no regular expression"),
        (r'[word="(a)\1"]', "no regular expression"),
        ('[word="((a{100}){100}){100}"]', "no regular expression"),
        ('"a" []{3,1} "b"', "no repetition"),
        ('"a" []{0,101} "b"', "numbers up to 100"),
        ('"a"%d', "no flag"),
        ('("a" "b")+', "small upper bound"),
        ('("a" "b" | "c") ' * 7, "more than 64 sequences"),
        ("[]" * 41, "40 tokens"),
        ("[" + "(" * 1000, "20 levels"),
        ('"' + "a" * 4000 + '"', "4,000 characters"),
    ],
)
def test_refusals_name_the_cause(tables, query, cause):
    with pytest.raises(BadQuery, match=re.escape(cause)):
        QueryHits(tables, parse_query(query)).first(1)


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [
        (conditions, "MOST_SECONDS", "takes more than"),
        (queries, "MOST_HITS", "hits. Add a condition"),
        (queries, "_MOST_PARTIAL_MATCHES", "gaps allow too many"),
    ],
)
def test_work_past_a_limit_is_refused(tables, monkeypatch, module, limit, cause):
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(BadQuery, match=cause):
        QueryHits(tables, parse_query('"a" []* "(b+)+c?"')).first(1)


def found_text(tables, query, **options):
    found = search(tables, HitOptions(q=query, **options)).found
    return [line.parts()[1] for line in lines_of(tables, found.all, phrases=found.phrases)]


def test_phrases_are_found_as_people_write_them(build):
    words = conllu(
        "She/PRON/2/nsubj gave:give/VERB/0/root up/ADP/2/compound:prt well/ADV/6/advmod -/PUNCT/6/punct "
        "paid/ADJ/7/amod work/NOUN/2/obj",
        "I/PRON/4/nsubj do/AUX/4/aux n’t:not/PART/4/advmod give/VERB/0/root up/ADP/4/compound:prt",
        "Tour/NOUN/0/root de/ADP/4/case le/DET/4/det monde/NOUN/1/nmod",
    ).replace("2\tde\t", "2-3\tdu" + "\t_" * 8 + "\n2\tde\t")
    tables = open_tables(build(words.replace("Tour\tNOUN\t_", "Tour\tNOUN\tNN"), "phrases"), "default")
    assert found_text(tables, "GIVE  up") == ["gave up", "give up"]
    assert found_text(tables, '"give up"', unit="form") == ["give up"]
    assert found_text(tables, "give") == found_text(tables, "[lemma=“give”]") == ["gave", "give"]
    assert found_text(tables, "gave") == ["gave"]
    assert found_text(tables, "well-paid work") == ["well- paid work"]
    assert found_text(tables, "don't") == ["do n’t"]
    assert found_text(tables, "tour du monde") == ["Tour du monde"]
    assert found_text(tables, '[tag="N.*"] within <s/>') == ["Tour"]
    assert (
        found_text(tables, '[tag="NOUN"]') == found_text(tables, '[pos="N.*"]') == ["work", "Tour", "monde"]
    )
    assert found_text(tables, "give . up") == []
