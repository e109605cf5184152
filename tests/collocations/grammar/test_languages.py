import numpy as np
import pytest

from benchmarks.grammar_coverage import TREEBANKS, coverage, treebank
from collocations.grammar import parse_grammar, preset
from collocations.grammar.catalogue import pattern_grammar
from collocations.grammar.preset_files import load
from corpora.base.schemes import SCHEMES
from corpora.store.sentences import written_stretches
from tests.collocations.grammar.support import lemma_pairs, parsed
from tests.support.indexes import index_from_conllu

# A language, a tree, and everything that default finds in it for the types that are named.
CASES = [
    (
        "tr",
        "projeyi/NOUN/2/obj/proje/Case=Acc iptal/NOUN/0/root etti/VERB/2/compound:lvc/et",
        {"v-lvc": "iptal + et", "v-n": "proje + iptal"},
    ),
    ("tr", "devam/NOUN/2/compound:lvc etti/VERB/0/root/et", {"v-lvc": "devam + et", "v-n": ""}),
    ("fa", "صحبت/NOUN/2/compound:lvc زد/VERB/0/root", {"v-lvc": "صحبت + زد"}),
    ("hi", "काम/NOUN/2/compound कर/VERB/0/root", {"v-lvc": "काम + कर"}),
    (
        "zh-hans",
        "三/NUM/4/nummod 本/NOUN/1/clf/xpos=NNB 历史/NOUN/4/nmod 书/NOUN/0/root",
        {"n-clf": "书 + 本", "n-n": "书 + 历史"},
    ),
    ("zh", "学生/NOUN/3/nmod 的/PART/1/case 书/NOUN/0/root", {"n-poss": "学生 + 书", "n-n": ""}),
    ("vi", "hai/NUM/3/nummod con/NOUN/3/clf mèo/NOUN/0/root", {"n-clf": "mèo + con"}),
    (
        "ja",
        "客/NOUN/6/obl に/ADP/1/case 対し/VERB/2/fixed て/SCONJ/2/fixed は/ADP/1/case 行う/VERB/0/root",
        {"v-prep-n": "客 + 行う (に対して)"},
    ),
    (
        "ko",
        "학교에서/NOUN/3/obl/학교/xpos=ncn+jca 도로/NOUN/3/obl/xpos=ncn 보다/VERB/0/root",
        {"v-prep-n": "학교 + 보다 (에서)"},
    ),
    ("fi", "mennä/VERB/0/root asia/NOUN/1/obl/Case=Ill", {"v-prep-n": "asia + mennä (illative)"}),
    (
        "fi",
        "lähteä/VERB/0/root ennen/ADP/3/case ilta/NOUN/1/obl/Case=Par",
        {"v-prep-n": "ilta + lähteä (ennen + partitive)"},
    ),
    (
        "fr",
        "aller/VERB/0/root jusqu'/ADP/4/case/jusque à/ADP/2/fixed mer/NOUN/1/obl:mod",
        {"v-prep-n": "mer + aller (jusqu'à)"},
    ),
    (
        "cs",
        "žít/VERB/0/root ve/ADP/5/case/v shodě/NOUN/2/fixed/shoda s/ADP/2/fixed zákon/NOUN/1/obl/Case=Ins",
        {"v-prep-n": "zákon + žít (ve shodě s + instrumental)"},
    ),
    (
        "tr",
        "sabah/NOUN/3/obl itibaren/ADP/1/case/itibar çalış/VERB/0/root",
        {"v-prep-n": "sabah + çalış (itibaren)"},
    ),
    ("hu", "megy/VERB/0/root ház/NOUN/1/obl/Case=Ill", {"v-prep-n": "ház + megy (illative)"}),
    (
        "cs",
        "čekat/VERB/0/root na/ADP/3/case/Case=Acc lidé/NOUN/1/obl:arg/Case=Gen na/ADP/5/case/Case=Loc "
        "most/NOUN/1/obl/Case=Loc",
        {"v-prep-n": "lidé + čekat (na + accusative), most + čekat (na + locative)"},
    ),
    (
        "ru",
        "жить/VERB/0/root в/ADP/3/case дом/NOUN/1/obl/Case=Loc в/ADP/6/case пять/NUM/6/nummod:gov "
        "год/NOUN/1/obl/Case=Gen",
        {"v-prep-n": "год + жить (в), дом + жить (в + prepositional)"},
    ),
    (
        "de",
        "3./ADJ/2/amod Mai/PROPN/0/root dritte/ADJ/4/amod/NumType=Ord Juni/NOUN/2/conj "
        "erste/ADJ/6/amod/NumType=Ord Hilfe/NOUN/2/conj",
        {"adj-n": "hilfe + erste"},
    ),
    (
        "ar",
        "نجح/VERB/0/root ب/ADP/5/case الرغم/NOUN/2/fixed من/ADP/2/fixed مرض/NOUN/1/obl",
        {"v-prep-n": "مرض + نجح (بالرغم من)"},
    ),
    ("he", "בית/NOUN/0/root ספר/NOUN/1/compound:smixut", {"n-poss": "ספר + בית"}),
    ("es", "salir/VERB/0/root correr/VERB/1/advcl/VerbForm=Ger", {"v-chain": "salir + correr"}),
]


