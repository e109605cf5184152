"""N-grams, against counting by hand. Terms are counted by the same code."""

import random
from collections import Counter, defaultdict

from collocations.queries.lists import sequences
from corpora.base import limits
from tests.support.corpus import conllu, make_corpus


def random_texts(seed):
    draw, words = random.Random(seed), ["a", "A", "ab", "b", "ba", "é", "b-a", ","]
    return [
        [draw.choices(words, k=draw.randint(1, 9)) for _ in range(draw.randint(1, 40))] for _ in range(12)
    ]


def as_conllu(texts):
    def tagged(sentence):
        return " ".join(
            f"{word}/{'PUNCT' if word == ',' else 'NOUN'}/{at}/dep" for at, word in enumerate(sentence)
        )

    return "".join(conllu(*map(tagged, text), text=f"t{at}", half=at % 2) for at, text in enumerate(texts))


def by_hand(texts, size):
    counts, places = Counter(), defaultdict(set)
    for at, text in enumerate(texts):
        for sentence in text:
            for run in zip(*(sentence[start:] for start in range(size)), strict=False):
                if "," not in run:
                    counts[key := " ".join(run).lower()] += 1
                    places[key].add(at)
    return {key: (count, len(places[key])) for key, count in counts.items()}


def listed(api, **options):
    return {each["ngram"].lower(): each for each in api("ngrams", top=1000, **options)["items"]}


def test_counts_are_exact_across_blocks_slices_and_corpora(transactional_db, api, monkeypatch):
    monkeypatch.setattr(sequences, "_SAMPLED_BLOCK_TOKENS", 50)
    monkeypatch.setattr(sequences, "_COUNTED_BLOCK_TOKENS", 70)
    texts, others = random_texts(1), random_texts(2)
    make_corpus(as_conllu(texts))
    make_corpus(as_conllu(others), "other")
    for size, where, some in ((2, "", texts), (3, "half=1", texts[1::2]), (4, "", texts)):
        found = {
            key: (each["frequency"], each["texts"])
            for key, each in listed(api, n=size, where=where or []).items()
        }
        assert found == {key: counts for key, counts in by_hand(some, size).items() if counts[0] > 1}
    theirs, compared = by_hand(others, 3), listed(api, n=3, against="other")
    assert compared
    assert all(each["other_frequency"] == theirs.get(key, (0,))[0] for key, each in compared.items())

    # A large corpus is searched in part, and counted whole.
    monkeypatch.setattr(limits, "SEARCHED_FOR_SEQUENCES", 600)
    monkeypatch.setattr(limits, "MOST_SEQUENCES", 10)
    expected, found = by_hand(others, 2), listed(api, corpus="other")
    assert 0 < len(found) <= 10
    assert all((each["frequency"], each["texts"]) == expected[key] for key, each in found.items())
