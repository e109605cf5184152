import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def django_db_setup(django_db_blocker):
    """A real private cluster in this run's data folder, started by the first test that needs it."""
    from django.db import connections

    from collex_site import bootstrap
    from collex_site.servers import postgres

    with django_db_blocker.unblock():
        bootstrap.start()
    yield
    with django_db_blocker.unblock():
        connections.close_all()
    postgres.leave()


@pytest.fixture(scope="session")
def shared():
    """The folder with public corpora and a Stanza model."""
    folder = os.environ.get("COLLEX_TEST_DATA")
    if not folder:
        pytest.skip("Set COLLEX_TEST_DATA to the folder with the test corpora and the Stanza model.")
    return Path(folder).resolve(strict=True)