@pytest.mark.parametrize(("language", "tree", "expected"), CASES)
def test_default_finds_a_languages_own_constructions(language, tree, expected):
    grammar, tokens = preset("default", "ud2", language), parsed(tree, language=language)
    assert {key: ", ".join(lemma_pairs(grammar, tokens, key)) for key in expected} == expected


@pytest.mark.parametrize(
    ("language", "key", "role", "word", "split", "title"),
    [
        ("ja", "v-prep-n", "collocate", "行う", "に対して", "noun + に対して行う"),
        ("ja", "v-prep-n", "base", "客", "に対して", "客に対して + verb"),
        ("fi", "v-prep-n", "base", "asia", "illative", "verb + asia (illative)"),
        ("cs", "v-prep-n", "collocate", "čekat", "na + accusative", "čekat + noun (na + accusative)"),
        ("de", "n-poss", "collocate", "Lösung", None, "genitives with Lösung"),
        ("en", "n-poss", "collocate", "decision", None, "possessors of decision"),
    ],
)
def test_titles_follow_the_language(language, key, role, word, split, title):
    assert preset("default", "ud2", language).type(key).heading(role, word, split) == title


@pytest.mark.parametrize("scheme", ["ud2", "ud1"])
def test_every_languages_default_can_be_saved(scheme):
    sections = [set(codes.split()) for codes in load("languages")["language"]]
    # One of each group of languages that have the same sections.
    languages = {tuple(code in each for each in sections): code for code in sorted(set().union(*sections))}
    for language in languages.values():
        grammar = preset("default", scheme, language)
        assert parse_grammar(grammar.to_toml(), SCHEMES[scheme].labels) == grammar
        assert pattern_grammar(scheme, language).types


@pytest.mark.parametrize(
    ("language", "words", "first", "length", "whole"),
    [
        ("ja", "本/NOUN+ を/ADP+ 読ん/VERB+ だ/AUX+ 人/NOUN+", 0, 3, "本を読んだ"),
        ("ja", "本/NOUN+ を/ADP+ 読ん/VERB+ で/SCONJ+ 寝る/VERB+", 0, 3, "本を読んで"),
        ("ar", "قال/VERB ب/ADP+ رأي/NOUN+ ه/PRON+ ./PUNCT+", 2, 1, "برأيه"),
        ("ar", "وقتٍ/NOUN وقتٍ/NOUN وقت/NOUN العمل/NOUN", 2, 2, "وقت العمل"),
        ("ja", "挑戦/NOUN+ 者/NOUN/接尾辞-名詞的+ 意識/NOUN+", 1, 2, "挑戦者意識"),
        ("fr", "l'/DET+ eau/NOUN froide/ADJ", 1, 2, "eau froide"),
    ],
)
def test_a_stretch_is_quoted_in_whole_words(language, words, first, length, whole):
    lines = []
    for number, word in enumerate(words.split(), 1):
        form, tag, xpos, *_ = *word.removesuffix("+").split("/"), "_"
        misc = "SpaceAfter=No" if word.endswith("+") else "_"
        lines.append(f"{number}\t{form}\t{form}\t{tag}\t{xpos}\t_\t_\t_\t_\t{misc}\n")
    index = index_from_conllu(("".join(lines) + "\n").encode(), language)
    assert written_stretches(index, np.array([first]), np.array([length])) == [whole]


@pytest.mark.parametrize("language", sorted(TREEBANKS))
def test_default_covers_the_edges_between_content_words(shared, language):
    assert coverage(treebank(shared, language), language).of_content >= 85
