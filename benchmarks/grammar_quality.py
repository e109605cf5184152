"""What the presets find, and what matching costs.

    COLLEX_TEST_DATA=FOLDER python -m benchmarks.grammar_quality [--stanza]

--stanza also parses the test part of the English Web Treebank with the folder's Stanza model, on gold tokens.
"""

import argparse
import csv
import lzma
import os
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

from collocations.grammar import Matcher, preset
from corpora.store.tokens import Tokens
from tests.support.indexes import tokens_from_conllu

Pairs = set[tuple[int, int]]
Sentence = list[list[str]]

GOLD_LABELS = {
    "v-n": ("obj", "nsubj:pass", "nsubj:pass:xsubj"),
    "n-v": ("nsubj", "nsubj:xsubj", "obl:agent"),
}
COMPARED = ("classic", "default", "pos-patterns", "window-3")
BLOCK_TOKENS = 500_000


def read_sentences(path: Path) -> list[Sentence]:
    blocks = lzma.decompress(path.read_bytes()).decode().strip().split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    return [[row for row in sentence if row[0].isdigit()] for sentence in rows]


def without_enhanced_graph(sentences: list[Sentence]) -> Tokens:
    blocks = ("\n".join("\t".join([*row[:8], "_", row[9]]) for row in sentence) for sentence in sentences)
    return tokens_from_conllu(("\n\n".join(blocks) + "\n\n").encode(), "en")


def gold_pairs(sentences: list[Sentence]) -> tuple[dict[str, Pairs], Pairs]:
    """The noun-verb pairs of the enhanced graph; and nouns with their acl verbs, which count neither way."""
    gold: dict[str, Pairs] = {key: set() for key in GOLD_LABELS}
    neutral: Pairs = set()
    start = 0
    for sentence in sentences:
        for position, row in enumerate(sentence, start):
            if row[7] == "acl":
                neutral.add((start + int(row[6]) - 1, position))
            for head, _, label in (edge.partition(":") for edge in row[8].split("|")):
                on_verb = head.isdigit() and head != "0" and sentence[int(head) - 1][3] == "VERB"
                for key, labels in GOLD_LABELS.items():
                    if on_verb and row[3] in ("NOUN", "PROPN") and label in labels:
                        gold[key].add((position, start + int(head) - 1))
        start += len(sentence)
    return gold, neutral


def recall_and_precision(
    name: str, sentences: list[Sentence], tokens: Tokens
) -> dict[str, tuple[float, float]]:
    """In percent. `tokens` are the same words as `sentences`, however they were parsed."""
    gold, neutral = gold_pairs(sentences)
    found: dict[str, Pairs] = defaultdict(set)
    for matches in Matcher(preset(name, "ud2", "en"), tokens.lexicon).match(tokens, GOLD_LABELS):
        found[matches.type.key].update(zip(matches.base.tolist(), matches.collocate.tolist(), strict=True))
    figures = {}
    for key in GOLD_LABELS:
        ours, theirs = found[key] - neutral, gold[key] - neutral
        figures[key] = 100 * len(ours & theirs) / len(theirs), 100 * len(ours & theirs) / len(ours)
    return figures


def blocks_of(tokens: Tokens) -> list[Tokens]:
    cuts = [*tokens.sentence_of(np.arange(0, len(tokens), BLOCK_TOKENS)).tolist(), tokens.sentence_count]
    return [tokens.sentences(first, end) for first, end in pairwise(cuts)]


def candidate_recall(name: str, tokens: Tokens, gold_list: Path) -> float:
    """The share of the list's rows that are candidates of their type, in percent."""
    with gold_list.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    lexicon, vocabulary = tokens.lexicon, tokens.lexicon.vocabulary
    matcher = Matcher(preset(name, "spacy", "en"), lexicon)
    keys = {row["type"] for row in rows} & {type.key for type in matcher.grammar.types}
    found = set()
    for block in blocks_of(tokens):
        for matches in matcher.match(block, keys):
            words = (
                vocabulary.keys(lexicon.lemma[block.entry[at]]) for at in (matches.base, matches.collocate)
            )
            found.update((matches.type.key, *pair) for pair in zip(*words, strict=True))
    hits = 0
    for row in rows:
        pair = row["headword"].lower(), row["collocate"].lower()
        hits += (row["type"], *(pair if row["role"] == "base" else reversed(pair))) in found
    return 100 * hits / len(rows)


def matching_time(name: str, scheme: str, tokens: Tokens) -> float:
    """Milliseconds of CPU per million tokens: the best of five."""
    matcher, blocks, times = Matcher(preset(name, scheme, "en"), tokens.lexicon), blocks_of(tokens), []
    for _ in range(5):
        start = time.process_time()
        sum(len(matches) for block in blocks for matches in matcher.match(block))
        times.append(time.process_time() - start)
    return min(times) * 1e9 / len(tokens)


def parsed_by_stanza(sentences: list[Sentence], models: Path) -> list[Sentence]:
    import stanza

    pipeline = stanza.Pipeline(
        "en",
        dir=str(models),
        download_method=None,
        processors="tokenize,pos,lemma,depparse",
        tokenize_pretokenized=True,
        logging_level="ERROR",
    )
    document = pipeline([[row[1] for row in sentence] for sentence in sentences])
    fields = ("id", "text", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
    return [
        [[str(word.to_dict().get(field, "_")) for field in fields] for word in sentence.words]
        for sentence in document.sentences
    ]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("--stanza", action="store_true")
    options = arguments.parse_args()
    if "COLLEX_TEST_DATA" not in os.environ:
        arguments.error("Set COLLEX_TEST_DATA to the folder with the test corpora.")
    shared = Path(os.environ["COLLEX_TEST_DATA"])
    whole, test = (read_sentences(shared / f"data/{name}.conllu.xz") for name in ("ewt", "ewt-test"))
    trees = {"EWT, gold trees": (whole, whole), "EWT test, gold trees": (test, test)}
    if options.stanza:
        trees["EWT test, Stanza"] = (test, parsed_by_stanza(test, shared / "models/stanza"))

    print("| Trees | Preset | v-n recall | v-n precision | n-v recall | n-v precision |")
    print("| --- " * 6 + "|")
    for title, (gold, parsed) in trees.items():
        tokens = without_enhanced_graph(parsed)
        for name in COMPARED:
            figures = recall_and_precision(name, gold, tokens).values()
            print(f"| {title} | `{name}` |", *(f"{figure:.1f} |" for pair in figures for figure in pair))

    ewt = without_enhanced_graph(whole)
    academic = tokens_from_conllu(lzma.decompress((shared / "data/academic.conllu.xz").read_bytes()), "en")
    print("\n| Preset | Candidate recall | ms per million tokens, UD | the same, spaCy |")
    print("| --- " * 4 + "|")
    for name in COMPARED:
        recall = candidate_recall(name, academic, shared / "data/acl.csv")
        times = matching_time(name, "ud2", ewt), matching_time(name, "spacy", academic)
        print(f"| `{name}` | {recall:.1f} | {times[0]:.0f} | {times[1]:.0f} |")


if __name__ == "__main__":
    main()
