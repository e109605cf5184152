import csv
import io

import pytest
from lxml import etree

from collocations.entries.exports.tbx import NAMESPACE
from collocations.entries.models import Headword
from collocations.queries.terms.abbreviations import abbreviates
from corpora.library.removal import remove_texts
from corpora.models import Corpus, Role
from tests.collocations.entries.conftest import Member
from tests.collocations.queries.terms.texts import EVERYDAY, NAME, SEAL, trade
from tests.support.corpus import conllu, make_corpus


def by_term(found):
    return {item["term"]: item for item in found["items"]}


@pytest.mark.parametrize("scheme", ["ud", "spacy"])
def test_terms_are_subtrees_with_their_variants_gathered(transactional_db, api, scheme):
    make_corpus(EVERYDAY, "everyday")
    make_corpus(trade(scheme))
    terms = by_term(api("terms", against="everyday"))
    seal, valve = terms["rotor seal"], terms["tip speed valve"]
    assert (seal["frequency"], seal["texts"], seal["reference_frequency"]) == (13, 2, 1)
    assert [list(each.values()) for each in seal["variants"]] == [
        ["rotor seal", 4, "spelling"],
        ["rotor-seal", 1, "spelling"],
        ["rotor seals", 8, "inflection"],
    ]
    assert valve["variants"][1:] == [{"term": "TSV", "frequency": 5, "kind": "abbreviation"}]
    assert terms["angle of attack"]["frequency"] == 4
    assert not {"tip speed", "speed valve", "TSV", "pumps grease", "rotor seals"} & set(terms)
    assert max(seal["rank"], valve["rank"]) < min(
        terms[each]["rank"] for each in ("recent years", "Vorna Hulsk")
    )
    for item in terms.values():
        assert api("concordance", q=item["search"], unit="form")["hits"] == item["frequency"]
    assert api("sketch", word="angle of attack")["frequency"] == 4


def test_references_slices_and_filters(corpus, api):
    general = by_term(api("terms"))
    assert (general["rotor seal"]["rank"], general["rotor seal"]["reference_frequency"]) == (1, None)
    assert list(by_term(api("terms", where="part=b", against_where="part=a"))) == ["covert gasket"]
    assert by_term(api("terms", unit="form"))["rotor seals"]["frequency"] == 8
    assert list(by_term(api("terms", pattern="Tsv"))) == ["tip speed valve"]
    assert list(by_term(api("terms", pattern="* of *", length="phrases"))) == ["angle of attack"]
    assert list(by_term(api("terms", min_freq=13, min_texts=2, length="phrases"))) == ["rotor seal"]
    assert api("terms", against="test")["items"] == api("terms", page=99)["items"] == []
    Corpus.objects.filter(name="everyday").update(public=False)
    for view in ("terms", "ngrams", "pairs"):
        assert api(view, 404, against="everyday") == api(view, 404, against="nowhere")


def test_odd_corpora(transactional_db, api):
    make_corpus(conllu("!/PUNCT/0/root"), "bare")
    make_corpus(conllu(SEAL), "unlisted", language="gd")
    assert api("terms", corpus="bare")["items"] == api("ngrams", corpus="bare", n=6)["items"] == []
    assert api("ngrams", corpus="bare", against="unlisted")["items"] == []
    assert "no frequency list" in api("terms", 400, corpus="unlisted")["detail"]
    assert "rotor seal" in by_term(api("terms", corpus="unlisted", against="bare"))


def test_a_removed_text_gives_no_phrase_away(corpus, api):
    assert api("terms", pattern="covert")["terms"] == 1 and api("ngrams", pattern="covert")["ngrams"] == 2
    remove_texts(corpus, corpus.texts.filter(name="third"))
    assert api("terms", pattern="covert")["terms"] == api("ngrams", pattern="covert")["ngrams"] == 0


def test_the_team_judges_and_the_ranking_learns(corpus, api):
    ann, ben = (Member(name, corpus, Role.LEXICOGRAPHER) for name in ("ann", "ben"))

    def listed(**options):
        return by_term(ann.call("get", "terms", **options))

    def lead(terms):
        return terms["seal"]["score"] - terms["angle of attack"]["score"]

    before = listed()
    ann.call("post", "term-judgements", term="Rotor  Seals", verdict="reject", comment="too general")
    assert list(listed(verdict="rejected")) == ["rotor seal"] and lead(listed()) < lead(before) - 0.1
    assert listed(until=0) == before == by_term(api("terms"))
    assert "lexicographers" in api("terms", 400, verdict="rejected")["detail"]
    assert "too general" in ann.page("terms") and "too general" not in Member("reader").page("terms")

    saved = ben.call("post", "term-judgements", term=listed()["rotor seal"]["key"], verdict="accept")
    assert saved["decision"]["verdict"] == listed()["rotor seal"]["verdict"] == "disputed"
    assert ben.call("post", "term-judgements", term="rotor seals", verdict="accept")["judgement"] is None
    ann.call("post", "term-judgements", 409, term="rotor seals", comment="new", was="")
    ann.call("delete", f"term-judgements/{saved['judgement']}", 404)
    assert ben.call("delete", f"term-judgements/{saved['judgement']}")["decision"]["verdict"] == "reject"
    assert list(ann.call("get", "term-decisions")) == ["rotor seals"]


