"""Nobody can read a removed text, however far the indexing and the rebuilding have come."""

from django.test import Client

from collex_site.accounts.tokens import create_token
from collocations.databases.definitions import stop_build
from corpora.jobs.running import run_next
from tests.corpora.web.conftest import RAIN
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs

API = "/api/v1/corpora/news"
JSON = "application/json"
SECRET = "Heavy:heavy/ADJ/2/amod rain/NOUN/3/nsubj hit/VERB/0/root Atlantis/PROPN/3/obj ./PUNCT/3/punct"
QUOTED = "rain hit Atlantis"
ROW = "word=rain&type=adj-n&collocate=heavy"


def test_no_route_quotes_a_removed_text(client, owner):
    def texts(times):
        return conllu(*[SECRET] * times, text="secret") + conllu(RAIN, RAIN, text="open")

    corpus = make_corpus(texts(3), "news", owner=owner)
    client.post(f"{API}/headwords", {"text": "Atlantis"}, JSON)
    assert client.post(f"{API}/drafting", {}, JSON).status_code < 300
    run_jobs()
    lexonomy = f"corpname=news&username=owner&api_key={create_token(owner, 'Lexonomy')}&format=json"
    searches = ["word=rain", "q=heavy+rain", 'q=[lemma="rain"][]', ROW, f"{ROW}&order=examples"]
    searches.append("q=NOUN+amod>+ADJ")
    concordances = [f"{API}/concordance?{search}&context=1" for search in searches]
    routes = [
        *concordances,
        "/corpora/news/concordance?word=heavy",
        "/corpora/news/concordance?word=heavy&format=csv",
        f"{API}/concordance/sentence?base=0&other=1",
        f"{API}/drafts/sentence?words=Atlantis",
        f"{API}/relations",
        f"{API}/entries?word=Atlantis&pos=PROPN",
        f"{API}/repeats",
        f"{API}/export",
        f"/bonito/run.cgi/first?iquery=heavy&{lexonomy}",
    ]

    def quoting():
        return [route for route in routes if QUOTED in client.get(route).getvalue().decode()]

    assert quoting() == routes
    # The tables still have an earlier self of the text.
    add_files(corpus, {"texts.conllu": texts(4)}, run=False)
    assert run_next(kinds=["read"]) and run_next(kinds=["publish"])
    assert quoting() == routes

    client.post("/corpora/news/texts/remove", {"matching": "secret"})
    assert quoting() == []
    assert run_next(kinds=["publish"])
    stop_build(corpus.databases.get())
    client.post(f"{API}/drafting", {}, JSON)
    run_jobs(delayed=True)
    assert client.get(API).json()["state"] == "cancelled" and quoting() == []
    for route in concordances:
        answer = Client().get(route).json()
        assert answer["hits"] == 2 and {line["source"] for line in answer["lines"]} == {"open"}
