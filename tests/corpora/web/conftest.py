import pytest
from django.test import Client

from tests.support.corpus import conllu

DECISION = "She/PRON/2/nsubj made:make/VERB/0/root a/DET/4/det decision/NOUN/2/obj ./PUNCT/2/punct"
RAIN = "Heavy:heavy/ADJ/2/amod rain/NOUN/3/nsubj fell:fall/VERB/0/root ./PUNCT/3/punct"
TWO_TEXTS = conllu(DECISION, text="council", genre="news") + conllu(RAIN, RAIN, text="Été", genre="fiction")


def signed_in(user, **options):
    client = Client(SERVER_NAME="localhost", **options)
    client.force_login(user)
    return client


@pytest.fixture
def owner(transactional_db, django_user_model):
    return django_user_model.objects.create_superuser("owner")


@pytest.fixture
def client(owner):
    return signed_in(owner)


@pytest.fixture
def stranger(transactional_db, django_user_model):
    return signed_in(django_user_model.objects.create_user("stranger"))