def test_accepted_terms_are_exported_and_listed(corpus):
    ann = Member("ann", corpus, Role.LEXICOGRAPHER)
    for term, verdict in {"tip speed valve": "accept", "pumps": "accept", "rotor seal": "reject"}.items():
        ann.call("post", "term-judgements", term=term, verdict=verdict)
    header, *rows = csv.reader(io.StringIO(ann.page("terms", download="csv", top=1).lstrip("\ufeff")))
    assert header[:4] == ["term", "frequency", "reference_frequency", "score"]
    assert [row[0] for row in rows] == list(by_term(ann.call("get", "terms")))

    tbx = etree.fromstring(ann.page("terms", download="tbx").encode())
    concepts = [
        [each.text for each in entry.iter(f"{{{NAMESPACE}}}term")] for entry in tbx.iter("{*}conceptEntry")
    ]
    assert ["tip speed valve", "TSV"] in concepts and len(concepts) == len(rows) - 1

    ann.client.post("/corpora/test/entries/from-terms?verdict=accepted", {"count": 100})
    assert set(Headword.objects.values_list("word", "pos")) == {("tip speed valve", "NOUN"), ("pump", "NOUN")}


def test_keywords_and_pairs_see_through_another_parsers_annotation(corpus, api):
    keywords = [item["word"] for item in api("words", against="everyday")["items"]]
    assert "valve" in keywords and "grease" not in keywords
    pairs = api("pairs", type="adj-n", against="everyday", unit="form")["items"]
    assert [(each["base"], each["cofreq"], each["other_cofreq"]) for each in pairs] == [
        ("gasket", 6, 0),
        ("years", 4, 6),
    ]


def test_abbreviations_have_every_initial():
    assert all(
        map(
            abbreviates,
            ["ghg", "coe", "hawts"],
            ["greenhouse gas", "cost of energy", "horizontal-axis wind turbine"],
        )
    )
    assert not any(
        map(abbreviates, ["wt", "eu", "npv"], ["large wind turbine", "european trade union", "net present"])
    )


def test_phrases_keep_their_own_capitals_and_agreement(transactional_db, api):
    body = "voir/VERB/0/root Union/PROPN/1/obj Postale:postal/ADJ/2/amod"
    plain = "voir/VERB/0/root service/NOUN/1/obj postale:postal/ADJ/2/amod"
    plural = "voir/VERB/0/root {}/NOUN/1/obj vertes:vert/ADJ/2/amod/Number=Plur"
    energy = [plural.format("énergie"), *[plural.format("énergies:énergie")] * 2]
    make_corpus(conllu(*[body] * 2, *[plain] * 5, *energy), language="fr")
    assert {"Union Postale", "énergies vertes"} <= set(by_term(api("terms")))


def test_a_contraction_is_no_keyword_against_a_corpus_that_splits_it(transactional_db, api):
    split = "1-2\tau" + "\t_" * 8 + "\n" + conllu("à/ADP/3/case le/DET/3/det marché/NOUN/0/root")
    make_corpus(split * 30, "split", language="fr")
    make_corpus(conllu(*["au/ADP/2/case port/NOUN/0/root ./PUNCT/2/punct"] * 30), language="fr")
    assert [item["word"] for item in api("words", against="split")["items"]] == ["port"]


def test_a_lemma_that_the_parser_made_up_is_not_shown(transactional_db, api):
    make_corpus(conllu("braking:brak/VERB/0/root", "ratified:ratify/VERB/0/root"))
    assert set(by_term(api("terms"))) == {"braking", "ratify"}


def scores(api, *terms, **options):
    found = by_term(api("terms", **options))
    return [found[term]["score"] for term in terms]


def alone(*nouns):
    return [f"the/DET/2/det {noun}/NOUN/0/root" for noun in nouns]


def test_a_rare_word_gains_from_key_relatives(transactional_db, api):
    make_corpus(conllu(*alone("zorbage", "quilvage", *["zorber"] * 9)))
    related, lone = scores(api, "zorbage", "quilvage")
    assert related > lone + 1


def test_a_word_loses_if_the_reference_has_it_in_many_texts(transactional_db, api):
    texts = (conllu(*alone("quilvage", *["cat"] * 20), text=f"t{at}") for at in range(9))
    make_corpus("".join(texts) + conllu(*alone("zorbage") * 9, text="last"), "other")
    make_corpus(conllu(*alone("zorbage", "quilvage")))
    in_one, in_many = scores(api, "zorbage", "quilvage", against="other")
    assert in_one > in_many + 1.8  # Its burst alone gives it a lead of 1.6.


def test_a_word_among_names_loses(transactional_db, api):
    prose = alone("cat") * 60
    make_corpus(conllu(*prose, *alone("zorbage"), *prose, *[NAME] * 40, *alone("quilvage"), *[NAME] * 40))
    in_prose, among_names = scores(api, "zorbage", "quilvage")
    assert in_prose > among_names + 1
