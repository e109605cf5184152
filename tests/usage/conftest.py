import pytest

from collocations.databases.tables import open_tables
from tests.evidence.conftest import build  # noqa: F401
from tests.usage.texts import TEXTS


@pytest.fixture(scope="module")
def small(build):  # noqa: F811
    return build(TEXTS, "used")


@pytest.fixture(scope="module")
def tables(small):
    return open_tables(small, "default")
