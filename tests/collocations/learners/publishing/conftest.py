import pytest

from corpora.models import Corpus
from tests.collocations.entries.conftest import Member
from tests.collocations.entries.texts import TEXTS
from tests.support.corpus import make_corpus


@pytest.fixture
def corpus(transactional_db):
    return make_corpus(TEXTS, public=False)


@pytest.fixture
def owner(corpus):
    owner = Member("the-owner")
    Corpus.objects.update(owner=owner.user)
    return owner
