"""What readers can obtain of the texts, and visitors of the server."""

import csv
import io
import re
from contextlib import ExitStack
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client

from collex_site.accounts.tokens import create_token
from collex_site.cli import main
from corpora.base import limits
from corpora.library import budget
from corpora.library.catalogue import set_limits
from corpora.models import Membership, Role, VisitorBudget
from tests.support.corpus import conllu, make_corpus

API, PAGE = "/api/v1/corpora/books~owner", "/corpora/books~owner"
ROOTS = {"q": '[deprel="root"]'}


@pytest.fixture
def books(owner):
    """Twelve texts of 120 sentences, each of which begins with its own number."""

    def text(book):
        sentences = (f"n{book}x{at}/NOUN/2/nsubj fell:fall/VERB/0/root" for at in range(120))
        return conllu(*sentences, text=f"book-{book}", book=book)

    budget._budget_of.cache_clear()
    yield make_corpus("".join(map(text, range(12))), "books", owner=owner, limited=True)
    budget._budget_of.cache_clear()


def seen(path, client=None, **parameters):
    """The sentences in an answer of any kind."""
    response = (client or Client()).get(path, parameters)
    assert response.status_code == 200, response.getvalue()
    return set(re.findall(r"n\d+x\d+", response.getvalue().decode()))


def test_a_query_has_the_same_few_lines_by_every_route(books):
    file = Client().get(f"{PAGE}/concordance", ROOTS | {"order": "corpus", "download": "csv"})
    rows = list(csv.DictReader(io.StringIO(file.getvalue().decode("utf-8-sig"))))
    assert len(rows) == 12 * 60
    assert "720 of the 1,440 hits" in rows[0]["note"]
    first_text = [int(row["sentence"]) for row in rows if row["source"] == "book-0"]
    assert (len(first_text), max(first_text) > 100) == (60, True)
    assert len(seen(f"{API}/concordance", **ROOTS, where="book=3", top=400)) == 60
    assert len(seen(f"{PAGE}/concordance", **ROOTS, where="book=3", download="csv")) == 60

    for bound in (450, 30):
        set_limits(books, bound, True)
        answer = Client().get(f"{API}/concordance", ROOTS | {"order": "corpus"}).json()
        assert (answer["hits"], len(answer["lines"]), answer["more"]) == (1440, bound, False)
        assert f"at most {bound} lines" in answer["cut"]
        assert f"{bound} of the 1,440 hits" in Client().get(f"{PAGE}/concordance", ROOTS).text
        found = seen(f"{API}/concordance", **ROOTS, order="corpus")
        for order in ("examples", "corpus", "left", "hit", "right"):
            for way in ({"page": 2, "top": 25}, {"top": 1000}, {"exact": 1}, {"seed": 5}, {"sample": 20}):
                found |= seen(f"{API}/concordance", **ROOTS, **way, order=order)
            found |= seen(f"{PAGE}/concordance", **ROOTS, order=order, sample=25, seed=9, download="csv")
        for page in (1, 2, 20):
            found |= seen(f"{PAGE}/concordance", **ROOTS, page=page)
            found |= seen(f"{PAGE}/concordance/examples", **ROOTS, page=page)
            call = {"corpname": books.name, "q": "q" + ROOTS["q"], "pagesize": 300, "fromp": page}
            found |= seen("/bonito/run.cgi/view", **call)
        assert len(found) == bound
        assert len(seen(f"{API}/concordance", q="NOUN <nsubj VERB", order="corpus")) == bound

    assert 0 < len(seen(f"{API}/concordance", **ROOTS, order="corpus", context=20)) <= 30
    for path in (API, PAGE):
        line = {"base": 121, "other": 121, "context": 20}
        assert len(seen(f"{path}/concordance/sentence", **line)) == 7
        assert "3 sentences of context" in Client().get(f"{path}/concordance/sentence", line).text
    assert len(set().union(*(seen(f"{API}/drafts/sentence", seed=seed) for seed in range(60)))) <= 30


def test_a_reader_sees_the_teams_examples_and_all_of_a_few_hits(books, as_owner):
    for query in ({"word": "fall"}, {"q": '[word="n.x1"]', "order": "corpus"}):
        answer = Client().get(f"{API}/concordance", query).json()
        assert answer == as_owner.get(f"{API}/concordance", query).json()
        assert (answer["cut"], len(answer["lines"]) >= 10) == (None, True)


