from tests.corpora.web.conftest import client, owner, stranger  # noqa: F401
