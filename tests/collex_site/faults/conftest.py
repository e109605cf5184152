from importlib.resources import files

import pytest

from tests.collex_site.faults.support import TEXT, Gated
from tests.support.tiny_model import tiny_model

TREES = (files("corpora.demo") / "collex-demo.conllu").read_text()


class Site:
    """A running `collex serve` with one worker, used through its API."""

    def __init__(self, collex):
        self.collex, self.server = collex, collex.serve()
        self.visitor = self.server.create_administrator()
        collex.install_gates()

    def serve_again(self):
        self.server = self.collex.serve()
        self.visitor = self.server.sign_in()

    def call(self, method, path, **options):
        response = self.visitor.request(method, f"/api/v1/corpora{path}", **options)
        assert response.ok, response.text
        return response.json() if response.content else None

    def upload(self, name, content):
        """`content` is TREES, or raw text."""
        model = "" if content is TREES else "stanza:tiny"
        self.call("post", "", json={"name": name, "language": "en", "model": model})
        file = ("texts.conllu" if content is TREES else "text.txt", content)
        self.call("post", f"/{name}/files", files={"files": file})

    def status(self, name):
        return self.call("get", f"/{name}")["status"]


@pytest.fixture(scope="package")
def _site(tmp_path_factory):
    with Gated(tmp_path_factory.mktemp("faults")) as collex:
        (leftover := collex.data_dir / "models/.tiny~of-a-killed-command").mkdir(parents=True)
        collex.run("models", "add", tiny_model(), "--name", "tiny")
        assert not leftover.exists()
        yield Site(collex)


@pytest.fixture
def site(_site):
    yield _site
    _site.collex.shut()


@pytest.fixture(scope="package")
def undisturbed(_site):
    """The tables of TEXT and of TREES, by content, from a run without faults."""
    contents = {"text": TEXT, "trees": TREES}
    for name, content in contents.items():
        _site.upload(name, content)
    tables = {content: _site.collex.tables(name) for name, content in contents.items()}
    assert len(_site.collex.parsed("text")) == 3 and all(all(each) for each in tables.values())
    return tables
