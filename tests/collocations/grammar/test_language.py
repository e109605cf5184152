import pickle
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from collocations.grammar import (
    GrammarError,
    Matcher,
    PlainEdge,
    grammar_from_data,
    parse_grammar,
    plain_edge,
)
from corpora.base.schemes import SCHEMES
from tests.collocations.grammar.support import grammar_of, hits, parsed

UD = SCHEMES["ud2"].labels
FILE = '[types.v-n]\nlabel = "verb + noun"\nrules = ["NOUN|PROPN <obj VERB", "NOUN|PROPN <nsubj:pass VERB"]\n'


def problems(*rules, labels=UD, define=None, **fields):
    with pytest.raises(GrammarError) as error:
        grammar_from_data({"define": define or {}, "types": {"t": {"rules": list(rules), **fields}}}, labels)
    return error.value.problems


def test_a_short_file_gets_headings_and_round_trips():
    grammar = parse_grammar(FILE, UD)
    assert grammar.type("v-n").heading("collocate", "make") == "verb + noun, make as collocate"
    assert parse_grammar(grammar.to_toml()) == grammar
    assert parse_grammar("\ufeff" + FILE.replace("\n", "\r\n")) == grammar


def test_words_in_a_heading_stay_text():
    type = grammar_of("NOUN[has case> {ADP}] <obl VERB", collocate_label="~ {} …").types[0]
    assert type.split
    assert type.heading("collocate", "{}", r"~\1") == r"{} ~\1 …"


def test_all_problems_come_together_with_their_places():
    found = problems("NOUN amod> ADJ", "noun <dobj VERB", "NOUN amod> ADJ[lemm=old]")
    assert [(problem.type, problem.rule, problem.position) for problem in found] == [
        ("t", 1, 0),
        ("t", 1, 6),
        ("t", 2, 15),
    ]
    assert "Did you mean NOUN? Valid tags: ADJ, ADP" in found[0].message
    assert str(found[1]).startswith("Type t, rule 2, character 7 of “noun <dobj VERB”: Unknown label “dobj”")
    assert pickle.loads(pickle.dumps(GrammarError(found))).problems == found


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (" ", "empty"),
        ("amod> ADJ", "begins with the base"),
        ("NOUN amod>", "ends with the collocate"),
        ("NOUN", "no step"),
        ("ADJ NOUN", "step is missing"),
        ("NOUN >amod ADJ", "arrow has no label"),
        ("NOUN <nsubj:pas VERB", "Unknown label"),
        ("NOUN (amod> ADJ", "closing )"),
        ("NOUN[Case=Dat <obj VERB", "closing ]"),
        ("NOUN[Lemma=day] <obj VERB", "Did you mean lemma?"),
        ("NOUN[det>] <obj VERB", "has or no"),
        ("NOUN[after] <obj VERB", "before and after"),
        ("NOUN +3..1 VERB", "holds no word"),
        ("NOUN (conj> *){1,99}", "1 to 20"),
        ("NOUN (case> {ADP})? <obl VERB", "exactly one"),
        ("NOUN[no case> {ADP}] <obl VERB", "cannot stand under"),
        ("NOUN[has <obl {VERB}] amod> ADJ", "own dependent"),
        ("NOUN <obj VERB[has conj> *[before base]]", "cannot stand under"),
        ("@noun <obj VERB", "Unknown name"),
        ("* (((conj> *)*)*)*", "2,000 parts"),
        pytest.param("* " + "(" * 5000, "nested", id="deep"),
        pytest.param("*[" + "not " * 4000, "nested", id="deep-not"),
        pytest.param("* " + "conj> * " * 10_000, "20,000 characters", id="long"),
    ],
)
def test_a_faulty_rule_gets_its_reason(rule, message):
    assert message in problems(rule)[-1].message


def test_labels_belong_to_a_scheme():
    assert "nsubjpass" in problems("NOUN <nsubj:pass VERB", labels=SCHEMES["spacy"].labels)[0].message
    assert "no labels" in problems("NOUN amod> ADJ", labels=SCHEMES["tags"].labels)[0].message


