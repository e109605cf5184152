import json
from itertools import count
from urllib.parse import quote

import pytest
from django.contrib.auth.models import User
from django.test import Client

from corpora.models import Membership, Role
from tests.collocations.entries.texts import TEXTS
from tests.support.corpus import make_corpus
from tests.support.server import wait_for

API = "/api/v1/corpora/test/"
_numbers = count()


class Member:
    """Someone who is signed in, and calls the API as the pages' scripts do."""

    def __init__(self, name, corpus=None, role=None):
        self.user = User.objects.create_user(name)
        if role:
            Membership.objects.create(corpus=corpus, user=self.user, role=role)
        self.client = Client()
        self.client.force_login(self.user)

    def call(self, method, path, status=None, **body):
        if method in ("get", "delete"):
            response = getattr(self.client, method)(API + path, query_params=body)
        else:
            response = getattr(self.client, method)(API + path, body, content_type="application/json")
        assert response.status_code == status if status else response.status_code < 300, response.content
        return json.loads(response.getvalue() or "null")

    def judge(self, row, verdict, **more):
        return self.call("post", "judgements", **row, verdict=verdict, **more)

    def entry(self, word="decision", pos="NOUN"):
        return self.call("get", "entries", word=word, pos=pos)[0]

    def collocations(self, word="decision", pos="NOUN"):
        senses = self.entry(word, pos)["senses"]
        return [each for sense in senses for group in sense["groups"] for each in group["collocations"]]

    def page(self, path, **query):
        response = self.client.get(f"/corpora/test/{path}", query)
        assert response.status_code == 200, response.content
        return response.getvalue().decode()


@pytest.fixture
def corpus(transactional_db):
    return make_corpus(TEXTS)


@pytest.fixture
def ann(corpus):
    return Member("ann", corpus, Role.LEXICOGRAPHER)


@pytest.fixture
def ben(corpus):
    return Member("ben", corpus, Role.LEXICOGRAPHER)


@pytest.fixture
def editor(corpus):
    return Member("editor", corpus, Role.EDITOR)


@pytest.fixture(scope="session")
def colleague(server):
    server.create_user("colleague")
    return server.sign_in("colleague")


@pytest.fixture(scope="session")
def administrator(server):
    return server.sign_in()


@pytest.fixture
def site(server, administrator, colleague, page):
    """The addresses of a fresh corpus's pages and of its API, with the administrator signed in."""
    name = f"Whose? #{next(_numbers)}"
    api = f"/api/v1/corpora/{quote(name)}"
    administrator.post("/api/v1/corpora", json={"name": name, "language": "en"}).raise_for_status()
    administrator.post(f"{api}/files", files={"files": ("texts.conllu", TEXTS)}).raise_for_status()
    administrator.put(f"{api}/members/colleague", json={"role": "lexicographer"}).raise_for_status()
    cookies = administrator.cookies.items()
    page.context.add_cookies([{"name": key, "value": value, "url": server.url} for key, value in cookies])
    wait_for(lambda: colleague.get(f"{api}/sketch?word=decision").ok)
    return server.url + api.removeprefix("/api/v1"), api
