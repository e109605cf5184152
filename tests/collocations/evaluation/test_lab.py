"""The lab's pages and API."""

import csv
import io
from typing import get_args

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from collocations.evaluation.downloads import Name
from collocations.saved_views.reading import team_view
from collocations.saved_views.saving import make_team_view
from corpora.models import Role
from tests.collex_site.access.support import member
from tests.collocations.evaluation.texts import (
    NOUNS,
    PREFERENCES,
    PREFERENCES_GOLD,
    TAKEOVER,
    TAKEOVER_GOLD,
    phrase,
)
from tests.support.corpus import conllu, make_corpus, run_jobs

API, LAB = "/api/v1/corpora/test/lab", "/corpora/test/lab"


@pytest.fixture
def corpus(transactional_db, client):
    client.force_login(owner := User.objects.create_superuser("owner"))
    return make_corpus(TAKEOVER + conllu(phrase("=big", "<b>")), owner=owner)


def upload(client, content=TAKEOVER_GOLD):
    return client.post(f"{API}/gold", {"file": SimpleUploadedFile("gold.csv", content.encode())})


def start(client, status=202, **asked):
    response = client.post(f"{API}/runs", asked, content_type="application/json")
    assert response.status_code == status, response.content
    return response.json()


def test_a_comparison_from_upload_to_the_teams_view(corpus, client):
    gold = upload(client, TAKEOVER_GOLD + "<b>,=big,adj-n,base\nbid,,,\n").json()
    assert gold["pairs"] == 8
    run = start(client, gold=gold["id"], measures=["frequency", ""], min_freq=[1, 11], units=["lemma"])
    api, page = f"{API}/runs/{run['id']}", f"{LAB}/runs/{run['id']}"
    assert "Waiting for a free worker" in client.get(page).text
    assert "not finished" in client.get(f"{api}/settings/0").json()["detail"]
    run_jobs()

    ranked = client.get(api).json()["settings"]
    assert [(each["label"], each["figures"]["recall_at_n"]) for each in ranked] == [
        ("frequency", 50),
        ("t-score", 50),
        ("frequency, cofreq ≥ 11", 25),
        ("t-score, cofreq ≥ 11", 25),
    ]
    assert client.get(f"{api}/test?first=0&second=1").json()["first_better"] == 2
    assert client.get(f"{api}/settings/0").json()["unmatched"][0]["detail"] == "the collocate is empty"
    (found,) = client.get(f"{api}/settings/0/headword?word=Takeover").json()["lists"]
    assert [each["result"] for each in found["candidates"][:3]] == ["hit", "hit", "false alarm"]
    assert (found["hits"], len(found["misses"])) == (3, 4)

    for address in (page, f"{page}/headword?headword=<b>"):
        assert "&lt;b&gt;" in (html := client.get(address).text) and "<b>" not in html
    for name in get_args(Name):
        text = b"".join(client.get(page, {"table": name, "download": "csv"})).decode("utf-8-sig")
        header, *rows = csv.reader(io.StringIO(text))
        assert {len(row) for row in rows} == {len(header)}
        assert name != "pairs" or rows[0][:2] == ["<b>", "'=big"]
    for query in ("first=9", "plot=x", "type=nothing", "sort=id", "longest=0", "download=pdf"):
        assert client.get(f"{page}?{query}").status_code == 400
    assert client.get(f"{api}/settings/-1").status_code == 400
    assert client.get(f"{API}/runs/{10**30}").status_code == 404

    assert client.post(f"{api}/settings/1/adopt").status_code == 204
    assert team_view(corpus).settings == {"measure": "frequency", "min_freq": 11}
    told = client.post(f"{page}/adopt", {"first": 0}, follow=True).text
    assert "now open with: frequency, cofreq ≥ 1, for lemmas" in told
    assert client.delete(f"{API}/gold/{gold['id']}").status_code == 204
    assert client.get(page).status_code == 200


