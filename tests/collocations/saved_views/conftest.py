from tests.collex_site.access.conftest import as_owner, corpus, owner  # noqa: F401
