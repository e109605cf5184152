from pathlib import Path

from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.client import MULTIPART_CONTENT

import corpora
from collocations.learners.exercises.models import SharedSet
from corpora.models import Membership
from tests.support.corpus import conllu, run_jobs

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


def _poster(corpus):
    (client := Client()).force_login(corpus.owner)

    def post(path, kind="application/json", **body):
        response = client.post(f"/api/v1/corpora/{corpus.name}/{path}", body, kind)
        assert response.status_code < 300, response.text
        return response.json()

    return post


def publish_rain(corpus, editor):
    """As the second edition at /dictionaries/primer/, with all that must stay behind."""
    post, row = _poster(corpus), {"word": "rain", "pos": "NOUN", "type": "adj-n", "collocate": "heavy"}
    post("headwords", text="rain\nsnow", assignee=editor.username)
    post("examples", **row, text="We expect heavy rain.", source="dossier")
    post("judgements", **row, verdict="accept", comment="hushed")
    post("judgements", **row | {"word": "snow"}, verdict="accept")
    post("judgements", **row | {"collocate": "zeppelin"}, verdict="reject")
    corpus.headwords.filter(word="rain").update(status="done")
    post("dictionary/editions", title="covert", slug="primer")
    post("dictionary/editions", title="Primer")


def made_things(corpus, editor, adjective):
    """One of everything, around “rain”. Returns the ids, by what precedes them in a URL."""
    post = _poster(corpus)
    row = {"word": "rain", "pos": "NOUN", "type": "adj-n", "collocate": adjective}
    post("headwords", text="rain", assignee=editor.username)
    post("examples", **row, text=f"We expect {adjective} rain.")
    post("judgements", **row, verdict="accept", comment="hushed")
    post("term-judgements", term="rain", verdict="accept", comment="hushed")
    post("senses", word="rain", pos="NOUN", label="covert")
    post("senses/edits", word="rain", pos="NOUN", action="name", labels=["covert"])
    post("invitations", role="reader", note="hushed")
    post("corrections", word="acid", to_pos="ADJ")
    run_jobs()
    gold = SimpleUploadedFile("covert.csv", f"headword,collocate\nrain,{adjective}\nsnow,heavy\n".encode())
    post("lab/runs", gold=post("lab/gold", MULTIPART_CONTENT, file=gold)["id"], measures=["mi", "t-score"])
    post("lab/rankers")
    dictionary = SimpleUploadedFile("covert.csv", f"headword,collocation\nsnow,{adjective} snow\n".encode())
    post("imports", MULTIPART_CONTENT, file=dictionary)
    run_jobs()
    harvest = corpus.harvests.create(kind="seeds", lines=[adjective], size=9, state="fetched")
    page = {"url": f"https://a.example/{adjective}", "title": adjective, "site": "a.example"}
    harvest.pages.create(url=page["url"], state="kept", metadata=page, text=f"We expect {adjective} rain.")
    SharedSet.objects.create(corpus=corpus, token=f"set{corpus.pk}", title="covert", items=[])
    models = {
        "sets": "exercises.SharedSet",
        "web": "harvest.Harvest",
        "harvests": "harvest.Harvest",
        "texts": "corpora.Text",
        "corrections": "corpora.Correction",
        "invitations": "sharing.Invitation",
        "judgements": "entries.Judgement",
        "term-judgements": "entries.TermJudgement",
        "collocations": "entries.Candidate",
        "senses": "entries.Sense",
        "edits": "entries.SenseEdit",
        "examples": "entries.Example",
        "imports": "entries.Edition",
        "gold": "evaluation.GoldList",
        "runs": "evaluation.Run",
        "rankers": "evaluation.Ranker",
    }
    return {name: apps.get_model(model).objects.earliest("pk").pk for name, model in models.items()}
