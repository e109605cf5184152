import re

import pytest
from django.test import Client

from collex_site.accounts.models import Token
from collex_site.accounts.tokens import create_token, holder


def bearing(secret):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_stored_hashed_and_revocable(as_owner):
    secret = re.search(
        r"collex_\w+", as_owner.post("/accounts/tokens/", {"name": "script"}, follow=True).text
    )[0]
    assert secret not in as_owner.get("/accounts/tokens/").text
    assert secret[7:] not in str(Token.objects.values().get())
    account = bearing(secret).get("/api/v1/account").json()
    assert account["username"] == "owner"
    assert account["tokens"][0]["last_used"]

    as_owner.post("/accounts/tokens/", {"revoke": account["tokens"][0]["id"]})
    refused = bearing(secret).get("/api/v1/corpora")
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize("secret", ["", "collex_0", "ü"])
def test_a_wrong_token_is_refused_even_beside_a_session(as_owner, secret):
    assert as_owner.get("/api/v1/corpora", headers={"Authorization": f"Bearer {secret}"}).status_code == 401


def test_a_token_opens_no_page_and_dies_with_its_account(owner):
    client = bearing(create_token(owner, "script"))
    assert client.get("/accounts/tokens/").status_code == 302
    owner.is_active = False
    owner.save()
    assert client.get("/api/v1/account").status_code == 401


def test_a_token_in_use_costs_one_read(owner, django_assert_num_queries):
    holder(secret := create_token(owner, "script"))
    with django_assert_num_queries(1) as queries:
        assert holder(secret) == owner
    assert queries[0]["sql"].startswith("SELECT")


def test_a_cookie_alone_changes_nothing(owner):
    client, new = Client(enforce_csrf_checks=True), {"name": "a", "language": "en"}
    assert client.post("/api/v1/corpora", new, "application/json").status_code == 401
    client.force_login(owner)
    for headers in ({}, {"Authorization": "Basic YTpi"}):
        assert client.post("/api/v1/corpora", new, "application/json", headers=headers).status_code == 403
    assert client.get("/api/v1/corpora").json() == []
    client.get("/accounts/tokens/")
    headers = {"X-CSRFToken": client.cookies["csrftoken"].value}
    assert client.post("/api/v1/corpora", new, "application/json", headers=headers).status_code == 201


def test_the_description_names_tokens_and_failures_and_has_a_page(client, db):
    description, page = client.get("/api/v1/openapi.json").json(), client.get("/api/v1/docs").text
    assert description["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    for path, operations in description["paths"].items():
        assert f"<code>{path.removeprefix('/api/v1')}</code>" in page
        assert all(each["responses"].keys() >= {"400", "401", "404"} for each in operations.values())
    assert "detail" in client.get("/api/v1/nowhere").json()
