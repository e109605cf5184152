"""The builder against a count that follows the definitions word for word."""

from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from collocations.counting import blocks, building, packed, pairs, selection
from collocations.counting.building import Builder
from collocations.counting.layers import Legend, Slots
from collocations.grammar import Matcher, parse_grammar
from corpora.store.vocabulary import UNITS
from tests.support.corpus import conllu
from tests.support.indexes import index_from_conllu

GRAMMAR = """
[types.adj-n]
rules = ["NOUN amod> *", "* <nsubj ADJ"]
[types.all]
rules = ["* <obj|obl|amod *"]
"""
STRETCH = 12


@pytest.fixture(scope="module")
def grammar():
    from collocations.grammar import preset

    return parse_grammar(GRAMMAR), preset("default", "ud2", "en"), preset("window-3", "ud2", "en")


def random_corpus(seed):
    random = np.random.default_rng(seed)

    def sentence():
        words = []
        for number in range(random.integers(1, 9)):
            upos, deprels = [
                ("NOUN", "obj obl nsubj conj"),
                ("VERB", "conj"),
                ("ADJ", "amod"),
                ("ADP", "case"),
            ][random.integers(4)]
            head = random.integers(1, number + 1) if number else 0
            form = random.choice(["a", "A", "b", "é"]) + random.choice(["", "s"])
            words.append(
                f"{form}:{form[0]}/{upos}/{head}/{random.choice(deprels.split()) if head else 'root'}"
            )
        return " ".join(words)

    return "".join(
        conllu(*(sentence() for _ in range(random.integers(1, 40))), text=f"t{n}") for n in range(5)
    )


def naive_count(index, grammar, chosen, unit):
    tokens = index.tokens
    words, matcher = tokens.lexicon.words(unit)[tokens.entry], Matcher(grammar, tokens.lexicon)
    hits = defaultdict(list)
    for found in matcher.match(tokens):
        for at, (base, collocate) in enumerate(
            zip(found.base.tolist(), found.collocate.tolist(), strict=True)
        ):
            sentence = int(tokens.sentence_of([base])[0])
            if chosen is None or chosen[sentence]:
                text = int(index.text_of([sentence])[0])
                offset = tokens.sentence_starts[sentence] - tokens.sentence_starts[index.text_starts[text]]
                sample = found.type.key, None if found.split is None else matcher.split_name(found.split[at])
                hits[sample, words[base], words[collocate]].append(
                    (text, offset // STRETCH, collocate - base)
                )
    totals = Counter()
    for (sample, base, collocate), found in hits.items():
        for way, count in enumerate((len(found), len({hit[:2] for hit in found}))):
            for key in ((sample, "base", base), (sample, "collocate", collocate), (sample,)):
                totals[way, *key] += count
    return {
        (sample, base, collocate): [
            len(found),
            len({text for text, _, _ in found}),
            len({hit[:2] for hit in found}),
            *(
                totals[way, sample, *side]
                for way in (0, 1)
                for side in (("base", base), ("collocate", collocate))
            ),
            sum(offset < 0 for _, _, offset in found),
            sum(abs(offset) for _, _, offset in found),
            totals[0, sample],
            totals[1, sample],
        ]
        for (sample, base, collocate), found in hits.items()
    }


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(0, 2), st.booleans(), st.booleans())
def test_tables_equal_a_naive_count(grammar, seed, which, some_sentences, small_steps):
    index = index_from_conllu(random_corpus(seed).encode(), "en")
    chosen = np.random.default_rng(seed).random(index.tokens.sentence_count) < 0.6 if some_sentences else None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(selection, "STRETCH_TOKENS", STRETCH)
        if small_steps:  # what a corpus of a hundred million tokens goes through
            patch.setattr(building, "_BLOCK_TOKENS", 50)
            patch.setattr(building, "_CELLS_AT_ONCE", 32)
            patch.setattr(pairs, "_ROWS_AT_ONCE", 16)
            patch.setattr(packed, "_BLOCK_CELLS", 8)
        builder = Builder(index, grammar[which], chosen, [np.arange(2), np.arange(2, 5)])
        stored = list(builder.blocks(lambda share: None))
    summary, vocabulary = builder.summary(), index.tokens.lexicon.vocabulary

    for number, unit in enumerate(UNITS):
        by_role = [{}, {}]
        slots = Slots.of(
            [Legend(1, builder.vocabulary, summary, builder.totals[number])], vocabulary, summary
        )
        for word in range(len(vocabulary)):
            readings = slots.readings(word, word + 1)
            for each in readings:
                each.blocks.append(max(b[1:] for b in stored if b[0] == number and b[1] <= each.first))
            for is_rare, run in enumerate(slots.runs(readings, rare=True)):
                for base, collocate, column, *counts in slots.cells(run, blocks.ALL_CELLS).tolist():
                    assert (base, collocate)[column & 1] == word
                    assert (counts[0] < blocks.FREQUENT) == is_rare
                    sizes = summary.sizes[number, :, column >> 1].tolist()
                    by_role[column & 1][summary.samples[column >> 1], base, collocate] = counts + sizes
        assert by_role[0] == by_role[1] == naive_count(index, grammar[which], chosen, unit)


def test_keys_too_wide_for_64_bits_are_counted_in_parts():
    base = np.array([2**27 + 1, 5, 2**27 + 1, 2**27], np.int32)
    collocate = np.array([2**20, 7, 2**20, 2**20], np.int32)
    place = pairs.places(np.array([0, 1, 9000, 2], np.uint32), np.ones(4, np.int64))
    found = np.concatenate(
        list(pairs.count_pairs(base, collocate, place, None, np.arange(9001, dtype=np.uint32)))
    )
    assert sorted(found[:, [pairs.BASE, pairs.COLLOCATE, pairs.COFREQ, pairs.TEXTS]].tolist()) == [
        [5, 7, 1, 1],
        [2**27, 2**20, 1, 1],
        [2**27 + 1, 2**20, 2, 2],
    ]
