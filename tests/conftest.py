import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.support.server import Collex  # noqa: E402

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

_MARKED_BY_FIXTURES = {
    "browser": {"browser"},
    "processes": {"collex", "server", "_site"},
    "real_data": {"shared"},
}


def pytest_collection_modifyitems(items):
    """A test's fixtures give its markers. One that has none of these is quick."""
    for item in items:
        for marker, fixtures in _MARKED_BY_FIXTURES.items():
            if fixtures.intersection(item.fixturenames):
                item.add_marker(marker)
        if not any(map(item.get_closest_marker, (*_MARKED_BY_FIXTURES, "slow"))):
            item.add_marker("quick")


@pytest.fixture(scope="session")
def django_db_setup(django_db_blocker):
    """A real private cluster in this run's data folder, started by the first test that needs it."""
    from django.db import connections
    from django.test import TransactionTestCase

    from collex_site import bootstrap
    from collex_site.servers import postgres
    from corpora.store import cache_folders
    from tests.support.corpus import empty_database

    with pytest.MonkeyPatch.context() as patch:
        # Nothing here has to outlast a power cut. The programs that tests start still wait for the disk.
        patch.setitem(postgres.OPTIONS, "fsync", "off")
        patch.setattr(cache_folders, "_sync", lambda *paths: None)
        patch.setattr(TransactionTestCase, "_fixture_teardown", staticmethod(empty_database))
        with django_db_blocker.unblock():
            bootstrap.start()
        yield
    with django_db_blocker.unblock():
        connections.close_all()
    postgres.leave()


@pytest.fixture
def unprepared():
    """For tests that change a corpus often, and would spend most of their time on caches they never read."""
    from tests.support.corpus import without_preparing

    with without_preparing():
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder with public corpora and a Stanza model."""
    folder = os.environ.get("COLLEX_TEST_DATA")
    if not folder:
        pytest.skip("Set COLLEX_TEST_DATA to the folder with the test corpora and the Stanza model.")
    return Path(folder).resolve(strict=True)


@pytest.fixture
def collex(tmp_path):
    """An empty installation, for running commands."""
    with Collex(tmp_path / "collex") as installation:
        yield installation


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A running `collex serve` with its administrator. Tests share it, so give corpora unique names."""
    with Collex(tmp_path_factory.mktemp("server")) as installation:
        running = installation.serve()
        running.create_administrator()
        yield running


@pytest.fixture(scope="module")
def browser():
    """Chromium. It lasts one module, since Django refuses queries while Playwright's event loop runs."""
    from playwright.sync_api import sync_playwright

    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=next(filter(None, programs), None))
        yield chromium
        chromium.close()


@pytest.fixture
def browser_errors():
    """What the page's console reported. A test that expects an error, such as a 404, clears the list."""
    return []


@pytest.fixture
def page(browser, browser_errors):
    """A fresh browser page. Script errors, failed requests and CSP violations fail the test."""

    def note(message):
        if message.type == "error":
            browser_errors.append(f"{message.text} ({message.location.get('url')})")

    context = browser.new_context()
    context.set_default_timeout(60_000)
    context.on("console", note)
    context.on("weberror", lambda error: browser_errors.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert browser_errors == []
