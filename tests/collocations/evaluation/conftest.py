import pytest

from collocations.evaluation.gold import read_gold
from tests.support.corpus import make_corpus


@pytest.fixture(scope="module")
def academic(shared, django_db_setup, django_db_blocker):
    """The textbooks and the Academic Collocation List. A module's tests share them, and change nothing."""
    from django.core.management import call_command

    with django_db_blocker.unblock(), (shared / "data/acl.csv").open("rb") as file:
        corpus = make_corpus(shared / "data/academic.conllu.xz", "academic")
        yield corpus, read_gold("acl.csv", file, "en")
        call_command("flush", interactive=False)
