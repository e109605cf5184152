import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.utils import timezone

from collex_site.accounts.tokens import create_token, holder
from corpora.library.access import named, role_of
from corpora.models import Corpus, Role
from corpora.sharing.models import Invitation
from tests.collex_site.access.support import member
from tests.support.server import PASSWORD

CHANGE = "/corpora/shared/team/change"


@pytest.fixture
def corpus(owner):
    return Corpus.objects.create(name="shared", language="en", owner=owner)


def shown_link(response):
    return re.search(r'id="secret" type="text" value="http://testserver([^"]+)', response.text)[1]


def invite(client, role="lexicographer"):
    return shown_link(client.post(CHANGE, {"action": "invite", "role": role}, follow=True))


def join(link, name):
    client = Client()
    return client, client.post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def role(name):
    return role_of(User.objects.get(username=name), named("shared"))


def test_a_link_makes_one_account_however_many_use_it_at_once(corpus, as_owner):
    link = invite(as_owner)
    assert link.split("/")[-2] not in str(Invitation.objects.values().get())
    assert "shared" in Client().get(link).text
    assert "already exists" in join(link, "Owner")[1].text

    def use(number):
        try:
            return join(link, f"user{number}")[1].status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(use, range(4))) == [302, 404, 404, 404]
    assert role(User.objects.exclude(username="owner").get().username) == Role.LEXICOGRAPHER


def test_a_link_joins_an_existing_account_and_is_not_spent_on_one_that_has_the_role(corpus, as_owner):
    link = invite(as_owner)
    member(corpus, "editor", Role.EDITOR).post(link)
    as_owner.post(link)
    member(corpus, "reader", Role.READER).post(link)
    assert [role("editor"), role("reader")] == [Role.EDITOR, Role.LEXICOGRAPHER]
    assert not Invitation.objects.exists()


@pytest.mark.parametrize("end", ["revoked", "expired", "sender deactivated", "handed over"])
def test_a_link_that_has_ended_tells_nothing(corpus, as_owner, end):
    link = invite(as_owner)
    if end == "revoked":
        as_owner.post(CHANGE, {"action": "revoke", "invitation": Invitation.objects.get().pk})
    elif end == "expired":
        Invitation.objects.update(expires=timezone.now())
    elif end == "sender deactivated":
        User.objects.update(is_active=False)
    else:
        member(corpus, "heir", Role.READER)
        as_owner.post(CHANGE, {"action": "hand-over", "username": "heir"})
    response = join(link, "late")[1]
    assert response.status_code == 404
    assert "shared" not in response.text
    assert not User.objects.filter(username="late").exists()


def test_sharing_leaving_and_handing_over(corpus, as_owner):
    first, second = member(corpus, "first", None), member(corpus, "second", Role.READER)
    as_owner.post(CHANGE, {"action": "hand-over", "username": "first"})
    as_owner.post(CHANGE, {"action": "role", "username": "first", "role": "owner"})
    as_owner.post("/corpora/shared/team/leave")
    assert [role("owner"), role("first")] == [Role.OWNER, None]

    as_owner.post(CHANGE, {"action": "role", "username": " first ", "role": "editor"})
    second.post("/corpora/shared/team/leave")
    as_owner.post(CHANGE, {"action": "hand-over", "username": "first"})
    assert [role("owner"), role("first"), role("second")] == [Role.EDITOR, Role.OWNER, None]
    assert first.delete("/api/v1/corpora/shared/members/owner").status_code == 204
    assert role("owner") is None


def test_a_public_corpus_does_not_name_its_team(corpus):
    Corpus.objects.update(public=True)
    insider, outsider = member(corpus, "insider", Role.READER), member(corpus, "guest", None)
    for path in ("/corpora/shared/team", "/api/v1/corpora/shared/members"):
        assert "insider" in insider.get(path).text
        assert "insider" not in outsider.get(path).text + Client().get(path).text


def test_an_administrator_invites_resets_and_deactivates(corpus, owner, as_owner, admin_client):
    def act(action, name="owner"):
        return admin_client.post("/accounts/people/", {"action": action, "username": name}, follow=True)

    newcomer, _ = join(shown_link(act("invite")), "new")
    assert newcomer.get("/accounts/people/").status_code == 403
    act("promote", "new")
    assert newcomer.get("/accounts/people/").status_code == 200
    act("demote", "admin")
    assert User.objects.get(username="admin").is_superuser

    link, secret, forgetful = shown_link(act("reset")), create_token(owner, "script"), Client()
    forgetful.post(forgetful.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert User.objects.get(username="owner").check_password(PASSWORD)
    assert [client.get("/corpora/shared/team").status_code for client in (forgetful, as_owner)] == [200, 404]
    assert (Client().get(link).status_code, holder(secret)) == (404, None)

    act("take-over")
    assert role("admin") is None
    act("deactivate")
    act("take-over")
    assert forgetful.get("/corpora/shared/team").status_code == 404
    assert role("admin") == Role.OWNER


def test_adding_a_member_again_lowers_no_role(corpus, as_owner):
    member(corpus, "colleague", Role.EDITOR)
    user, page = User.objects.get(username="colleague"), as_owner.get("/corpora/shared/team").text
    form = {"action": re.search(r'value="(\w+)">Add<', page)[1], "username": "colleague", "role": "reader"}
    told = as_owner.post(CHANGE, form, follow=True).text
    assert role_of(user, corpus) == Role.EDITOR and "has the role of editor already" in told
    assert as_owner.post("/api/v1/corpora/shared/members", form, "application/json").status_code == 200
    assert role_of(user, corpus) == Role.EDITOR

    # A page from before their removal does not let them back in.
    as_owner.post(CHANGE, form | {"action": "remove"})
    as_owner.post(
        CHANGE, form | {"action": "role", "revision": re.search(r'"revision" value="(.*?)"', page)[1]}
    )
    assert role_of(user, corpus) is None
    for role in ("reader", "editor"):
        as_owner.post(CHANGE, form | {"role": role})
        assert role_of(user, corpus).label == role