def test_only_readers_are_bound_and_the_owner_lifts_the_limits(books, as_owner):
    def lines(client=None):
        return len(seen(f"{API}/concordance", client, **ROOTS, order="corpus"))

    def stored():
        details = Client().get(API).json()
        return details["reader_lines"], details["visitor_budget"]

    member, user = Client(), User.objects.create_user("member")
    member.force_login(user)
    Membership.objects.create(corpus=books, user=user, role=Role.READER)
    assert (stored(), lines(member), lines(as_owner)) == ((1000, True), 720, 1440)
    Membership.objects.update(role=Role.LEXICOGRAPHER)
    assert lines(member) == 1440
    assert member.patch(API, {"reader_lines": None}, "application/json").status_code == 403
    assert (
        CliRunner().invoke(main, ["concordance", books.name, "fall", "--order", "corpus"]).stdout.count("\n")
        == 1440
    )

    as_owner.patch(API, {"reader_lines": None}, "application/json")
    assert (stored(), lines()) == ((None, True), 1440)
    as_owner.patch(API, {"visitor_budget": False}, "application/json")
    assert as_owner.patch(API, {"reader_lines": 0, "public": False}, "application/json").status_code == 400
    assert stored() == (None, False)

    as_owner.post(f"{PAGE}/settings", {"bound": "on", "lines": "200", "budget": "on"})
    assert (stored(), lines()) == ((200, True), 200)
    assert (
        "from 20 to 100,000"
        in as_owner.post(f"{PAGE}/settings", {"bound": 1, "lines": "x"}, follow=True).text
    )
    assert stored() == (200, True)
    as_owner.post(f"{PAGE}/settings", {"lines": "200"})
    assert stored() == (None, False)

    assert "up to 50 lines" in CliRunner().invoke(main, ["limits", books.name, "--lines", "50"]).stdout
    assert stored() == (50, False)
    CliRunner().invoke(main, ["limits", books.name, "--lines", "all", "--budget"])
    assert stored() == (None, True)


def use_up(client, **given):
    """Opens one sentence after another, until that is refused."""
    for position in range(200):
        response = client.get(f"{API}/concordance/sentence", {"base": position, "other": position}, **given)
        if response.status_code != 200:
            return response
    raise AssertionError("The budget has no end.")


@pytest.fixture
def scarce(monkeypatch):
    monkeypatch.setattr(limits, "VISITOR_SECONDS", 2)
    monkeypatch.setattr(limits, "VISITOR_REFILL", 0.0001)


def test_a_visitor_who_has_used_up_the_budget_is_told_what_to_do(books, owner, as_owner, scarce):
    refusal, sketch = use_up(Client()), "sketch?word=fall"
    assert refusal.status_code == 429
    assert f"budget of work. Try again in {refusal['Retry-After']} second" in refusal.json()["detail"]

    budget._budget_of.cache_clear()  # as in another web process
    page, part = (Client().get(f"{PAGE}/{sketch}", headers=each) for each in ({}, {"HX-Request": "true"}))
    assert (page.status_code, "/accounts/login/?next=" in page.text) == (429, True)
    assert (part.status_code, part.text.endswith("can lift this limit.")) == (429, True)
    assert "budget" in Client().get("/bonito/run.cgi/thes", {"corpname": books.name}).json()["error"]

    token = {"Authorization": f"Bearer {create_token(owner, 'script')}"}
    for client in (as_owner, Client(headers=token), Client(REMOTE_ADDR="192.0.2.7")):
        assert client.get(f"{API}/{sketch}").status_code == 200
    assert {Client().get(path).status_code for path in ("/healthz", "/accounts/login/", "/")} == {200}
    set_limits(books, 1000, False)
    assert Client().get(f"{API}/{sketch}").status_code == 200

    set_limits(books, 1000, True)
    VisitorBudget.objects.update(full_at=F("full_at") - timedelta(seconds=int(page["Retry-After"]) + 1))
    budget._budget_of.cache_clear()
    assert Client().get(f"{API}/{sketch}").status_code == 200


def test_visitors_are_told_apart_by_the_proxys_word_alone(books, scarce, settings):
    def status(forwarded):
        return Client().get(API, headers={"X-Forwarded-For": forwarded}).status_code

    use_up(Client())
    assert status("192.0.2.1") == 429
    settings.BEHIND_TLS_PROXY = True
    use_up(Client(), headers={"X-Forwarded-For": "2001:db8::1"})
    others = ["192.0.2.1", "2001:db8:0:1::1", "2001:db8::2", "192.0.2.1, 2001:db8::1"]
    assert list(map(status, others)) == [200, 200, 429, 429]


def test_work_is_charged_while_a_download_is_sent(books, monkeypatch):
    monkeypatch.setattr(budget, "_LUMP_SECONDS", 0)
    monkeypatch.setattr(limits, "VISITOR_REFILL", 0.00001)
    download = Client().get(f"{PAGE}/concordance", ROOTS | {"download": "csv"})
    before = VisitorBudget.objects.get().full_at
    download.getvalue()
    assert VisitorBudget.objects.get().full_at > before


def test_only_some_of_a_visitors_requests_run_at_once(books, monkeypatch):
    monkeypatch.setattr(budget, "_PATIENCE_SECONDS", 0.01)
    with ExitStack() as running:
        for _ in range(limits.VISITOR_REQUESTS_AT_ONCE):
            assert Client().get(API).status_code == 200
            running.enter_context(budget.Meter(lambda: "127.0.0.1").running())
            budget.admit()
        assert "running at once" in Client().get(API).json()["detail"]
        assert Client(REMOTE_ADDR="192.0.2.7").get(API).status_code == 200
    assert Client().get(API).status_code == 200
