"""CQL against a naive matcher, and what it refuses."""

import re
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from collocations.databases.tables import open_tables
from collocations.queries.concordance.options import HitOptions
from collocations.queries.concordance.search import search
from collocations.queries.cql import conditions, expressions
from collocations.queries.cql import matching as queries
from collocations.queries.cql.matching import QueryHits
from collocations.queries.cql.parser import parse_query
from collocations.queries.cql.phrases import glued_query
from collocations.queries.cql.syntax import BadQuery
from collocations.queries.hits import hits
from corpora.base.errors import UserError
from tests.collocations.queries.concordance.test_phrases import found_text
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


def naive_matches(pattern, from_start=False, to_end=False):
    first = 0
    for sentence in SENTENCES:
        digits = "".join(str(WORDS.index(word)) for word in sentence)
        for start, end in combinations(range(len(digits) + 1), 2):
            at_edges = not (from_start and start) and not (to_end and end < len(digits))
            if at_edges and re.fullmatch(pattern, digits[start:end]):
                yield first + start, first + end - 1
        first += len(digits)


def as_hits(matches):
    ends, starts = {}, {}
    for start, end in sorted(matches):
        ends.setdefault(start, end)
    for start, end in ends.items():
        starts.setdefault(end, start)
    return sorted((start, end) for end, start in starts.items())


def found_by(tables, query):
    return search(tables, HitOptions(q=query)).found


def spans_of(found):
    return list(zip(found.base.tolist(), found.collocate.tolist(), strict=True))


@settings(max_examples=200)
@given(QUERIES, st.sampled_from([1, 1000]), st.sampled_from(["", "", "start", "end", "start end"]))
def test_hits_are_those_of_a_naive_matcher(tables, query, scanned_share, edges):
    cql, pattern = query
    cql = "<s>" * ("start" in edges) + cql + "</s>" * ("end" in edges)
    if re.fullmatch(pattern, ""):
        with pytest.raises(BadQuery, match="optional"):
            parse_query(cql)
        return
    hits._found.clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(queries, "_ANCHORS_AT_ONCE", 50)
        patch.setattr(queries, "_QUICK_ANCHORS", 0)
        patch.setattr(queries, "_FEW_WORDS", 1)
        patch.setattr(queries, "SCANNED_SHARE", scanned_share)
        patch.setattr(conditions, "SCANNED_SHARE", scanned_share)
        patch.setattr(conditions, "_SCANNED_UPOS_SHARE", scanned_share)
        found = QueryHits(tables, parse_query(cql))
        expected = as_hits(naive_matches(pattern, "start" in edges, "end" in edges))
        assert spans_of(found.first(3)) == expected[:3]
        assert spans_of(found.all) == expected


@settings(max_examples=60)
@given(RUNS, QUERIES)
def test_within_keeps_the_hits_inside_any_match(tables, inner, outer):
    assume(not re.fullmatch(inner[1], "") and not re.fullmatch(outer[1], ""))
    every, regions = as_hits(naive_matches(inner[1])), list(naive_matches(outer[1]))
    inside = [hit for hit in every if any(start <= hit[0] and hit[1] <= end for start, end in regions)]
    assert spans_of(found_by(tables, f"{inner[0]} within {outer[0]}").all) == inside
    assert spans_of(found_by(tables, f"{inner[0]} !within {outer[0]}").all) == sorted({*every} - {*inside})


@pytest.mark.parametrize(
    ("query", "pattern"),
    [
        ('1:[upos="DET"] [lemma="b"]', "0[34]"),
        ("1:[] 2:[] & 1.word = 2.word", r"(.)\1"),
        ("2:[] []{1,3} 1:[] & 1.word = 2.word", r"(.).{1,3}\1"),
        ("(1:[] []? 2:[] within <s/>) & 1.lemma=2.lemma & 1.lc!=2.lc", "[01].?2|2.?[01]|3.?4|4.?3"),
        ('"a" 1:[] 2:[] & 1.tag = 2.tag | 1.deprel = 2.deprel', r"0(?:(.)\1|12|21|15|51)"),
        ("1:[] 2:[] & !(1.lc = 2.lemma)", "(?![01][012]|3[34]|55).."),
    ],
)
def test_labelled_tokens_are_compared(tables, query, pattern):
    assert spans_of(found_by(tables, query).all) == as_hits(naive_matches(pattern)) != []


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
    *("<s>", "</s>", "<g/>", "<doc", "/>", "1:", "& 1.lc = 1.lemma"),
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
        ('(meet "a" "b" -3 3)', "support “meet”"),
        ('(union "a" "b")', "support “union”"),
        ('<s/> containing "a"', "support “containing”"),
        ('<s/> !containing "a"', "support “!containing”"),
        ('~"a"', "support “~”"),
        ('[ws("a", "b", "c")]', "support “ws”"),
        ("[#7]", "support “#”"),
        ('[word<="b"]', "support “<=”"),
        ('!"a"', "“!” before a token"),
        ("1:[] & f(1.lemma)>3", "support “f”"),
        ('<p> "a"', "the structure <p>"),
        ('"a" within <s id="1"/>', "attributes of <s>"),
        ('"a" within 5', "“within 5”"),
        ('"a" within de: "b"', "“within de”"),
        ('("a" within "a" "b") "b"', "on a part of a query"),
        ('"a" !within <s/>', "Every hit lies within"),
        ('"a" </s> <s> "b"', "within one sentence"),
        ("1:[] 2:[] & 1.lc = 3.lc", "label 3"),
        ("1:[]? 2:[] & 1.lc = 2.lc", "label 1"),
        ("1:[] []* 2:[] & 1.lc = 2.lc", "between the labels"),
        ("1:[] 2:[] & 1.lc = 2.upos", "comparing lc with upos"),
        ('[word="[:lower:]+"]', "second pair of brackets"),
        (r'[lc="\p{Lu}.*"]', "has no capitals"),
        ("[]" * 41, "40 tokens"),
        ("[" + "(" * 1000, "20 levels"),
    ],
)
def test_refusals_name_the_cause(tables, query, cause):
    with pytest.raises(BadQuery, match=re.escape(cause)):
        found_by(tables, query).first(1)


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [
        (expressions, "MOST_SECONDS", "takes more than"),
        (queries, "MOST_HITS", "hits. Add a condition"),
        (queries, "_MOST_PARTIAL_MATCHES", "gaps allow too many"),
    ],
)
def test_work_past_a_limit_is_refused(tables, monkeypatch, module, limit, cause):
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(BadQuery, match=cause):
        QueryHits(tables, parse_query('"a" []* "(b+)+c?"')).first(1)


