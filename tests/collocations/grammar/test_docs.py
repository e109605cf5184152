import re
from pathlib import Path

import pytest

from collocations.grammar import PRESETS, parse_grammar, preset
from corpora.base.schemes import SCHEMES
from tests.collocations.grammar.support import grammar_of, lemma_pairs, parsed

DOCS = Path(__file__).parents[3] / "docs"
PAGE = (DOCS / "rules.md").read_text(encoding="utf-8")
TREES = (
    "The/DET/3/det old/ADJ/3/amod court/NOUN/4/nsubj/Number=Sing made/VERB/0/root/make/xpos=VBD "
    "a/DET/7/det final/ADJ/7/amod decision/NOUN/4/obj/Number=Sing",
    "Mistakes/NOUN/3/nsubj:pass/mistake were/AUX/3/aux:pass/be made/VERB/0/root/make",
    "She/PRON/2/nsubj wants/VERB/0/root/want to/PART/4/mark buy/VERB/2/xcomp shares/NOUN/4/obj/share "
    ",/PUNCT/7/punct bonds/NOUN/5/conj/bond and/CCONJ/9/cc gold/NOUN/5/conj",
    "They/PRON/2/nsubj arrived/VERB/0/root/arrive at/ADP/5/case a/DET/5/det decision/NOUN/2/obl "
    "in/ADP/7/case June/PROPN/2/obl",
    "Asun/VERB/0/root/asua talossa/NOUN/1/obl/talo/Case=Ine",
    "Heavy/ADJ ,/PUNCT cold/ADJ rain/NOUN fell/VERB/_/_/fall all/DET night/NOUN",
    "They/PRON/2/nsubj left/VERB/0/root/leave because/ADP/5/case of/ADP/3/fixed rain/NOUN/2/obl "
    "and/CCONJ/7/cc snow/NOUN/5/conj",
)
TREE_OF = {re.sub(r"/\S+", "", tree): tree for tree in TREES}
EXAMPLES = [
    (sentence, *map(str.strip, line.split("→")))
    for sentence, lines in re.findall(r"```example\n(.*?)\n(.*?)```", PAGE, re.DOTALL)
    for line in lines.splitlines()
]


@pytest.mark.parametrize(("sentence", "rule", "expected"), EXAMPLES)
def test_examples_find_what_the_page_says(sentence, rule, expected):
    if " " in rule:
        grammar, key = grammar_of(rule), "t"
    else:
        grammar = parse_grammar(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1], SCHEMES["ud2"].labels)
        key = rule
    assert (", ".join(lemma_pairs(grammar, parsed(TREE_OF[sentence]), key)) or "nothing") == expected


def test_every_example_is_run():
    assert len(EXAMPLES) == PAGE.count("→") > 0


def test_every_preset_type_and_name_is_described():
    page = (DOCS / "presets.md").read_text(encoding="utf-8")
    grammars = [preset("default", scheme, "en") for scheme in ("ud2", "ud1", "stanford", "spacy")]
    names = {name for name in PRESETS if not re.fullmatch("window-[2-9]", name)}
    names |= {type.key for type in grammars[0].types}
    names |= {f"@{name}" for grammar in grammars for name in grammar.definitions}
    assert [name for name in sorted(names) if f"`{name}`" not in page] == []
