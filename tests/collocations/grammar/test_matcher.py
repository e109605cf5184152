import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from collocations.grammar import Matcher, preset
from corpora.base.errors import UserError
from tests.collocations.grammar import naive
from tests.collocations.grammar.support import grammar_of, hits, lemma_pairs, parsed

BECAUSE = (
    "left/VERB/0/root/leave because/ADP/4/case of/ADP/2/fixed rain/NOUN/1/obl and/CCONJ/6/cc snow/NOUN/4/conj"
)


@settings(max_examples=1000)
@given(st.integers(0, 2**32), st.booleans(), st.booleans(), st.sampled_from([1, 7, 10**6]))
def test_agrees_with_a_naive_matcher(seed, splits, symmetric, batch_pairs):
    random = Random(seed)
    sentences = [naive.sentence(random) for _ in range(3)]
    rules = [naive.rule(random, splits, symmetric) for _ in range(random.randint(1, 3))]
    texts = [rule.text for rule in rules]
    tokens = parsed(*map(naive.written, sentences))
    matcher = Matcher(grammar_of(*texts, symmetric=symmetric), tokens.lexicon, batch_pairs)
    expected = naive.matches(rules, sentences, symmetric)

    assert Counter(hit[1:] for hit in hits(matcher, tokens)) == Counter(expected), texts
    pairs = {hit[:2] for hit in expected}
    for pair in [*sorted(pairs)[:2], (random.randrange(len(tokens)), random.randrange(len(tokens)))]:
        way = matcher.paths("t", tokens, *pair)
        assert (way[0], way[-1]) == pair if pair in pairs else way == [], texts


def test_random_rules_match_often_enough_to_be_a_test():
    random = Random(0)
    sentences = [naive.sentence(random) for _ in range(3)]
    assert (
        sum(bool(naive.matches([naive.rule(random, True, False)], sentences, False)) for _ in range(100)) > 40
    )


def test_the_path_holds_the_words_between_base_and_collocate():
    tokens = parsed("so/ADV/0/root", BECAUSE)
    matcher = Matcher(preset("default", "ud2", "en"), tokens.lexicon)
    assert matcher.paths("v-prep-n", tokens, 6, 1) == [6, 4, 2, 1]
    assert matcher.paths("and-or", tokens, 6, 4) == [6, 4]


def test_joined_words_stay_within_their_sentence():
    tokens = parsed("a/NOUN/0/root in/ADP/1/case", "of/ADP/2/fixed b/NOUN/0/root")
    grammar = grammar_of("NOUN *> {ADP}", define={"split_joins": "[label=fixed]"})
    assert lemma_pairs(grammar, tokens, "t") == ["a + in (in)", "b + of (of)"]


def test_split_ids_hold_across_calls_and_threads():
    tokens = parsed(*(f"go/VERB/0/root p{n % 50}/ADP/3/case x/NOUN/1/obl" for n in range(400)), BECAUSE)
    matcher = Matcher(preset("default", "ud2", "en"), tokens.lexicon)

    def ids(first):
        return next(matcher.match(tokens.sentences(first, 401), ["v-prep-n"])).split.tolist()

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(ids, range(390, -1, -30)))
    whole = results[-1]
    assert all(result == whole[-len(result) :] for result in results)
    assert list(map(matcher.split_name, whole)) == [f"p{n % 50}" for n in range(400)] + ["because of"] * 2
    assert matcher.split_id("because of") == whole[-1]


def star(size):
    return parsed("hub/NOUN/0/root " + " ".join(f"w{n}/NOUN/1/conj" for n in range(size)))


@pytest.mark.parametrize(
    ("rule", "size", "pairs"),
    [
        ("* anywhere *", 2000, 2001 * 2000),
        ("* <conj * conj> *", 2000, 2000 * 1999),
        ("* anywhere * anywhere *", 1000, 1001 * 1000),
        ("*[lemma=hub] conj> {*} <conj * conj> *", 1500, 1500 * 1500),
    ],
)
def test_memory_is_bounded_whatever_the_number_of_pairs(rule, size, pairs):
    tokens = star(size)
    matcher = Matcher(grammar_of(rule), tokens.lexicon, batch_pairs=20_000)
    tracemalloc.start()
    try:
        assert sum(map(len, matcher.match(tokens))) == pairs
        assert tracemalloc.get_traced_memory()[1] < 8_000_000
    finally:
        tracemalloc.stop()


def test_a_long_list_gives_default_a_few_pairs_for_each_word():
    tokens = star(10_000)
    assert sum(map(len, Matcher(preset("default", "ud2", "en"), tokens.lexicon).match(tokens))) < 8 * 10_000


@pytest.mark.parametrize("name", ["default", "pos-patterns", "sentence"])
def test_no_sentences_give_no_matches(name):
    tokens = parsed(BECAUSE)
    assert hits(Matcher(preset(name, "ud2", "en"), tokens.lexicon), tokens.take([])) == []


def test_an_unknown_type_is_named_with_the_valid_ones():
    tokens = parsed(BECAUSE)
    with pytest.raises(UserError, match=r"Unknown type “vn”.*adj-n"):
        hits(Matcher(preset("classic", "ud2", "en"), tokens.lexicon), tokens, ["vn"])


def test_word_order_may_follow_a_split_in_the_same_brackets():
    tokens = parsed("in/ADP/2/case May/NOUN/3/obl go/VERB/0/root to/ADP/5/case bed/NOUN/3/obl")
    assert lemma_pairs(grammar_of("VERB obl> NOUN[has case> {ADP}, after]"), tokens, "t") == ["go + bed (to)"]


def test_only_the_star_is_a_wildcard_in_a_spelling():
    tokens = parsed("x/NOUN */SYM a?b/SYM a.b/SYM [a]b/SYM")
    assert lemma_pairs(grammar_of("NOUN anywhere *[form=*]"), tokens, "t") == ["x + *"]
    assert lemma_pairs(grammar_of('NOUN anywhere *[form=A?*|"[a]*"]'), tokens, "t") == ["x + [a]b", "x + a?b"]
