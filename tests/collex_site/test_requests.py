import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client, RequestFactory
from django.urls import reverse

from collex_site import error_pages

pytestmark = pytest.mark.django_db


def test_healthz_makes_one_query_even_when_signed_in(admin_client, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert admin_client.get("/healthz").status_code == 200


@pytest.mark.parametrize("path", ["/accounts/login/", "/nowhere"])
def test_pages_send_a_strict_policy(client, path):
    policy = client.get(path)["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy


@pytest.mark.parametrize("path", ["/nowhere", "/corpora/a%00b/sketch"])
def test_unknown_address_gets_a_friendly_page(client, path):
    response = client.get(path)
    assert response.status_code == 404 and "may be mistyped" in response.text


def test_form_without_its_token_gets_a_friendly_page():
    response = Client(enforce_csrf_checks=True).post(reverse("login"))
    assert response.status_code == 403 and "reload the page" in response.text


def test_unknown_host_is_told_the_remedy(client):
    response = client.get("/healthz", headers={"Host": "elsewhere.example"})
    assert response.status_code == 400 and "COLLEX_PUBLIC_URL" in response.text


def test_failure_page_needs_no_database(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "Something went wrong" in error_pages.server_error(RequestFactory().get("/")).text


def test_only_users_can_send_large_bodies(client, admin_client):
    def send(sender):
        return sender.post(reverse("login"), {"file": SimpleUploadedFile("a.txt", b"x" * 2**21)}).status_code

    assert (send(client), send(admin_client)) == (413, 200)


def test_upload_past_the_limit_is_refused_unread(admin_client):
    response = admin_client.post(reverse("login"), CONTENT_LENGTH=str(2**50))
    assert response.status_code == 413 and "collex add" in response.text
