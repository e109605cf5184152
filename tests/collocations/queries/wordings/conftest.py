import pytest

from collocations.databases.tables import open_tables
from tests.collocations.queries.concordance.conftest import build  # noqa: F401
from tests.collocations.queries.wordings.texts import TEXTS


@pytest.fixture(scope="module")
def small(build):  # noqa: F811
    return build(TEXTS, "used")


@pytest.fixture(scope="module")
def tables(small):
    return open_tables(small, "default")