def test_bad_choices_are_explained(corpus, client):
    assert "accepted no pair yet" in start(client, 400)["detail"]
    assert "no column named" in upload(client, "a,b\n1,2\n").json()["detail"]
    gold = upload(client).json()["id"]
    for asked, cause in (
        ({"measures": ["best"]}, "no measure"),
        ({"databases": ["other"]}, "no database"),
        ({"measures": ["all"], "min_freq": list(range(10))}, "580 settings"),
        ({"units": []}, "at least 1"),
    ):
        assert cause in start(client, 400, gold=gold, **asked)["detail"]
    form = {"gold": gold, "databases": "default", "units": "lemma", "measures": "mi", "min_freq": "1, many"}
    assert "must be a whole number" in client.post(LAB, form).text
    run = start(client, gold=gold, measures=["learned"])
    run_jobs()
    assert "Learning takes 10 lists" in client.get(f"{LAB}/runs/{run['id']}").text
    run = start(client, gold=gold, measures=["learned", "mi", "frequency"], units=["lemma", "form"])
    run_jobs()
    found = client.get(f"{API}/runs/{run['id']}").json()
    assert found["status"]["message"].startswith("Left out: lemma, learned; form, learned. Learning takes")
    assert {each["number"]: (each["label"], each["setting"]["measure"]) for each in found["settings"]}[3] == (
        "form, frequency",
        "frequency",
    )


def test_adopting_trains_on_what_was_compared_and_leaves_other_thresholds(transactional_db, client):
    client.force_login(owner := User.objects.create_superuser("owner"))
    corpus = make_corpus(PREFERENCES, owner=owner)
    make_team_view(corpus, {"hide_names": True, "min_score": 3})
    gold = upload(client, PREFERENCES_GOLD).json()["id"]
    run = start(client, gold=gold, measures=["learned"])
    run_jobs()
    assert client.delete(f"{API}/gold/{gold}").status_code == 204
    told = client.post(f"{LAB}/runs/{run['id']}/adopt", follow=True).text
    assert "now open with: learned, no names, for lemmas" in told and "trained on gold.csv" in told
    assert team_view(corpus).settings == {"measure": "learned", "hide_names": True}
    sketch = f"/api/v1/corpora/test/sketch?word={NOUNS[0]}&view=team"
    assert client.get(sketch).json()["measure"] == "t-score"
    run_jobs()
    assert client.get(sketch).json()["measure"] == "learned"


def test_who_may_do_what(corpus, client):
    make_corpus(conllu(phrase("hostile", "takeover")), "secret", owner=corpus.owner, public=False)
    reader, writer = member(corpus, "reader", Role.READER), member(corpus, "writer", Role.LEXICOGRAPHER)
    assert (reader.get(LAB).status_code, reader.get(f"{API}/runs").status_code) == (403, 403)
    assert LAB not in reader.get("/corpora/test/sketch").text
    gold = upload(writer).json()["id"]
    assert "private" in start(writer, 400, gold=gold, databases=["secret/default"])["detail"]
    shared, private = (
        start(client, gold=gold, databases=[name])["id"] for name in ("default", "secret/default")
    )
    run_jobs()

    assert [run["id"] for run in writer.get(f"{API}/runs").json()] == [shared]
    assert writer.get(f"{LAB}/runs/{private}").status_code == 404
    assert client.get(f"{API}/runs/{private}").json()["settings"][0]["figures"]["list_length"] == 1
    assert client.post(f"{API}/runs/{private}/settings/0/adopt").status_code == 400
    assert writer.post(f"{LAB}/runs/{shared}/adopt").status_code == 403
    assert writer.post(f"{LAB}/rankers/train").status_code == 403
    assert writer.delete(f"{API}/runs/{shared}").status_code == 403
    assert client.delete(f"{API}/runs/{shared}").status_code == 204


def test_a_replaced_gold_list_is_kept(corpus, client):
    writer = member(corpus, "writer", Role.LEXICOGRAPHER)
    first = upload(client, TAKEOVER_GOLD + "bid,,,\n").json()
    shorter = SimpleUploadedFile("gold.csv", b"headword,collocate\ntakeover,hostile\n")
    assert "kept as “gold (version 1).csv”" in writer.post(f"{LAB}/gold", {"file": shorter}, follow=True).text
    now, kept = client.get(f"{API}/gold").json()
    assert (now["id"], now["pairs"], kept["pairs"]) == (first["id"], 1, 7)

    old = b"".join(writer.get(f"{LAB}/gold/{kept['id']}?download=csv")).decode()
    assert "bid,,," in old
    assert upload(writer, old).json() == first | {"kept_as": "gold (version 2).csv"}
    assert upload(writer, old).json()["kept_as"] is None


def test_sorting_does_not_change_the_winner(corpus, client):
    run = start(client, gold=upload(client).json()["id"], measures=["frequency"], min_freq=[1, 11])
    run_jobs()
    html = client.get(f"{LAB}/runs/{run['id']}?sort=list_length").text
    banner = html.partition('winner">')[2].partition("</div>")[0]
    assert "<bdi>frequency</bdi>" in banner and 'name="first" value="0"' in banner
    assert html.index('id="plot-1"') < html.index('id="plot-0"')