def test_a_query_has_a_length():
    with pytest.raises(BadQuery, match="4,000 characters"):
        parse_query('"' + "a" * 4000 + '"')


@pytest.fixture(scope="module")
def letters(build):
    news = conllu(
        "Bill/PROPN/2/nsubj Gave:Give/VERB/0/root up/ADP/2/compound:prt Übel/NOUN/2/obj",
        "good/ADJ/2/amod idea/NOUN/0/root für/ADP/4/case ٤٢/NUM/2/nmod «/PUNCT/2/punct",
        text="first",
        genre="news",
    ).replace("idea\tNOUN\t_", "idea\tNOUN\tNN")
    verse = conllu(
        "Bills:bill/NOUN/2/nsubj give/VERB/0/root bill/PROPN/2/obj",
        "Good:good/ADJ/2/amod idea/NOUN/0/root",
        text="second",
        genre="verse",
    )
    return open_tables(build(news + verse, "letters"), "default")


def test_classes_cover_all_scripts(letters):
    found = partial(found_text, letters)
    assert found('[word="f[[:lower:]]+"]') == found(r'[word="f\p{Ll}+"]') == ["für"]
    assert found('[word="[[:upper:]][[:alpha:]]*l"]') == ["Bill", "Übel"]
    assert found('[word="[[:digit:]]+"]') == found(r'[word="\d+"]') == ["٤٢"]
    assert found('[word="[[:punct:]]"]') == found('[word="[^[:alnum:]]"]') == found(r'"[\W]"') == ["«"]
    assert found('[word="[[:^alpha:]]+"]') == ["٤٢", "«"]


def test_a_lemma_can_be_searched_by_case(letters):
    found = partial(found_text, letters)
    assert found(r'[lemma="\p{Lu}.*" & upos="VERB"]') == found('[lemma="Give"]') == ["Gave"]
    assert found('[lemma="[[:lower:]]+" & upos="VERB"]') == found('[lemma=="give"]') == ["give"]
    assert found('[lemma="Bill"]') == ["Bill"]
    assert found('[lemma="b[a-z]+"]') == found('[lemma=="bill"]') == ["Bills", "bill"]
    for any_case in ('[lemma="bill"]', '[lemma="Bill"%c]', '[lemma_lc="BILL"]', r'[lemma="b\pL\S+"]'):
        assert found(any_case) == ["Bill", "Bills", "bill"]
    assert found("[lemma=“give”]") == ["Gave", "give"]


def test_structures_and_strings_mean_what_they_do_in_sketch_engine(letters):
    found = partial(found_text, letters)
    assert found("'good' 'idea'") == found('"good" "idea"') == ["good idea"]
    assert found('<s> [upos="NOUN|PROPN"]') == found("<doc> []") == ["Bill", "Bills"]
    assert found("[] </doc>") == ["«", "idea"]
    assert found('(<s> | "give") [lemma="bill"]') == ["Bill", "Bills", "give bill"]
    assert found("[] <g/> []") == ["٤٢«"]
    assert found("<s/>")[2:] == ["Bills give bill", "Good idea"]
    assert found('[tag="N.*"] within <s/>') == ["idea"]
    assert found('[tag="NOUN"]') == found('[pos="NO.*"]') == ["Übel", "idea", "Bills", "idea"]
    for news in ('within <doc genre="n.*"/>', '!within <text genre="verse"/>', 'within <doc id="first">'):
        assert found(f'[lc="good"] {news}') == ["good"]
    assert found('[lc="good"] within <doc genre="news" | id!="first"/>') == ["good", "Good"]
    for texts, cause in (('genre="law"', "No text has this"), ('year="1990"', "fields are: genre")):
        with pytest.raises(UserError, match=cause):
            found(f'"good" within <doc {texts}/>')


def test_two_signs_are_found_side_by_side_in_a_token_or_across_two(letters):
    counts = [QueryHits(letters, glued_query(*signs)).count for signs in ("ür", "٢«", "r٤", "«B")]
    assert counts == [1, 1, 0, 0]
