import html
import io
import json
import re
from urllib.parse import urljoin

import numpy as np
import pytest
from click.testing import CliRunner
from django.contrib.auth.models import User
from django.db import transaction

from collex_site.commands.sketch import sketch as sketch_command
from collocations.databases.definitions import preset_for, save_database
from collocations.databases.tables import open_tables
from collocations.entries.models import Candidate, Judgement
from collocations.entries.signals import decided
from collocations.evaluation import rankers
from collocations.evaluation.gold_lists import delete_gold_list, save_gold_list
from collocations.queries.lists.pair_list import pair_list
from collocations.queries.options import Scoring
from collocations.saved_views.models import SavedView
from collocations.saved_views.reading import team_view
from collocations.saved_views.saving import make_team_view
from collocations.scoring.precedents import Precedents, pair_keys
from corpora.base.errors import UserError
from corpora.jobs.running import run_next
from corpora.models import Job
from tests.collocations.evaluation.texts import COMMON, LIKED, NOUNS, PREFERENCES, PREFERENCES_GOLD, phrase
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


def sketch(client, word, **options):
    response = client.get(
        "/api/v1/corpora/test/sketch", {"word": word, "measure": "learned", "top": 99} | options
    )
    assert response.status_code == 200, response.content
    return response.json()


def scores(client, word, **options):
    (column,) = (each for each in sketch(client, word, **options)["columns"] if each["type"] == "adj-n")
    return {item["word"]: item["score"] for item in column["items"]}


def state(corpus):
    return rankers.state_of(rankers.rankers_of(corpus).get())


def test_a_pair_is_no_precedent_for_itself():
    vectors = np.eye(4, dtype=np.float32)
    kind, words = np.zeros(3, np.int64), np.array([[0, 1, 0], [2, 2, 3]])
    precedents = Precedents.of(np.sort(pair_keys(kind, words)[:1]), vectors)
    by_base, by_collocate = (precedents.features(kind, words, np.ones((2, 3)), side)[0] for side in (0, 1))
    assert (by_base.tolist(), by_collocate.tolist()) == ([2], [1])


def test_a_gold_list_teaches_a_measure_like_any_other(client):
    corpus = make_corpus(PREFERENCES)
    assert sketch(client, NOUNS[0])["measure"] == "t-score"
    assert b'value="learned"' not in client.get("/corpora/test/sketch").content
    gold, _ = save_gold_list(corpus, "preferences.csv", io.BytesIO(PREFERENCES_GOLD.encode()))
    ranker = rankers.teach(corpus, "default", "lemma", gold)
    run_jobs()

    trial = state(corpus).served
    assert trial.learned > 90 > 60 > trial.default
    assert f"learned (+{trial.gain:.1f})" in client.get("/corpora/test/sketch").text
    found = scores(client, NOUNS[0])
    assert set(list(found)[:3]) == set(LIKED)
    assert scores(client, NOUNS[0], min_freq=2).items() < found.items()
    assert scores(client, LIKED[0])[NOUNS[0]] == found[LIKED[0]]
    listed = pair_list(open_tables(corpus, "default"), "adj-n", Scoring(measure="learned")).rows()
    assert {row[2]: row[9] for row in listed if row[0] == NOUNS[0]} == found
    row = f"word={NOUNS[0]}&type=adj-n&collocate=keen&measure=learned"
    assert "learned score" in client.get(f"/corpora/test/sketch/scores?{row}").text
    with pytest.raises(UserError, match="is trained on"):
        delete_gold_list(gold)

    # New words shift every id. The old model serves until the new one is ready.
    old_key = rankers.rankers_of(corpus).get().key
    add_files(corpus, {"more.conllu": conllu(phrase("aaa", "aab"), phrase("aaa", NOUNS[0]))}, run=False)
    while run_next(kinds=["read", "parse", "publish", "build"]):
        pass
    found = scores(client, NOUNS[0])
    assert "aaa" in found and set(list(found)[:3]) == set(LIKED)
    run_jobs()
    assert rankers.rankers_of(corpus).get().key not in (None, old_key)

    make_team_view(corpus, {"measure": "learned", "top": 7})
    rankers.forget(ranker)
    assert team_view(corpus).settings == {"top": 7}
    assert sketch(client, NOUNS[0])["measure"] == "t-score"


