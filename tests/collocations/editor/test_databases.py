"""Making, changing, exchanging and deleting databases, by page and by API."""

import io
import json
import re

import pytest

from collocations.editor.drafts import Draft
from collocations.grammar import PRESETS, preset
from corpora.base.errors import UserError
from corpora.base.schemes import SCHEMES
from corpora.models import Role
from tests.collocations.editor.texts import SPACY_TEXTS, TEXTS
from tests.support.corpus import make_corpus, run_jobs

pytestmark = pytest.mark.usefixtures("builds_only")

API, PAGES = "/api/v1/corpora/test", "/corpora/test/databases"


def send(client, method, path, **body):
    return client.generic(method, API + path, json.dumps(body), "application/json")


def start_of(response):
    return json.loads(re.search(r'<script id="start"[^>]*>(.*?)</script>', response.text, re.S)[1])


def upload(client, content):
    file = io.BytesIO(content)
    file.name = "house style.toml"
    return client.post(f"{PAGES}/new", {"file": file})


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_preset_survives_the_editor(scheme):
    fitting = 0
    for name in PRESETS:
        for language in ("en", "de", "fr") if name == "default" else ("en",):
            try:
                grammar = preset(name, scheme, language)
            except UserError:
                continue
            draft = Draft.model_validate_json(Draft.of(grammar).model_dump_json())
            assert draft.grammar(SCHEMES[scheme].labels).to_toml() == grammar.to_toml()
            fitting += 1
    assert fitting > 10


def test_a_database_is_listed_from_queue_to_size(editor):
    made = send(editor, "POST", "/databases", name="news", preset="classic", where={"genre": ["news"]})
    assert made.status_code == 201
    assert "Waiting for a worker" in (page := editor.get(PAGES).text)
    assert "every 1s" in page
    run_jobs()
    news = editor.get(f"{API}/databases").json()[1]
    assert (news["status"]["state"], news["preset"], news["tokens"], news["pairs"]) == (
        "ready",
        "classic",
        21,
        5,
    )
    assert "genre: news" in (page := editor.get(PAGES).text)
    assert "every 1s" not in page
    assert b"news,ready,classic" in editor.get(PAGES, {"download": "csv"}).getvalue()


def test_the_second_of_two_editors_is_told(editor):
    read = editor.get(f"{API}/databases/default").json()
    draft, revision = read["draft"], read["database"]["revision"]
    first = send(
        editor, "PUT", "/databases/default", **draft | {"types": draft["types"][:2]}, revision=revision
    )
    assert first.json()["database"]["preset"] == ""
    second = send(editor, "PUT", "/databases/default", **draft | {"skip_repeats": True}, revision=revision)
    assert second.status_code == 409
    assert editor.get(f"{API}/databases/default").json()["draft"] == first.json()["draft"]


def test_a_database_is_not_deleted_over_an_unseen_edit(editor, corpus):
    made = send(editor, "POST", "/databases", name="mine", preset="classic").json()
    seen = made["database"]["revision"]
    send(editor, "PUT", "/databases/mine", **made["draft"] | {"skip_repeats": True}, revision=seen)
    assert editor.post(f"{PAGES}/mine/act", {"action": "delete", "revision": seen}).status_code == 409
    assert editor.delete(f"{API}/databases/mine").status_code == 204
    assert send(editor, "PUT", "/databases/mine", **made["draft"], revision=seen).status_code == 409
    assert corpus.databases.count() == 1


def test_renaming_needs_a_free_name_and_no_build(editor, corpus):
    send(editor, "POST", "/databases", name="new", preset="classic")
    run_jobs()
    assert "already" in editor.post(f"{PAGES}/new/act", {"action": "rename", "name": "default"}).text
    editor.post(f"{PAGES}/new/act", {"action": "rename", "name": "Größe? 100% #1"})
    assert not corpus.jobs.filter(kind="build").exists()
    link = re.findall(r'href="([^"]+/edit)"', editor.get(PAGES).text)[-1]
    assert start_of(editor.get(link))["draft"]["name"] == "Größe? 100% #1"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_exported_grammar_comes_back_the_same(editor, encoding):
    toml = editor.get(f"{PAGES}/default/grammar.toml").getvalue().decode()
    draft = start_of(upload(editor, toml.replace("\n", "\r\n").encode(encoding)))["draft"]
    assert draft["name"] == "house style"
    assert send(editor, "POST", "/databases", **draft).json()["toml"] == toml


def test_a_file_holds_the_choice_of_texts(editor):
    texts = {"where": {"genre": ["law", "news"], "year": ["..1999"]}, "skip_repeats": True}
    send(editor, "POST", "/databases", name="some", preset="classic", **texts)
    toml = editor.get(f"{PAGES}/some/grammar.toml").getvalue()
    assert start_of(upload(editor, toml))["draft"].items() >= texts.items()
    made = send(editor, "POST", "/databases", name="again", toml=toml.decode(), skip_repeats=False).json()
    assert (made["draft"]["where"], made["draft"]["skip_repeats"]) == (texts["where"], False)
    refused = upload(editor, toml.replace(b'"..1999"', b"1999"))
    assert (refused.status_code, "[texts] takes" in refused.text) == (400, True)


