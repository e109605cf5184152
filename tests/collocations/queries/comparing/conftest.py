import pytest

from collocations.databases.definitions import preset_for, save_database
from tests.collocations.queries.comparing.texts import TEXTS
from tests.support.corpus import make_corpus, run_jobs, without_preparing


@pytest.fixture
def world(transactional_db):
    """The corpus "test", with a database for each genre."""
    corpus = make_corpus(TEXTS)
    for genre in ("kitchen", "road"):
        save_database(corpus, genre, preset_for(corpus, "default"), where={"genre": [genre]})
    with without_preparing():
        run_jobs()
    return corpus


@pytest.fixture
def api(client):
    def get(view, status=200, corpus="test", **parameters):
        response = client.get(f"/api/v1/corpora/{corpus}/{view}", parameters)
        assert response.status_code == status, response.content
        return response.json()

    return get
