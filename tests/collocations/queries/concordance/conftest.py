import pytest

from corpora.library.removal import delete_corpus
from tests.support.corpus import make_corpus


@pytest.fixture(scope="module")
def build(django_db_setup, django_db_blocker):
    """Makes corpora that last for a module. Its tests take no database mark, which would wipe them."""
    made = []

    def make(content, name, **options):
        made.append(make_corpus(content, name, **options))
        return made[-1]

    with django_db_blocker.unblock():
        yield make
        for corpus in made:
            delete_corpus(corpus)
