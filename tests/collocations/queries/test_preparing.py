"""What is kept per segment reads like a fresh import, and is made at the right time."""

import threading
from unittest.mock import DEFAULT, Mock

import numpy as np
import pytest

from collocations.counting.blocks import COLUMN, owners, partners
from collocations.counting.pairs import COFREQ
from collocations.databases import builds, definitions, match_index, pair_postings, retiring, stacks
from collocations.databases.match_index import links_of, pair_hits
from collocations.databases.tables import open_tables
from collocations.queries import pattern_index, preparing, web_host
from collocations.queries.citations.surroundings import roles_at
from collocations.queries.concordance.collocates import _sentence_frequency
from collocations.queries.lists.shortlist import shortlist
from collocations.queries.patterns import pattern_tokens, patterns_of
from collocations.queries.words.headword import Headword
from corpora.jobs.running import run_next
from corpora.library.versions import layout
from corpora.models import Job
from corpora.store import cache, patience
from corpora.store.vocabulary import UNITS
from tests.corpora.library.test_segments import remove, text, texts_from
from tests.support.corpus import add_files, make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(retiring, "SECONDS_OF_GRACE", 1)


def read(tables):
    """In terms that do not depend on a build's numbers for columns."""
    version, everywhere = tables.version_key, np.arange(len(tables.index.tokens))[::-1]
    origin, column, offset = links_of(tables, everywhere)
    found = [
        (origin.tolist(), [tables.columns[each].name for each in column], offset.tolist()),
        roles_at(version, everywhere).tolist(),
        pattern_index.features_at(version, everywhere).tolist(),
    ]
    for unit in UNITS:
        cells = np.concatenate(list(tables.pairs(unit)))
        names = [str(tables.columns[each].name) for each in cells[:, COLUMN]]
        cells = cells[np.lexsort((names, partners(cells), owners(cells)))]
        for most in (2, match_index.ALL_HITS):
            hits, cell = pair_hits(tables, cells, unit, most)
            assert np.bincount(cell).tolist() == cells[:, COFREQ].clip(max=most).tolist()
            found.append(hits.tolist())
        found.append(_sentence_frequency(tables, unit, np.flatnonzero(tables.frequency(unit))).tolist())
        for word in np.argsort(~tables.frequency(unit), kind="stable")[:150]:
            headword = Headword.of_word(tables, int(word), unit)
            found.append(patterns := patterns_of(headword).patterns)
            for each in patterns[:1]:
                _, positions, markers = pattern_tokens(headword, each.pattern)
                assert len(positions) == each.hits
                found.append((positions.tolist(), markers.tolist()))
    return found


def test_segments_with_removed_texts_read_like_a_fresh_import(shared, settings, monkeypatch):
    monkeypatch.setattr(pair_postings, "_STEP", 3)
    monkeypatch.setattr(pattern_index, "_COMMON", 4)
    settings.SEGMENT_TOKENS = 2_500
    texts = texts_from(shared / "data/ewt.conllu.xz", 90)
    texts["t90"] = texts["t3"].replace("t3", "t90", 1) + texts["t4"].partition("\n")[2]
    grown = make_corpus("".join(list(texts.values())[:-3]), prepared=True)
    add_files(grown, {"more.conllu": "".join(list(texts.values())[-3:])})
    remove(grown, "t0", "t7")
    complete = [each.is_complete for each in layout(grown.version.key).segments]
    assert len(complete) > 2 and set(complete) == {False, True}
    settings.SEGMENT_TOKENS = 1 << 27
    fresh = make_corpus(
        "".join(each for name, each in texts.items() if name not in ("t0", "t7")), "fresh", prepared=True
    )
    for corpus in (grown, fresh):
        definitions.save_database(
            corpus, "once", definitions.preset_for(corpus, "default"), skip_repeats=True
        )
    run_jobs()
    assert open_tables(grown, "once").chosen is not None
    for database in ("default", "once"):
        assert read(open_tables(grown, database)) == read(open_tables(fresh, database))


def folders(settings, pattern):
    return {path for path in settings.CACHE_DIR.glob(f"versions/*/{pattern}") if not path.suffix}