def test_where_nothing_is_learned_the_default_measure_ranks(client):
    client.force_login(owner := User.objects.create_superuser("owner"))
    corpus, word = make_corpus(PREFERENCES, owner=owner), f"word={NOUNS[0]}"
    save_database(corpus, "other", preset_for(corpus, "classic"))
    gold, _ = save_gold_list(corpus, "preferences.csv", io.BytesIO(PREFERENCES_GOLD.encode()))
    rankers.teach(corpus, "default", "lemma", gold)
    run_jobs()
    make_team_view(corpus, {"measure": "learned", "min_score": 50})

    def answer(query):
        return client.get(f"/api/v1/corpora/test/{query}").json()

    assert answer(f"sketch?{word}&view=team")["measure"] == "learned"
    assert "Ranked by" not in client.get(f"/corpora/test/sketch?{word}").text
    for elsewhere in ("unit=form", "database=other"):
        assert answer(f"sketch?{word}&view=team&{elsewhere}") == answer(f"sketch?{word}&{elsewhere}")
        page = client.get(f"/corpora/test/sketch?{word}&{elsewhere}").text
        assert "Ranked by t-score, with no threshold on the score." in page
        links = re.findall(r'href="([^"]*measure=learned[^"]*)"', page)
        for path, _, query in {each.partition("?")[0]: each.partition("?") for each in links}.values():
            link = urljoin("/corpora/test/sketch", f"{path}?{html.unescape(query)}")
            assert client.get(link).status_code == 200, link
        for path in ("diagram", "expectation", "pairs"):
            assert (
                "Ranked by t-score"
                in client.get(f"/corpora/test/{path}?{word}&measure=learned&{elsewhere}").text
            )
        assert answer(f"pairs/expectation?measure=learned&{elsewhere}")["measure"] == "t-score"
    comparison = f"difference?{word}&measure=learned&min_score=50&against=test/other"
    assert answer(comparison) == answer(f"difference?{word}&against=test/other")
    assert "Ranked by log-dice" in client.get(f"/corpora/test/{comparison}").text
    told = CliRunner().invoke(
        sketch_command, ["test", NOUNS[0], "--view", "team", "--unit", "form", "--json"]
    )
    assert json.loads(told.stdout)["measure"] == "t-score" and "Ranked by t-score" in told.stderr

    # The view outlives the database that had the model.
    SavedView.objects.update(database=corpus.databases.get(name="other"))
    call = {"corpname": "test", "lemma": NOUNS[0], "format": "json"}
    assert COMMON[0] in [item["word"] for item in client.get("/bonito/run.cgi/wsketch", call).json()["Items"]]
    client.post("/api/v1/corpora/test/headwords", {"text": NOUNS[0]}, "application/json")
    client.post("/api/v1/corpora/test/drafting", {}, "application/json")
    run_jobs()
    assert COMMON[0] in [each["collocate"] for each in corpus.drafts.get().collocations]


def decide(corpus, user, nouns, verdicts):
    for noun in nouns:
        with transaction.atomic():
            for adjective, verdict in verdicts.items():
                row = {"word": noun, "pos": "NOUN", "type": "adj-n", "role": "base", "collocate": adjective}
                candidate = Candidate.objects.create(corpus=corpus, collocate_pos="ADJ", rank=0, **row)
                Judgement.objects.create(candidate=candidate, user=user, verdict=verdict)
            decided.send(Candidate, corpus=corpus)


def test_it_learns_from_decisions_as_they_come_in(client):
    corpus, user = make_corpus(PREFERENCES), User.objects.create_user("lexicographer")
    verdicts = dict.fromkeys(LIKED, "accept") | {COMMON[0]: "reject"}
    decide(corpus, user, NOUNS[:4], verdicts)
    assert Job.objects.filter(kind="learn").count() == 1
    run_jobs()
    assert state(corpus).due
    run_jobs(delayed=True)
    assert "there are 4" in state(corpus).obstacle

    decide(corpus, user, NOUNS[4:24], verdicts)
    run_jobs(delayed=True)
    assert (state(corpus).served.accepted, state(corpus).served.rejected) == (72, 24)
    assert set(list(scores(client, NOUNS[-1]))[:3]) == set(LIKED)


def test_it_is_not_offered_if_the_default_is_as_good(client):
    corpus = make_corpus(PREFERENCES)
    rows = "".join(f"{noun},{COMMON[number % 4]},adj-n\n" for number, noun in enumerate(NOUNS))
    gold, _ = save_gold_list(corpus, "plain.csv", io.BytesIO(f"headword,collocate,type\n{rows}".encode()))
    rankers.teach(corpus, "default", "lemma", gold)
    run_jobs()
    assert (state(corpus).latest.default, state(corpus).offered) == (100, False)
    assert sketch(client, NOUNS[0])["measure"] == "t-score"
