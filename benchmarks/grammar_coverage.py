"""The share of edges between content words that some type of the preset default covers, on gold trees.

COLLEX_TEST_DATA=FOLDER python -m benchmarks.grammar_coverage
"""

import lzma
import os
from collections import Counter
from pathlib import Path

import numpy as np

from collocations.editor.coverage import content_edges, covered_edges
from collocations.editor.relations import IS_CONTENT
from collocations.grammar import Matcher, preset
from corpora.store.tokens import Tokens
from tests.support.indexes import tokens_from_conllu

TREEBANKS = {"en": "ewt", "de": "de-gsd", "fr": "fr-gsd"} | {
    language: f"languages/{language}" for language in ("ar", "cs", "es", "fi", "ja", "ko", "tr", "zh")
}


def treebank(shared: Path, language: str) -> Tokens:
    path = shared / f"data/{TREEBANKS[language]}.conllu.xz"
    return tokens_from_conllu(lzma.decompress(path.read_bytes()), language)


def coverage(tokens: Tokens, language: str) -> tuple[int, float, float, Counter[str]]:
    """The edges; the percentage covered, and the same with names and loose ties; the missed ones by label."""
    dependent, head = content_edges(tokens)
    covered = covered_edges(
        Matcher(preset("default", "ud2", language), tokens.lexicon), tokens, dependent, head
    )
    content = IS_CONTENT[tokens.upos]
    every = (content & content[np.arange(len(tokens)) + tokens.head] & (tokens.head != 0)).sum()
    missed = Counter(
        tokens.lexicon.deprels[label].partition(":")[0] for label in tokens.deprel[dependent[~covered]]
    )
    return len(dependent), 100 * covered.mean(), 100 * covered.sum() / every, missed


def main() -> None:
    print("| Language | Edges | Covered | With names and loose ties | Most missed, in percent of the edges |")
    print("| --- " * 5 + "|")
    for language in sorted(TREEBANKS):
        edges, share, of_all, missed = coverage(
            treebank(Path(os.environ["COLLEX_TEST_DATA"]), language), language
        )
        worst = ", ".join(f"`{label}` {100 * count / edges:.1f}" for label, count in missed.most_common(4))
        print(f"| {language} | {edges:,} | {share:.1f} | {of_all:.1f} | {worst} |")


if __name__ == "__main__":
    main()
