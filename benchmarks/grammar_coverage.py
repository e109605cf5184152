"""The share of edges between content words that some type of the preset default covers, on gold trees.

COLLEX_TEST_DATA=FOLDER python -m benchmarks.grammar_coverage
"""

import lzma
import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from collocations.grammar import Grammar, Matcher, grammar_from_data, preset
from collocations.grammar.edges import content_edges, covered_edges
from corpora.base.arrays import Array
from corpora.base.word_classes import CONTENT, tagged
from corpora.store.tokens import Tokens
from tests.support.indexes import tokens_from_conllu

TREEBANKS = {"en": "ewt", "de": "de-gsd", "fr": "fr-gsd"} | {
    language: f"languages/{language}" for language in ("ar", "cs", "es", "fi", "ja", "ko", "tr", "zh")
}


def treebank(shared: Path, language: str) -> Tokens:
    path = shared / f"data/{TREEBANKS[language]}.conllu.xz"
    return tokens_from_conllu(lzma.decompress(path.read_bytes()), language, "joined")


@dataclass(frozen=True)
class Coverage:
    """In percent, of ever fewer edges."""

    of_all: float  # between nouns, verbs, adjectives and adverbs
    of_relations: float  # without the parts of names, and loose ties such as parataxis
    of_content: float  # and without the function words that have those tags
    missed: dict[str, float]  # of the last, by label


def function_words(grammar: Grammar, tokens: Tokens) -> Array:
    """Those that the grammar leaves out on purpose, such as "however" and "other"."""
    rules = ["ADV[@function_adverb] (<* or *>) *", "ADJ[@determiner_like] (<* or *>) *"]
    finder = grammar_from_data({"define": grammar.definitions, "types": {"function": {"rules": rules}}})
    return np.concatenate([[], *(found.base for found in Matcher(finder, tokens.lexicon).match(tokens))])


def coverage(tokens: Tokens, language: str) -> Coverage:
    grammar, (dependent, head) = preset("default", "ud2", language), content_edges(tokens)
    covered = covered_edges(Matcher(grammar, tokens.lexicon), tokens, dependent, head)
    content = tagged(tokens.upos, *CONTENT)
    every = content & content[np.arange(len(tokens)) + tokens.head] & (tokens.head != 0)
    every &= ~np.isin(tokens.lexicon.deprels, ["goeswith"])[tokens.deprel]  # parts of one word
    content = ~np.isin([dependent, head], function_words(grammar, tokens)).any(axis=0)
    labels = (tokens.lexicon.deprels[label] for label in tokens.deprel[dependent[content & ~covered]])
    missed = Counter(label.partition(":")[0] for label in labels).most_common(3)
    return Coverage(
        100 * covered.sum() / every.sum(),
        100 * covered.mean(),
        100 * covered[content].mean(),
        {label: 100 * count / content.sum() for label, count in missed},
    )


def main() -> None:
    print("| Language | Covered | Most missed | With function words | Also with names and loose ties |")
    print("| --- " * 5 + "|")
    for language in sorted(TREEBANKS):
        found = coverage(treebank(Path(os.environ["COLLEX_TEST_DATA"]), language), language)
        missed = ", ".join(f"`{label}` {share:.1f}" for label, share in found.missed.items())
        wider = f"{found.of_relations:.1f} | {found.of_all:.1f}"
        print(f"| {language} | {found.of_content:.1f} | {missed} | {wider} |")


if __name__ == "__main__":
    main()
