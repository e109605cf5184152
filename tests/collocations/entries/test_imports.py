"""Importing dictionaries: our own exports, and other people's."""

import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from collocations.databases.tables import open_tables
from collocations.entries import models
from collocations.entries.decisions import Decision
from collocations.entries.dictionary import all_entries, holdings
from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.exports.formats import FORMATS
from collocations.entries.imports import editions
from collocations.entries.imports.formats import read_dictionary
from collocations.entries.imports.matching import Rows, Wordings
from collocations.entries.keys import Key
from collocations.entries.languages import languages_of
from collocations.entries.quotes import Quote
from collocations.entries.remarks import Reference
from collocations.entries.sheets import entry_sheet
from collocations.entries.translations import united
from collocations.queries.longer.chains import Pair
from corpora.base.errors import UserError
from corpora.models import Job
from corpora.web.downloads import download
from tests.collocations.entries.conftest import API
from tests.collocations.entries.texts import FINAL, HARD, MAKE, TEXTS
from tests.support.corpus import conllu, make_corpus, run_jobs

WORDS = st.sampled_from(["firm", '<b> & "so"', "=1+1", "قرار", "決定 😀", "a: b", "'tis", "x, y"])
LABELS = st.lists(st.sampled_from(["formal", "rare", "Am. E.", "=x"]), max_size=2, unique=True)
HEADWORDS = [("decision", "NOUN"), ("final decision", "NOUN"), ("Zebra", "NOUN"), ("answer", "VERB")]
KEYS = [
    ("v-n", "base", "", "make", "VERB"),
    ("v-prep-n", "collocate", "after", "debate", "NOUN"),
    ("pattern", "base", "", "preposition:of", ""),
    ("", "base", "", "by hand", ""),
    ("adj-n", "base", "", "final", "ADJ"),
]


TRANSLATIONS = st.just({}) | st.dictionaries(
    st.sampled_from(["fr", "pt-br"]), st.lists(WORDS, min_size=1, max_size=2)
)


def remarked(draw, thing):
    thing.translations = united(draw(TRANSLATIONS))
    thing.labels, thing.note = draw(LABELS), draw(WORDS | st.just(""))
    targets = draw(st.lists(st.sampled_from(HEADWORDS), max_size=2, unique=True))
    thing.see = [Reference(word, word.lower(), pos) for word, pos in targets]
    return thing


def quoted(draw, word, unchecked):
    origin = draw(st.sampled_from(["", "typed", "drafted"]))
    # A draft never shows a sentence that somebody has chosen.
    text = f"{'It' if unchecked else 'We'} made {word} decisions."
    marks = [(3, 7), (len(text) - 10, len(text) - 1)][: draw(st.integers(0, 2))]
    typed, drafted = origin == "typed" and not unchecked, origin == "drafted" or unchecked
    made = Quote(text, marks, 1 if marks[1:] else None, draw(WORDS), None, text, unchecked, typed, drafted)
    made.translations = {language: texts[:1] for language, texts in united(draw(TRANSLATIONS)).items()}
    return made


def member(draw, key, unchecked=False):
    if key.type == "adj-n" and not unchecked:
        key = Key.of_pairs(key.headword, [*key.pairs, Pair(*key.headword, "v-n", "", "reach", "VERB")])
    words = draw(st.lists(WORDS, max_size=2, unique=True))
    examples = [quoted(draw, word, unchecked) for word in words]
    made = Collocation(
        None,
        key,
        key.collocate.title(),
        draw(WORDS),
        draw(st.none() | st.integers(1, 9)),
        examples,
        Decision(),
    )
    made.heading, made.unchecked = f"~ + {key.type}".strip(), unchecked
    if unchecked:
        made.translate(None, draw(TRANSLATIONS))
        for later in examples[1:]:  # A draft translates one.
            later.translations = {}
        return made
    made.by_hand, made.reworded = not key.type, draw(st.booleans())
    return remarked(draw, made)


@st.composite
def dictionaries(draw):
    found = []
    for word, pos in sorted(
        draw(st.sets(st.sampled_from(HEADWORDS), min_size=1, max_size=2)), key=lambda each: each[0].lower()
    ):
        found.append(entry := remarked(draw, Entry(word, word.lower(), pos)))
        for number in [*range(1, draw(st.integers(1, 3))), None]:
            sense = Sense(number, draw(WORDS) if number else "")
            if number:
                remarked(draw, sense).definition = draw(WORDS | st.just(""))
            for fields in draw(st.lists(st.sampled_from(KEYS), max_size=3, unique=True)):
                sense.add(draw(WORDS), member(draw, Key(entry.word, pos, *fields)))
            if not entry.unchecked and draw(st.booleans()):
                drafted = member(draw, Key(entry.word, pos, "n-n", "base", "", "court", "NOUN"), True)
                sense.add(drafted.heading, drafted)
                entry.unchecked = True
            entry.senses += [sense] * bool(number or sense.groups)
    return found