def test_names_can_neither_loop_nor_explode():
    assert "defined by itself" in problems("* @a *", define={"a": "conj> @b", "b": "(@a)?"})[0].message
    doubling = {"n0": "conj> *"} | {f"n{n}": f"@n{n - 1} @n{n - 1}" for n in range(1, 60)}
    assert "2,000 parts" in problems("* @n59", define=doubling)[0].message
    long_way = {f"n{n}": f"@n{n + 1}" for n in range(400)} | {"n400": "conj> *"}
    assert "nested" in problems("* @n0", define=long_way)[0].message


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("", "no types"),
        ("[types.a]\nrules = [“NOUN amod> ADJ”]", "straight quotes"),
        ("[type.a]", "Did you mean types?"),
        ('[types.a]\nrule = ["* *> *"]', "Did you mean rules?"),
        ('[types."a/b"]\nrules = ["* *> *"]', "A key has"),
        ('[types.a]\nrules = ["* *> *", "* *> {*}"]', "all rules of a type"),
        ('[types.a]\nsymmetric = true\nrules = ["* *> *[after base]"]', "symmetric"),
        pytest.param("a = " + "[" * 100_000, "not valid TOML", id="deep"),
    ],
)
def test_a_faulty_file_gets_its_reason(toml, message):
    with pytest.raises(GrammarError) as error:
        parse_grammar(toml)
    assert message in str(error.value)


def test_plain_edges_go_to_menus_and_back():
    edge = PlainEdge(("NOUN", "PROPN"), ("obj:*", "iobj"), False, ())
    assert str(edge) == "NOUN|PROPN <obj:*|iobj *"
    assert grammar_of(str(edge)).types[0].rules[0].plain_edge == edge
    assert plain_edge(" *  amod> ADJ") == PlainEdge((), ("amod",), True, ("ADJ",))
    for rule in ("NOUN amod> ADJ[after]", "NOUN +1 ADJ", "@noun amod> ADJ", "NOUN <prep_{} VERB"):
        assert plain_edge(rule) is None


PIECES = (
    "NOUN * * | <obj obj> <* *> <obj:{} next:conj +1 -2..+2 .. next anywhere ( ) )? )* ){2} [ ] { } "
    "{*} , or not "
    'has no before after base lemma= form!= Case= Case={} label= xpos= a* "," " @word @way [] ()'
)
SOUP = st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=2), max_size=7)
TOKENS = parsed("a/NOUN/2/obj:lvc/Case=Dat b/VERB/0/root c/NOUN/2/obj ,/PUNCT/3/conj")


@settings(max_examples=1500)
@given(
    st.sampled_from(["{}", "* {} *", "* <obj {}", "*[{}] *> *", "* *> *[has {}]", "* ({})? *> *"]),
    SOUP,
    st.sampled_from(["", " "]),
)
def test_any_text_is_a_rule_that_runs_or_a_grammar_error(frame, pieces, space):
    rule = frame.format(space.join(pieces))
    try:
        grammar = grammar_of(rule, define={"word": "NOUN", "way": "conj> *"})
    except GrammarError as error:
        assert all(0 <= problem.position <= len(rule) for problem in error.problems)
    else:
        found = hits(Matcher(grammar, TOKENS.lexicon), TOKENS)
        assert len(found) == len(set(found))
        assert parse_grammar(grammar.to_toml()) == grammar


KEYS = st.sampled_from(["types", "define", "rules", "label", "symmetric", "split_joins", "a", ""])
VALUES = st.recursive(
    st.booleans() | st.integers() | st.sampled_from(["", "NOUN", "* *> *"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@settings(max_examples=150)
@given(st.dictionaries(KEYS, VALUES, max_size=3), VALUES)
def test_any_table_is_a_grammar_or_a_grammar_error(table, value):
    for data in (table, {"types": {"a": table}}, {"define": table, "types": {"a": {"rules": value}}}):
        with suppress(GrammarError):
            grammar = grammar_from_data(data)
            assert parse_grammar(grammar.to_toml()) == grammar


def test_no_break_spaces_are_spaces():
    toml = '[types.a]\nrules = ["NOUN amod> ADJ"]'
    assert parse_grammar(toml.replace(" ", "\xa0")).to_toml() == parse_grammar(toml).to_toml()
