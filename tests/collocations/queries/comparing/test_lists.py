import csv
import io
import math

import numpy as np
import pytest

from collocations.counting import selection
from collocations.databases.definitions import preset_for, save_database
from collocations.databases.tables import open_tables
from collocations.queries.lists import strongest
from collocations.queries.lists.word_counts import text_counts
from collocations.queries.words.lookup import find_word
from collocations.scoring.measures import MEASURES, SPREAD
from tests.support.corpus import make_corpus, run_jobs


def listed(found):
    return [item["word"] for item in found["items"]]


def downloaded(client, view, **parameters):
    response = client.get(f"/corpora/test/{view}", parameters | {"download": "csv"})
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_the_word_list_filters_sorts_and_pages(world, api):
    nouns = api("words", pos="noun", top=2)
    assert [(item["word"], item["frequency"], item["texts"]) for item in nouns["items"]] == [
        ("soup", 61, 5),
        ("bread", 40, 5),
    ]
    assert (nouns["words"], nouns["more"]) == (9, True)
    assert api("words", pos="NOUN", top=2, page=2)["items"][0]["rank"] == 3
    assert listed(api("words", sort="texts", top=1)) == ["buy"]
    assert listed(api("words", pos="VERB", min_freq=20, max_freq=20)) == ["stir"]
    assert listed(api("words", pos="VERB,ADJ", min_texts=6)) == ["buy"]
    assert listed(api("words", pattern="sou", unit="form")) == ["soup", "soups"]
    for pattern, words in {
        " RE": ["rent", "repair"],
        "*ty": ["rusty", "salty"],
        "b?s": ["bus"],
        "/(car|VAN)/": ["car", "van"],
        "%*": [],
    }.items():
        assert listed(api("words", pattern=pattern, sort="word")) == words
    assert "regular expression" in api("words", 400, pattern="/(/")["detail"]


def test_a_database_over_some_texts_counts_only_those(world, api):
    assert [(i["frequency"], i["texts"]) for i in api("words", database="road", pattern="buy")["items"]] == [
        (12, 4)
    ]
    assert listed(api("words", database="road", pattern="soup")) == []


def test_keywords(world, api):
    found = api("words", database="kitchen", against="test/road", pos="VERB")
    assert listed(found) == ["stir", "cook", "eat", "serve", "taste"]
    here, there, best = found["tokens"], found["other_tokens"], found["items"][0]
    total = here + there
    cells = ((20, 20 * here), (here - 20, (total - 20) * here), (there, (total - 20) * there))
    assert best["keyness"] == pytest.approx(2 * sum(o * math.log(o * total / e) for o, e in cells))
    by_ratio = api("words", database="kitchen", against="test/road", pos="VERB", keyness="ratio")
    assert by_ratio["items"][0]["keyness"] == pytest.approx(20e6 / here + 1)


def test_downloads_hold_all_rows_and_keep_words_as_text(world, client):
    assert "'=1+1" in [row["word"] for row in downloaded(client, "words", pos="NOUN", top=1)]
    assert len(downloaded(client, "pairs", type="v-n", top=1)) == 34
    sketch = downloaded(client, "sketch/download", word="buy", group=1, measure="frequency")
    assert [sketch[0][name] for name in ("headword", "collocate", "cofreq", "group")] == [
        "buy",
        "soup",
        "6",
        "1",
    ]
    assert downloaded(client, "difference", word="soup", other="car", type="v-n")[0]["word"] == "stir"
    assert downloaded(client, "thesaurus", word="bus")[0]["word"] in ("car", "van")
    assert client.get("/corpora/test/words?download=xlsx").getvalue().startswith(b"PK")


def test_bad_options_are_explained(world, client):
    views = ["difference", "thesaurus", "words", "pairs", "expectation", "diagram", "pairs/expectation"]
    odd = [{"top": "0"}, {"database": "none"}, {"word": "x" * 2000, "pattern": "/[/", "type": "none"}]
    harmless = [
        {"page": "400"},
        {"min_freq": 2**32 - 1},
        {"min_score": "1e300"},
        {"pattern": "\0"},
        {"min_freq": 0},
    ]
    for view in views:
        for path in (f"/corpora/test/{view}", f"/api/v1/corpora/test/{view}"):
            for given in odd:
                assert (
                    client.get(path, {"word": "soup", "other": "car"} | given, follow=True).status_code == 400
                ), (
                    path,
                    given,
                )
            for given in harmless:
                assert client.get(
                    path, {"word": "soup", "other": "car"} | given, follow=True
                ).status_code in (200, 404)


def test_on_real_text_the_shortcuts_change_nothing(transactional_db, shared, monkeypatch):
    corpus = make_corpus(shared / "data/ewt.conllu.xz")
    tables, quick = open_tables(corpus, "default"), 0
    thresholds = [{"min_freq": 1}, {"min_freq": 2, "hide_names": True}, {"min_freq": 4, "min_texts": 3}]
    cases = [{"measure": key + suffix} for key in MEASURES for suffix in ("", SPREAD)]
    cases = [case | {"type": "v-n"} | each for case in cases for each in thresholds]
    cases += [{"measure": key, "type": "v-prep-n", "min_freq": 1} for key in MEASURES]
    cases += [
        {"type": "and-or", "unit": "form"},
        {"type": "n-prep-n", "preposition": "of", "min_word_freq": 30},
        {"type": "adj-n", "measure": "mi", "min_score": 11, "min_freq": 1},
    ]
    for case in cases:
        options = strongest.PairOptions(**case, top=20, page=2)
        page, cells = strongest.page_with_cells(tables, options)
        whole = strongest.all_pairs(tables, options)
        assert cells.tolist() == whole.cells[20:40].tolist(), case
        assert [item.score for item in page.items] == pytest.approx(whole.scores[20:40])
        quick += strongest._from_shortlist(tables, strongest._settled(tables, options), 41) is not None
    assert quick > 0.7 * len(cases)

    save_database(corpus, "reviews", preset_for(corpus, "classic"), where={"genre": ["reviews"]})
    run_jobs()
    reviews, ranges = open_tables(corpus, "reviews"), selection.block_ranges
    monkeypatch.setattr(selection, "block_ranges", lambda tokens: ranges(tokens, 500))
    index, word = reviews.index, find_word(reviews, "the", "DET", "lemma")
    sentences = index.tokens.sentence_of(
        np.flatnonzero(index.tokens.lexicon.lemma[index.tokens.entry] == word)
    )
    assert text_counts(reviews, "lemma")[word] == len(
        set(index.text_of(sentences[reviews.chosen[sentences]]))
    )
