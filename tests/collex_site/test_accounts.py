from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import reverse

from collex_site import folders
from collex_site.accounts import first_administrator
from collex_site.accounts.models import SignInAttempt
from collex_site.kept_secrets import forget_secret, secret
from collex_site.servers.locks import exclusive
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db


def new_account(name, password=PASSWORD):
    return {"username": name, "password1": password, "password2": password}


def sign_in(client, password=PASSWORD, name="editor", **options):
    return client.post(reverse("login"), {"username": name, "password": password}, **options)


def is_signed_in(client):
    return client.get(reverse("password_change")).status_code == 200


@pytest.fixture
def editor():
    return User.objects.create_user("editor", password=PASSWORD)


def test_link_creates_the_administrator_once(client):
    link = first_administrator.link_path()
    assert first_administrator.link_path() == link
    assert client.post(link, new_account("first")).url == reverse("home")
    assert User.objects.get().is_superuser and is_signed_in(client)
    assert first_administrator.link_path() is None
    assert Client().post(link, new_account("second")).status_code == 404

    User.objects.all().delete()
    assert Client().post(link, new_account("second")).status_code == 404


def test_wrong_link_and_weak_password_create_nobody(client):
    link = first_administrator.link_path()
    assert client.post(link[:-2] + "/", new_account("first")).status_code == 404
    assert "too short" in client.post(link, new_account("first", "x1y")).text
    assert not User.objects.exists()
    assert client.get(link).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_link_used_by_several_at_once_makes_one_administrator():
    link = first_administrator.link_path()

    def use(number):
        try:
            return Client().post(link, new_account(f"user{number}")).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(use, range(6))) == [302] + [404] * 5
    assert User.objects.count() == 1


def test_a_secret_is_not_deleted_while_it_is_being_read():
    path = folders.data_dir() / "passing"
    secret(path.name)
    with ThreadPoolExecutor(1) as pool, exclusive(path.name):
        wait([pool.submit(forget_secret, path.name)], timeout=0.2)
        assert path.exists()
    assert not path.exists()


def test_an_upgrade_signs_nobody_out(client, editor):
    client.force_login(editor, "collex_site.accounts.sessions.Backend")
    assert not get_user(client).is_authenticated
    import_module("collex_site.accounts.migrations.0002_standard_sign_in").keep_signed_in(apps, None)
    assert get_user(client) == editor


def test_sign_in_and_out(client, editor):
    assert "wrong" in sign_in(client, "mistyped").text
    assert not is_signed_in(client)
    sign_in(client)
    assert client.get(reverse("logout")).status_code == 405
    assert is_signed_in(client)
    client.post(reverse("logout"))
    assert not is_signed_in(client)


@pytest.mark.parametrize(
    ("wanted", "reached"), [("/healthz", "/healthz"), ("//example.org/", "/"), ("/accounts/login/", "/")]
)
def test_sign_in_returns_only_to_own_pages(client, editor, wanted, reached):
    assert sign_in(client, query_params={"next": wanted}).url == reached


def test_guessing_is_stopped_for_a_while(client, editor):
    assert [sign_in(client, "guess").status_code for _ in range(11)] == [200] * 10 + [429]
    assert sign_in(client).status_code == 429
    assert sign_in(client, headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 429
    assert sign_in(Client(), REMOTE_ADDR="192.0.2.7").status_code == 302

    SignInAttempt.objects.update(time=F("time") - timedelta(minutes=16))
    assert sign_in(client).status_code == 302


def test_guessing_across_accounts_is_stopped(client):
    statuses = [sign_in(client, "guess", f"user{number}").status_code for number in range(51)]
    assert statuses == [200] * 50 + [429]


def test_successful_sign_ins_are_not_limited(client, editor):
    assert {sign_in(client).status_code for _ in range(12)} == {302}


def test_behind_a_proxy_only_its_own_word_gives_the_address(client, editor, settings):
    settings.BEHIND_TLS_PROXY = True
    for number in range(10):
        sign_in(client, "guess", headers={"X-Forwarded-For": f"198.51.100.{number}, 192.0.2.1"})
    assert sign_in(client, headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 429
    assert sign_in(client, headers={"X-Forwarded-For": "192.0.2.2"}).status_code == 302


def test_changing_the_password_signs_other_browsers_out(client, editor):
    other = Client()
    sign_in(client)
    sign_in(other)
    new = "another long password"
    fields = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    assert client.post(reverse("password_change"), fields).status_code == 302
    assert is_signed_in(client) and not is_signed_in(other)
    assert sign_in(other, new).status_code == 302
