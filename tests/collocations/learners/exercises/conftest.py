import io

import pytest
from django.contrib.auth.models import User
from django.test import Client

from collocations.learners.levels.word_lists import save_word_list
from tests.collocations.learners.exercises.texts import LEVELS, TEXTS
from tests.support.corpus import make_corpus


@pytest.fixture
def corpus(transactional_db):
    """The public corpus "test", with levels."""
    made = make_corpus(TEXTS, owner=User.objects.create_superuser("teacher"))
    save_word_list(made, "levels.csv", io.BytesIO(LEVELS.encode()))
    return made


@pytest.fixture
def teacher(corpus):
    (client := Client()).force_login(corpus.owner)
    return client


@pytest.fixture
def api(teacher):
    def ask(path, method="get", status=200, **given):
        sent = {} if method == "get" else {"content_type": "application/json"}
        response = getattr(teacher, method)(f"/api/v1/corpora/test/{path}", given, **sent)
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    return ask