def test_a_burst_of_additions_prepares_its_own_segments_and_is_surveyed_once(settings, monkeypatch):
    monkeypatch.setattr(retiring, "SECONDS_OF_GRACE", 3600)  # However slow the machine, this is one burst.
    monkeypatch.setattr(builds, "SECONDS_OF_BURST", 3600)
    settings.SEGMENT_TOKENS = 6_400
    cache.clear()
    corpus = make_corpus(text("a", "house", 500), prepared=True)
    (first,), (surveyed,) = folders(settings, "*-links"), folders(settings, "*-pairs-lemma")
    written = (first / "values.json").stat().st_mtime_ns
    for name in "bc":
        add_files(corpus, {f"{name}.conllu": text(name, "tree", 20)})
    assert len(folders(settings, "*-links")) == 3 and (first / "values.json").stat().st_mtime_ns == written
    assert folders(settings, "*-pairs-lemma") <= {surveyed}
    Job.objects.filter(kind="survey").update(run_after="2000-01-01T00:00Z")
    run_jobs()
    assert len(folders(settings, "*-pairs-lemma") - {surveyed}) == 1


def test_a_merged_segment_is_prepared_before_it_serves(settings):
    settings.SEGMENT_TOKENS = 6_400
    corpus = make_corpus(text("a", "house", 100), prepared=True)
    add_files(corpus, {"b.conllu": text("b", "tree", 45)})
    Job.objects.filter(kind="merge").update(run_after="2000-01-01T00:00Z")
    assert run_next(kinds=["merge"])
    cache.drop_stale()
    merged = corpus.versions.get(waiting=True).key.hex
    prepared = {path.name.split("-")[-1] for path in folders(settings, "*") if path.parent.name == merged}
    assert {"links", "postings", "en", "form"} <= prepared


def test_the_links_of_a_grammar_go_with_its_last_build(settings):
    cache.clear()
    corpus = make_corpus(text("a", "house", 5), prepared=True)
    classic = definitions.preset_for(corpus, "classic")
    databases = [definitions.save_database(corpus, name, classic) for name in ("one", "two")]
    for database in databases:
        run_jobs()
        assert len(folders(settings, "*-links")) == 2
        definitions.delete_database(database)
        run_jobs(delayed=True)
        cache.drop_stale()
    assert len(folders(settings, "*-links")) == 1


def test_preparing_goes_on_when_layers_are_merged_under_it(monkeypatch):
    tables = open_tables(make_corpus(text("a", "house", 5)), "default")
    cache.clear()
    slots_of = Mock(wraps=stacks.slots_of, side_effect=[stacks.Merged, DEFAULT, DEFAULT])
    monkeypatch.setattr("collocations.databases.tables.slots_of", slots_of)
    preparing.take_steps(tables, preparing.word_steps(tables))
    assert [call.args[1] for call in slots_of.call_args_list] == [UNITS[0], *UNITS]


@pytest.mark.parametrize("waiting", ["prepare", "merge layers"])
def test_a_web_host_prepares_its_own_cache(settings, monkeypatch, waiting):
    monkeypatch.setattr(patience, "LARGE_TOKENS", 5)
    corpus = make_corpus(text("a", "house", 5), prepared=True)
    tables, tried = open_tables(corpus, "default"), set()
    cache.clear()
    Job.objects.create(corpus=corpus, kind=waiting, subject=0, lease=1)
    web_host.catch_up(tried)
    assert not folders(settings, "*")  # Its own workers will do it.
    settings.WORKERS_HERE = False
    web_host.catch_up(tried)
    assert folders(settings, "*-links") and not shortlist.is_ready(tables, "lemma")
    run_jobs()
    web_host.catch_up(tried)
    assert shortlist.is_ready(tables, "lemma")


def test_a_page_does_not_wait_for_a_large_index(client, monkeypatch):
    monkeypatch.setattr(patience, "SECONDS", 60)
    monkeypatch.setattr(patience, "LARGE_TOKENS", 5)
    make_corpus(text("a", "house", 5), prepared=True)
    go_on, make = threading.Event(), pattern_index.store_links
    pages = ["/corpora/test/patterns?word=house", "/api/v1/corpora/test/patterns?word=house"]
    cache.clear()
    assert client.get("/corpora/test/sketch?word=house").status_code == 200

    def slowly(*arguments):
        go_on.wait(60)
        return make(*arguments)

    monkeypatch.setattr(pattern_index, "store_links", slowly)
    monkeypatch.setattr(patience, "SECONDS", 0.1)
    for answer in map(client.get, pages):
        assert (answer.status_code, answer["Retry-After"], answer["Refresh"]) == (409, "2", "2")
        assert "being prepared" in answer.text
    go_on.set()
    monkeypatch.setattr(patience, "SECONDS", 60)
    assert [client.get(page).status_code for page in pages] == [200, 200]

    cache.clear()
    monkeypatch.setattr(pattern_index, "store_links", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        client.get(pages[0])
