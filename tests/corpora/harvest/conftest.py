from contextlib import ExitStack

import pytest

from corpora.base import limits
from corpora.harvest import turns
from corpora.harvest.access import AccessChanges, change_access, web_access
from tests.corpora.web.conftest import client, owner, stranger  # noqa: F401
from tests.support.sites import Site


@pytest.fixture
def site(monkeypatch):
    """Starts sites, which need no pauses."""
    for name in ("WEB_PAUSE", "WEB_SERVICE_PAUSE"):
        monkeypatch.setattr(limits, name, 0)
    monkeypatch.setattr(turns, "PAUSE_BEFORE_RETRY", 0)
    with ExitStack() as stack:
        yield lambda *pages, **options: stack.enter_context(Site(*pages, **options))


@pytest.fixture
def allowed(site, transactional_db):
    """Starts sites as named intranet hosts, with web access on."""

    def start(pages=None):
        started = site(pages)
        hosts = " ".join([*web_access().intranet, started.host])
        change_access(AccessChanges(enabled=True, intranet=hosts, mediawiki=f"{started.url}/w/api.php"))
        return started

    return start
