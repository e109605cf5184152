import pytest

from collocations.grammar import PRESETS, default_preset, parse_grammar, preset
from corpora.base.errors import UserError
from corpora.base.schemes import SCHEMES
from tests.collocations.grammar.support import lemma_pairs, parsed

PART = "VerbForm=Part/Tense=Past"
REL = "PronType=Rel"

# Per scheme and language: a tree, and everything that default finds in it for the types that are named.
CASES = {
    "ud2 en": {
        "buy/VERB/0/root and/CCONJ/3/cc sell/VERB/1/conj shares/NOUN/1/obj": {
            "v-n": "shares + buy, shares + sell",
            "and-or": "buy + sell, sell + buy",
        },
        "buy/VERB/0/root bread/NOUN/1/obj and/CCONJ/4/cc leave/VERB/1/conj": {"v-n": "bread + buy"},
        "old/ADJ/4/amod and/CCONJ/3/cc new/ADJ/1/conj ideas/NOUN/0/root": {
            "adj-n": "ideas + new, ideas + old"
        },
        "old/ADJ/2/amod houses/NOUN/0/root and/CCONJ/4/cc people/NOUN/2/conj": {"adj-n": "houses + old"},
        "Ann/PROPN/4/nsubj is/AUX/4/cop a/DET/4/det nurse/NOUN/0/root able/ADJ/4/amod to/PART/7/mark "
        "wait/VERB/5/xcomp/VerbForm=Inf hours/NOUN/7/obl:unmarked": {
            "n-is-n": "ann + nurse, nurse + ann",
            "adj-inf": "able + wait",
            "v-bare-n": "hours + wait",
        },
        f"decision/NOUN/0/root that/PRON/4/obj/{REL} they/PRON/4/nsubj made/VERB/1/acl:relcl": {
            "v-n": "decision + made",
            "n-v": "",
        },
        "decision/NOUN/0/root they/PRON/3/nsubj made/VERB/1/acl:relcl": {"v-n": "decision + made"},
        "day/NOUN/0/root they/PRON/3/nsubj left/VERB/1/acl:relcl": {"v-n": ""},
        "decision/NOUN/0/root we/PRON/3/nsubj arrived/VERB/1/acl:relcl at/ADP/3/obl": {
            "v-n": "",
            "v-prep-n": "decision + arrived (at)",
        },
        "care/NOUN/2/nsubj has/VERB/0/root to/PART/5/mark be/AUX/5/aux:pass taken/VERB/2/xcomp": {
            "v-n": "care + taken",
            "n-v": "care + has",
        },
        "courts/NOUN/2/nsubj force/VERB/0/root firms/NOUN/2/obj to/PART/5/mark pay/VERB/2/xcomp": {
            "n-v": "courts + force, firms + pay"
        },
        f"decisions/NOUN/0/root made/VERB/1/acl/{PART} by/ADP/4/case courts/NOUN/2/obl:agent": {
            "v-n": "decisions + made",
            "n-v": "courts + made",
            "v-prep-n": "",
        },
        "not/PART/3/advmod/Polarity=Neg quite/ADV/3/advmod sure/ADJ/0/root": {"adv-adj": "sure + quite"},
        "flaws/NOUN/2/nsubj became/VERB/0/root apparent/ADJ/2/xcomp": {
            "v-adj": "apparent + became",
            "adj-n": "flaws + apparent",
        },
        "ran/VERB/0/root out/ADP/4/case of/ADP/4/case time/NOUN/1/obl according/VERB/7/case/accord "
        "to/ADP/5/fixed Ann/PROPN/1/obl": {"v-prep-n": "ann + ran (according to), time + ran (out of)"},
        "court/NOUN/3/nmod:poss 's/PART/1/case decision/NOUN/0/root": {
            "n-poss": "court + decision",
            "n-prep-n": "",
        },
    },
    "ud2 de": {
        "Entscheidung/NOUN/0/root die/PRON/4/obj/PronType=Dem,Rel Richter/NOUN/4/nsubj treffen/VERB/1/acl": {
            "v-n": "entscheidung + treffen",
            "n-v": "richter + treffen",
        },
        "Frage/NOUN/0/root ob/SCONJ/4/mark das/PRON/4/nsubj/PronType=Dem,Rel stimmt/VERB/1/acl": {"n-v": ""},
        "bietet/VERB/0/root/bieten Kunden/NOUN/1/obl:arg/Case=Dat Hilfe/NOUN/1/obj an/ADP/1/compound:prt": {
            "v-iobj": "kunden + anbieten",
            "v-n": "hilfe + anbieten",
            "v-prep-n": "",
        },
        "Urteil/NOUN/0/root des/DET/3/det Gerichts/NOUN/1/nmod/Case=Gen": {"n-poss": "gerichts + urteil"},
        "schnell/ADJ/3/advmod nicht/PART/3/advmod reagieren/VERB/0/root": {"v-adv": "reagieren + schnell"},
    },
    "ud2 fr": {
        "finale/NOUN/6/nsubj de/ADP/4/case le/DET/4/det championnat/NOUN/1/nmod national/ADJ/4/amod "
        "a/VERB/0/root/avoir lieu/NOUN/6/obj:lvc à/ADP/10/case le/DET/10/det stade/NOUN/6/obl:mod": {
            "v-n": "lieu + avoir",
            "adj-n": "championnat + national",
            "n-prep-n": "championnat + finale (de)",
            "v-prep-n": "stade + avoir (à)",
        },
    },
    "ud2 fi": {"asua/VERB/0/root talo/NOUN/1/obl/Case=Ine": {"v-prep-n": "talo + asua (inessive)"}},
    "ud1 en": {
        "care/NOUN/3/nsubjpass was/AUX/3/auxpass taken/VERB/0/root by/ADP/5/case staff/NOUN/3/nmod "
        "with/ADP/7/case glass/NOUN/3/nmod": {
            "v-n": "care + taken",
            "n-v": "staff + taken",
            "v-prep-n": "glass + taken (with)",
        },
        "buy/VERB/0/root salt/NOUN/1/dobj and/CCONJ/2/cc pepper/NOUN/2/conj": {
            "v-n": "pepper + buy, salt + buy"
        },
    },
    "spacy en": {
        "way/NOUN/0/ROOT to/PART/3/aux live/VERB/1/relcl": {"v-n": "", "n-clause": "way + live"},
        "task/NOUN/2/nsubj is/AUX/0/ROOT/be hard/ADJ/2/acomp to/PART/5/aux solve/VERB/3/xcomp": {
            "v-n": "task + solve",
            "n-v": "",
        },
        "buy/VERB/0/ROOT and/CCONJ/1/cc sell/VERB/1/conj shares/NOUN/3/dobj bonds/NOUN/4/conj "
        "gold/NOUN/5/conj": {
            "v-n": "bonds + buy, bonds + sell, gold + buy, gold + sell, shares + buy, shares + sell"
        },
        "flaws/NOUN/2/nsubj are/AUX/0/ROOT/be clearly/ADV/2/advmod visible/ADJ/2/acomp": {
            "adj-n": "flaws + visible",
            "adv-adj": "visible + clearly",
            "v-adj": "",
        },
        "care/NOUN/3/nsubjpass was/AUX/3/auxpass taken/VERB/0/ROOT by/ADP/3/agent staff/NOUN/4/pobj "
        "because/SCONJ/3/prep of/ADP/6/pcomp glass/NOUN/6/pobj": {
            "v-n": "care + taken",
            "n-v": "staff + taken",
            "v-prep-n": "glass + taken (because of)",
        },
        "judges/NOUN/0/ROOT who/PRON/3/nsubj/xpos=WP try/VERB/1/relcl to/PART/5/aux rule/VERB/3/xcomp": {
            "n-v": "judges + rule, judges + try"
        },
    },
    "stanford en": {
        "care/NOUN/3/nsubjpass was/VERB/3/auxpass/be taken/VERB/0/root by/ADP/3/prep staff/NOUN/4/pobj "
        "because/ADP/7/mwe of/ADP/3/prep glass/NOUN/7/pobj": {
            "v-n": "care + taken",
            "n-v": "staff + taken",
            "v-prep-n": "glass + taken (because of)",
        },
        "care/NOUN/3/nsubjpass was/VERB/3/auxpass/be taken/VERB/0/root staff/NOUN/3/agent "
        "glass/NOUN/3/prep_because_of ice/NOUN/5/conj_and": {
            "n-v": "staff + taken",
            "v-prep-n": "glass + taken (because of), ice + taken (because of)",
        },
        "design/NOUN/2/nn flaws/NOUN/4/nsubj became/VERB/4/cop apparent/ADJ/0/root": {
            "n-n": "flaws + design",
            "adj-n": "flaws + apparent",
            "v-adj": "apparent + became",
        },
    },
    "tags en": {
        "judges/NOUN have/VERB made/VERB/_/_/xpos=VBN a/DET hard/ADJ policy/NOUN decision/NOUN of/ADP "
        "principle/NOUN": {
            "n-v": "judges + made",
            "v-n": "decision + made",
            "adj-n": "decision + hard",
            "n-n": "decision + policy",
            "n-prep-n": "principle + decision (of)",
        },
    },
    "tags fr": {"prendre/VERB une/DET décision/NOUN très/ADV grave/ADJ": {"adj-n": "décision + grave"}},
    "tags de": {"eine/DET Entscheidung/NOUN zu/PART treffen/VERB": {"v-n": "entscheidung + treffen"}},
    "other de": {"treffen/VERB/0/ROOT Wahl/NOUN/1/oa": {"any": "treffen + wahl, wahl + treffen"}},
}


