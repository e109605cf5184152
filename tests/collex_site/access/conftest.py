import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.collex_site.access.support import TEXTS


@pytest.fixture
def owner(transactional_db):
    return User.objects.create_user("owner")


@pytest.fixture
def corpus(owner):
    """A private corpus."""
    from tests.support.corpus import make_corpus

    return make_corpus(TEXTS, "weather", owner=owner, public=False)


@pytest.fixture
def as_owner(owner):
    client = Client()
    client.force_login(owner)
    return client
