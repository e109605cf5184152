from pathlib import Path

from django.contrib.auth.models import User
from django.test import Client

import corpora
from corpora.models import Membership
from tests.support.corpus import conllu

DEMO = Path(corpora.__file__).with_name("demo") / "collex-demo.conllu"


def _sentence(verb, adjective, noun):
    return f"We:we/PRON/2/nsubj {verb}/VERB/0/root {adjective}/ADJ/4/amod {noun}/NOUN/2/obj ./PUNCT/2/punct"


TEXTS = conllu(
    *[_sentence("expect", "heavy", "rain")] * 3,
    _sentence("expect", "light", "rain"),
    _sentence("expect", "heavy", "snow"),
    _sentence("expect", "light", "snow"),
    text="forecast",
    genre="news",
) + conllu(
    *[_sentence("collect", "raw", "data:datum")] * 2,
    _sentence("collect", "raw", "data"),
    _sentence("fear", "heavy", "rain"),
    "We:we/PRON/2/nsubj fear/VERB/0/root acid/NOUN/4/amod rain/NOUN/2/obj ./PUNCT/2/punct",
    text="report",
    genre="science",
)


def member(corpus, name, role):
    """A signed-in client. Without a role, an outsider."""
    user = User.objects.create_user(name)
    if role:
        Membership.objects.create(corpus=corpus, user=user, role=role)
    client = Client()
    client.force_login(user)
    return client