def test_a_faulty_file_is_refused_with_its_line(editor):
    response = upload(editor, b"[types.v-n]\nrules = [NOUN <obj VERB]")
    assert (response.status_code, "line 2" in response.text) == (400, True)


def test_another_corpus_lends_its_grammar_only_where_the_labels_fit(editor, corpus):
    make_corpus(TEXTS, "alike")
    make_corpus(SPACY_TEXTS, "unlike")
    assert send(editor, "POST", "/databases", name="lent", copy_of="alike/default").status_code == 201
    refused = send(editor, "POST", "/databases", name="misfit", copy_of="unlike/default")
    assert refused.status_code == 400
    assert re.search(
        r"character \d+ of .*Unknown label “dobj”.*Valid labels: .* obj,", refused.json()["detail"]
    )
    assert start_of(editor.get(f"{PAGES}/new", {"copy": "unlike/default"}))["check"]["mistakes"]
    assert corpus.databases.count() == 2


def test_a_private_corpus_lends_nothing(editor):
    make_corpus(TEXTS, "secret", public=False)
    assert "secret" not in editor.get(PAGES).text
    assert editor.get(f"{PAGES}/new", {"copy": "secret/default"}).status_code == 404
    assert send(editor, "POST", "/databases", name="lent", copy_of="secret/default").status_code == 404


def test_readers_look_and_outsiders_see_nothing(member, corpus):
    reader, outsider = member(Role.LEXICOGRAPHER), member(None)
    for path in ("", "/default/edit", "/default/grammar.toml", "/relations"):
        assert (reader.get(PAGES + path).status_code, outsider.get(PAGES + path).status_code) == (200, 404)
    assert 'id="save"' not in reader.get(f"{PAGES}/default/edit").text
    draft = {"types": [{"key": "a", "rules": ["NOUN amod> ADJ"]}]}
    for tool in ("check", "preview", "coverage"):
        statuses = [
            send(client, "POST", f"/drafts/{tool}", **draft).status_code for client in (reader, outsider)
        ]
        assert statuses == [200, 404]
    for method, path, body in [
        ("POST", "/databases", {"name": "a", **draft}),
        ("PUT", "/databases/default", {"name": "default", "revision": "", **draft}),
        ("PATCH", "/databases/default", {"name": "a"}),
        ("DELETE", "/databases/default", {}),
        ("POST", "/databases/default/stop", {}),
        ("POST", "/databases/default/retry", {}),
    ]:
        assert [send(client, method, path, **body).status_code for client in (reader, outsider)] == [403, 404]
    assert reader.post(f"{PAGES}/default/act", {"action": "stop"}).status_code == 403
    assert reader.get(f"{PAGES}/new").status_code == 403


def test_a_session_changes_nothing_without_its_csrf_token(member):
    client = member(Role.EDITOR, enforce_csrf_checks=True)
    assert send(client, "POST", "/databases", name="a", preset="classic").status_code == 403


def test_bad_input_is_refused_with_its_cause(editor, corpus):
    kind = {"key": "a", "rules": ["NOUN amod> ADJ"]}
    for body, cause in [
        ({"types": []}, "no types"),
        ({"types": [kind, kind]}, "Two types"),
        ({"types": [kind | {"key": ""}]}, "A key has"),
        ({"types": [kind | {"rules": ["NOUN amod> \ud800"]}]}, "string"),
        ({"types": [kind | {"rules": ["x" * 300_000] * 2}]}, "500,000"),
        ({"types": [kind], "name": "a/b"}, "A name needs"),
        ({"types": [kind], "name": "default"}, "already"),
        ({"types": [kind], "where": {"gen\0er": ["law"]}}, "The fields are: genre, year"),
        ({"types": [kind], "where": {"year": ["2050.."]}}, "No text has"),
        ({"preset": "clasic"}, "Did you mean classic"),
        ({"toml": "[types"}, "not valid TOML"),
        ({"copy_of": "nothing"}, "no database"),
    ]:
        response = send(editor, "POST", "/databases", **{"name": "mine"} | body)
        assert (response.status_code, cause in response.json()["detail"]) == (400, True), response.text
    assert corpus.databases.count() == 1


def test_mistakes_come_with_their_places(editor):
    types = [
        {"key": "a", "rules": ["NOUN amod> ADJ"]},
        {"key": "b", "rules": ["* obj> *", "NOUN <dobj VERB"]},
    ]
    found = send(
        editor, "POST", "/drafts/check", types=types, definitions=[{"name": "n", "text": "NOUN|NUON"}]
    ).json()
    places = [
        (each["type"], each["rule"], each["definition"], each["position"]) for each in found["mistakes"]
    ]
    assert places == [(None, None, 0, 5), (1, 1, None, 6)]
    assert found["plain"]["NOUN amod> ADJ"]["base_is_head"]


def test_the_texts_that_pass_are_counted(editor):
    where = {"genre": ["news", "law"], "year": ["1990..1999"]}
    found = send(editor, "POST", "/drafts/selection", where=where).json()
    assert found == {"texts": 2, "tokens": 30, "of_texts": 3, "of_tokens": 41}
