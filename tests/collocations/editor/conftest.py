import pytest
from django.contrib.auth.models import User
from django.test import Client

from corpora.models import Membership, Role
from tests.collocations.editor.texts import TEXTS
from tests.support.corpus import make_corpus


@pytest.fixture
def builds_only(monkeypatch):
    """Spares the jobs that follow a build, which the editor does not use."""
    monkeypatch.setattr("collocations.databases.builds.announce", lambda build: None)


@pytest.fixture
def corpus(transactional_db):
    return make_corpus(TEXTS, public=False)


@pytest.fixture
def member(corpus):
    """Makes a signed-in client with a role in the corpus, or with none."""

    def sign_in(role, **options):
        user = User.objects.create_user(f"user{User.objects.count()}")
        if role:
            Membership.objects.create(corpus=corpus, user=user, role=role)
        client = Client(**options)
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def editor(member):
    return member(Role.EDITOR)