@pytest.mark.parametrize(
    ("setting", "tree"), [(setting, tree) for setting in CASES for tree in CASES[setting]]
)
def test_default_finds_these_pairs_and_no_others(setting, tree):
    scheme, language = setting.split()
    grammar, tokens = preset("default", scheme, language), parsed(tree, language=language)
    expected = CASES[setting][tree]
    assert {key: ", ".join(lemma_pairs(grammar, tokens, key)) for key in expected} == expected


@pytest.mark.parametrize("scheme", ["ud2", "ud1", "stanford", "spacy"])
@pytest.mark.parametrize("language", ["en", "de", "fr", "ja", "xx"])
def test_a_copy_of_any_preset_can_be_saved_in_its_scheme(scheme, language):
    for name in PRESETS:
        grammar = preset(name, scheme, language)
        assert parse_grammar(grammar.to_toml(), SCHEMES[scheme].labels) == grammar


def test_corpora_without_a_known_scheme_get_a_default_that_fits():
    for scheme in ("tags", "other"):
        assert preset("default", scheme, "en") == preset(default_preset(scheme), scheme, "en")
        with pytest.raises(UserError, match=default_preset(scheme)):
            preset("classic", scheme, "en")
    with pytest.raises(UserError, match=r"Did you mean window-5\?"):
        preset("window5", "ud2", "en")


def test_classic_is_plain_edges_for_the_menus():
    assert all(rule.plain_edge for type in preset("classic", "ud2", "en").types for rule in type.rules)


def test_windows_skip_punctuation_and_take_the_later_word_as_base():
    tokens = parsed("a/NOUN ,/PUNCT b/NOUN big/ADJ c/NOUN", "d/NOUN")
    assert lemma_pairs(preset("window-1", "tags", "en"), tokens, "n-n") == ["b + a"]
    assert lemma_pairs(preset("window-1", "tags", "en"), tokens, "adj-n") == ["b + big", "c + big"]
    assert lemma_pairs(preset("window-2", "tags", "en"), tokens, "n-n") == ["b + a", "c + b"]
    assert lemma_pairs(preset("sentence", "tags", "en"), tokens, "n-n") == ["b + a", "c + a", "c + b"]