def exported(corpus, kind, entries):
    if kind in FORMATS:
        return b"".join(FORMATS[kind].write(corpus, entries))
    return download(kind, entry_sheet("x", entries, languages_of(corpus, entries))).getvalue()


def imported(corpus, user, name, data):
    """Runs the jobs in the caller's transaction."""
    edition = editions.preview(corpus, user, name, io.BytesIO(data), len(data))
    editions.import_job(Job(corpus=corpus, kind="import", subject=edition.pk), lambda share: None)
    return editions.report_of(editions.find_edition(corpus, edition.pk))


def test_our_exports_come_back_without_loss(corpus, editor):
    @settings(max_examples=8, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(dictionaries())
    def check(entries):
        for kind in ("dmlex-json", "dmlex-xml", "tei", "nvh", "csv", "xlsx"):
            with transaction.atomic():
                data = exported(corpus, kind, entries)
                assert not imported(corpus, editor.user, f"d.{kind}", data).skipped
                # The table shows everything, so it also tells of what a format itself would lose.
                for seen in {"csv", kind} - {"xlsx"}:
                    assert (
                        exported(corpus, seen, all_entries(corpus)).decode()
                        == exported(corpus, seen, entries).decode()
                    ), kind
                again = imported(corpus, editor.user, f"d.{kind}", data)
                assert (again.changes, again.notes, again.kept) == (0, [], 0), kind
                transaction.set_rollback(True)

    check()


MORE = conllu(
    "They/PRON/2/nsubj arrived:arrive/VERB/0/root at/ADP/5/case a/DET/5/det decision/NOUN/2/obl",
    "They/PRON/2/nsubj put/VERB/0/root off/ADP/2/compound:prt decisions:decision/NOUN/2/obj",
    "They/PRON/2/nsubj put/VERB/0/root decisions:decision/NOUN/2/obj",
    "decisions:decision/NOUN/0/root of/ADP/3/case courts:court/NOUN/1/nmod",
    "decisions:decision/NOUN/0/root and/CCONJ/3/cc answers:answer/NOUN/1/conj",
)


def test_wordings_find_their_rows(transactional_db):
    wordings = Wordings(open_tables(make_corpus(TEXTS + MORE), "default"))
    rows = Rows(wordings, wordings.headword("decision", "NOUN"))
    wanted = {
        "make a decision": "v-n make",
        "made (sb's) decisions": "v-n make",
        "Reach": "v-n reach",
        "arrive at a decision": "v-prep-n at arrive",
        "put off a decision": "v-n put off",
        "a final decision of sb": "adj-n final",
        "decisions and answers": "and-or answer",
        "make a final decision": "adj-n final make",
        "decision of sth": "pattern",
        **dict.fromkeys(["make a snap decision", "make at a decision", "decision hard", "raw decision"]),
    }

    def named(found):
        key = found.key
        words = [key.type, key.preposition, key.collocate * bool(key.collocate_pos)]
        return " ".join(filter(None, [*words, *(pair.collocate for pair in key.chain)]))

    assert {wording: (found := rows.find(wording)) and named(found) for wording in wanted} == wanted


SENTENCE = "They made a decision."
FOREIGN = {
    "a.json": json.dumps({"entries": [{"headword": "decision", "partsOfSpeech": ["n."],
        "pronunciations": [], "senses": [
        {"definitions": [{"text": "a choice"}], "examples": [{"text": "make a ~"}, {"text": SENTENCE}]}]}]}),
    "a.xml": f"""<entry xmlns="http://docs.oasis-open.org/lexidma/ns/dmlex-1.0"><headword>decision</headword>
        <partOfSpeech tag="n."/><pronunciation/><sense><definition><text>a choice</text></definition>
        <example><text>make a ~</text></example><example><text>{SENTENCE}</text></example></sense></entry>""",
    "b.xml": f"""<TEI><text><body><entry><form type="lemma"><orth>decision</orth></form><etym>Latin</etym>
        <gramGrp><gram type="pos">n.</gram></gramGrp><sense><def>a choice</def>
        <form type="collocation"><orth>make a <oRef/></orth></form>
        <cit type="example"><quote>{SENTENCE}</quote></cit></sense></entry></body></text></TEI>""",
    "a.nvh": "hw: decision\n\tpos: n.\n\taudio: x\n\tsense:\n"
        f"\t\tdef: a choice\n\t\tcolloc: make a ~\n\t\t\tex: {SENTENCE}\n",
    "a.csv": "Our list\n\nHeadword;Part of speech;Definition;Collocation;Example;Page\n"
        f"decision;n.;a choice;make a ~;{SENTENCE};4\n",
}  # fmt: skip


@pytest.mark.parametrize("name", FOREIGN)
def test_other_peoples_files_are_read_alike(name):
    _, [entry], skipped = read_dictionary(name, FOREIGN[name].encode("utf-16"), "en")
    [sense], [each] = entry.senses, entry.collocations
    assert (entry.headword, entry.pos, sense.definition) == ("decision", "n.", "a choice")
    assert (each.wording, [quote.text for quote in each.examples]) == ("make a ~", [SENTENCE])
    assert skipped.total() == 1


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.4", "not a table"),
        (b"a,b\n1,2\n", "headword"),
        (b"<html><p>Hello</p></html>", "no entries"),
        (b"<TEI><entry>", "broken"),
        (b'{"entries": [', "broken"),
        (b'{"entries": [{"headword": 1}]}', "structure"),
        (b"entry: a\n  pos: n\n  oops\n", "line 3"),
        (b"entry: a\n  collocation: b\n    chain: [1]\n", "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        read_dictionary("file", data, "en")


TABLE = """headword,collocation,label,example
decision,make/reach a decision,dated,They made a decision.
,hard ~,,
,a snap decision,,
,final,,
answer,give an answer,,
unicorn,ride a unicorn,,
"""


def send(editor):
    file = SimpleUploadedFile("old.csv", TABLE.encode())
    number = editor.client.post(API + "imports", {"file": file}).json()["id"]
    run_jobs()
    return f"imports/{number}"


def test_an_import_is_previewed_keeps_the_teams_work_and_is_taken_back(corpus, editor, ann):
    ann.judge(HARD, "reject")
    before, path = holdings(corpus), send(editor)
    report = editor.call("get", path)["report"]
    assert [report[name] for name in ("new_entries", "new_collocations", "with_row", "kept")] == [2, 6, 4, 1]
    assert holdings(corpus) == before
    assert "It is rejected." in editor.page(f"entries/{path}")
    assert "in the dictionary" not in ann.page("sketch", word="decision")

    ann.call("post", path, 403)
    editor.call("post", path)
    run_jobs()
    assert editor.call("get", path)["report"] == report
    found = {each["wording"]: each for each in editor.collocations()}
    assert {*found} == {"make a decision", "reach a decision", "a snap decision", "a final decision"}
    assert found["make a decision"]["labels"] == ["dated"]
    assert found["make a decision"]["examples"][0]["marks"] == [[12, 20]]
    assert ann.page("sketch", word="decision").count('aria-label="in the dictionary"') == 4
    assert editor.call("get", send(editor))["report"]["changes"] == 0

    def findings(kind):
        return [each["wording"] for each in ann.call("get", "entries/edition", show=kind)["items"]]

    assert findings("unattested") == ["a snap decision", "ride a unicorn"]
    assert not {*findings("lacking")} & {*found}
    assert "a snap decision" in ann.page("entries/edition", show="unattested", download="csv")
    assert "ride a unicorn" in ann.page("entries/edition", show="unattested")

    ann.judge(MAKE, "accept")
    assert editor.call("delete", path)["staying"] == 1
    assert [each.headword for each in all_entries(corpus)] == ["decision"]
    assert len(editor.collocations()) == 4


def test_taking_back_leaves_nothing(corpus, editor):
    editor.judge(FINAL, "accept")
    before, path = (holdings(corpus), models.Candidate.objects.count()), send(editor)
    editor.call("post", path)
    run_jobs()
    editor.call("delete", path)
    run_jobs()
    assert (holdings(corpus), models.Candidate.objects.count()) == before
    assert "dated" not in editor.page("entries/style")
    assert not models.Finding.objects.exists()


def test_a_list_of_collocates_is_one_collocation_each_and_prints_as_it_came(corpus, editor):
    table = 'headword,collocation\ndecision,"final, hard; rash"\ndecision,"reach a ~ (of, on sth)"\n'
    imported(corpus, editor.user, "old.csv", table.encode())
    found = {each["collocate"]: (each["reworded"], each["by_hand"]) for each in editor.collocations()}
    assert found == {
        "final": (False, False),
        "hard": (False, False),
        "rash": (True, True),
        "reach": (True, False),
    }


def test_a_half_checked_draft_comes_back_in_its_order(corpus, editor):
    editor.call("post", "drafts", word="decision", pos="NOUN")
    order = [each["key"] for each in editor.collocations()]
    editor.judge(order[-1], "accept")
    data = exported(corpus, "tei", all_entries(corpus))
    assert len(order) > 1 and [each["key"] for each in editor.collocations()] == order
    for model in (models.Candidate, models.Draft):
        model.objects.all().delete()
    imported(corpus, editor.user, "d.xml", data)
    assert [each["key"] for each in editor.collocations()] == order
