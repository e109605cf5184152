import pytest

from tests.collocations.queries.comparing.conftest import api  # noqa: F401
from tests.collocations.queries.terms.texts import EVERYDAY, trade
from tests.support.corpus import make_corpus


@pytest.fixture
def corpus(transactional_db):
    make_corpus(EVERYDAY, "everyday")
    return make_corpus(trade())
