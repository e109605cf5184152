import numpy as np
import pytest
from django.test import Client

from collocations.counting.blocks import sides
from collocations.databases.definitions import save_database
from collocations.databases.match_index import pair_hits
from collocations.databases.tables import open_tables
from collocations.grammar import parse_grammar
from collocations.grammar.catalogue import citation_grammar
from collocations.queries.citations.citations import cite
from collocations.queries.citations.rows import cite_headword, pair_links
from collocations.queries.citations.shapes import shapes_of
from collocations.queries.options import RowOptions
from collocations.queries.phrases.lookup import named_row
from corpora.base.schemes import SCHEMES
from tests.collocations.queries.citations.texts import TEXTS
from tests.collocations.queries.concordance.conftest import build  # noqa: F401
from tests.support.corpus import run_jobs


@pytest.fixture(scope="module")
def corpora(build):  # noqa: F811
    return {name: build(text, f"cited-{name}", language=name[:2]) for name, text in TEXTS.items()}


def cited(corpus, row, database="default"):
    word, kind, collocate, *preposition = row.split()
    options = RowOptions(
        word=word.replace("_", " "), type=kind, collocate=collocate, preposition="".join(preposition)
    )
    found = named_row(open_tables(corpus, database), options)
    return cite_headword(found.headword, found.cell)


@pytest.mark.parametrize(
    ("name", "row", "citation"),
    [
        ("en", "issue v-n raise", "raise an issue"),
        ("en", "agreement v-n sign", "sign an agreement"),
        ("en", "interest v-prep-n act in", "act in sb's interests"),
        ("en", "promise v-n keep", "keep a promise"),
        ("en", "interest v-n take", "take an interest in sth"),
        ("en", "case adj-n strong", "a strong case"),
        ("en", "tie adj-n strong", "strong ties"),
        ("en", "rate v-n raise", "raise interest rates"),
        ("en", "interest_rate v-n raise", "raise interest rates"),
        ("en", "tax v-n pay", "pay income tax"),
        ("en", "job v-n lose", "lose one's job"),
        ("en", "finger v-n lift", "not lift a finger"),
        ("en", "account v-prep-n take into", "take sth into account"),
        ("en", "chance v-n give", "give sb a chance"),
        ("en", "chance adj-n little", "little chance"),
        ("en", "line v-n cross", "cross the line"),
        ("en", "problem n-v arise", "a problem arises"),
        ("en-spacy", "interest v-n take", "take an interest in sth"),
        ("en-spacy", "fact v-prep-n base on", "be based on facts"),
        ("en-spacy", "court n-poss decision", "the court's decision"),
        ("de", "Rolle v-n spielen", "eine Rolle spielen"),
        ("de", "Rolle adj-n wichtig", "eine wichtige Rolle"),
        ("de", "Erfolg adj-n groß", "ein großer Erfolg"),
        ("de", "Verfügung v-prep-n stellen zu", "etw. zur Verfügung stellen"),
        ("fr", "décision v-n prendre", "prendre une décision"),
        ("fr", "décision adj-n important", "une décision importante"),
        ("fr", "ordre n-prep-n question de", "une question d'ordre"),
        ("fr", "vote v-prep-n passer au", "passer au vote"),
        ("fr", "chance v-n donne", "donner une chance à qn"),
        ("fr", "trait v-n tirer", "tirer un trait entre qch"),
        ("es", "decisión v-n tomar", "tomar una decisión"),
        ("es", "decisión adj-n bueno", "una buena decisión"),
        ("es", "mercado v-prep-n lanzar a", "lanzar algo al mercado"),
        ("cs", "péče v-n věnovat", "věnovat péči"),
        ("tr", "devam v-lvc et", "devam etmek"),
        ("tr", "su v-iobj atla", "suya atlamak"),
        ("tr", "su v-n gör", "gördüm suyu"),
        ("ja", "者 n-n 語", "語学者"),
        ("ko", "살다 v-v 되다", "살게 된다"),
        ("fi", "Suomi n-clause tulla", "tullut Suomi"),
    ],
)
def test_citation_forms(corpora, name, row, citation):
    assert cited(corpora[name], row).citations == [citation]


def test_the_hits_that_show_the_construction(corpora):
    found = cited(corpora["en"], "issue v-n raise")
    assert (found.shows.tolist(), found.exact.tolist()) == ([False, False, True, True], [False] * 3 + [True])


def test_types_that_users_define(corpora):
    grammar = parse_grammar("""
        [types.does]
        rules = ["VERB obj> NOUN"]
        [types.far]
        rules = ["VERB obj> NOUN nmod> NOUN"]
    """)
    save_database(corpora["en"], "own", grammar)
    run_jobs()
    assert cited(corpora["en"], "take does interest", "own").citations == ["take an interest in sth"]
    assert cited(corpora["en"], "take far art", "own").citations == ["take … art"]


def test_the_api_gives_citations_and_variants(corpora):
    path = "/api/v1/corpora/cited-en"
    sketch = Client().get(f"{path}/sketch", {"word": "issue", "type": "v-n", "wordings": 1}).json()
    assert [item["citation"] for item in sketch["columns"][0]["items"]] == ["raise an issue"]
    row = Client().get(f"{path}/longer", {"word": "issue", "type": "v-n", "collocate": "raise"}).json()
    assert row["variants"] == [
        {"citation": "raise an issue", "hits": 1},
        {"citation": "raise issues", "hits": 3},
    ]
    row = (
        Client().get(f"{path}/longer", {"word": "interest rate", "type": "v-n", "collocate": "raise"}).json()
    )
    assert [item["citation"] for each in row["columns"] for item in each["items"]] == [
        "banks raise interest rates"
    ]


@pytest.mark.parametrize(
    ("language", "plain", "spelled"),
    [
        ("en", "a hour a union a idea a unusual a FBI", "an hour a union an idea an unusual an FBI"),
        ("en", "workers's boss's", "workers' boss's"),
        (
            "fr",
            "le homme la hausse de le eau à les gens se aider",
            "l'homme la hausse de l'eau aux gens s'aider",
        ),
        ("es", "se dar de el la agua y hijos", "darse del el agua e hijos"),
        ("de", "in dem zu der von dem", "im zur vom"),
    ],
)
def test_spelling(language, plain, spelled):
    assert shapes_of(language).spelled(plain) == spelled


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_rules_suit_every_scheme(scheme):
    for language in ("en", "de", "fr", "es", "ja"):
        assert "article-definite" in [kind.key for kind in citation_grammar(scheme, language).types]


@pytest.mark.parametrize(("name", "language"), [("de-gsd", "de"), ("languages/ja", "ja")])
def test_every_row_of_a_treebank_has_one_whatever_is_cited_with_it(build, shared, name, language):  # noqa: F811
    corpus = build(shared / "data" / f"{name}.conllu.xz", f"bank-{language}", language=language)
    tables = open_tables(corpus, "default")
    cells = np.concatenate(list(tables.scan("lemma")))
    cells = cells[sides(cells) == 0][:1500]

    def citations(some):
        return cite(tables, *pair_hits(tables, some, "lemma", 100), pair_links(some)).texts

    together = citations(cells)
    assert all(text and text == " ".join(text.split()) and text.isprintable() for text in together)
    assert citations(cells[::7]) == together[::7]
