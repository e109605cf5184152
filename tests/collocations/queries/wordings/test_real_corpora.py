"""The index and the counts, against the matcher on real trees."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest

from collocations.counting.blocks import COLUMN, samples
from collocations.counting.pairs import COFREQ
from collocations.databases import match_index as links
from collocations.databases import pair_postings
from collocations.databases.definitions import preset_for, save_database
from collocations.databases.tables import open_tables
from collocations.grammar.catalogue import pattern_grammar
from collocations.queries.longer import extensions
from collocations.queries.longer.chains import find_chain
from collocations.queries.longer.longer import LongerOptions, longer_sketch
from collocations.queries.longer.models import StoredExtensions
from collocations.queries.longer.storing import store_extensions
from collocations.queries.options import SketchOptions
from collocations.queries.patterns import PatternOptions, pattern_tokens, word_patterns
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from collocations.queries.wordings.wordings import wordings_of
from collocations.scoring.measures import MEASURES
from corpora.base.errors import UserError
from corpora.base.spelling import fold
from corpora.models import Corpus
from corpora.store.sentences import written
from tests.support.corpus import run_jobs

TAKE_CARE = {"word": "care", "type": "v-n", "collocate": "take"}


def source_of(tables):
    return Source(Corpus.objects.get(pk=tables.corpus_id), "default", tables)


@pytest.fixture(scope="module")
def corpus(build, shared):
    found = build(shared / "data" / "ewt.conllu.xz", "ewt-used")
    save_database(found, "reviews", preset_for(found, "default"), where={"genre": ["reviews"]})
    run_jobs()
    return found


@pytest.fixture(scope="module")
def ewt(corpus):
    return open_tables(corpus, "default")


def every_cell(tables, unit):
    cells = np.concatenate(list(tables.scan(unit)))
    return cells[cells[:, COLUMN] & 1 == 0]


@pytest.mark.parametrize(
    ("database", "unit"), [("default", "lemma"), ("default", "form"), ("reviews", "lemma")]
)
def test_every_pair_has_as_many_hits_as_its_cofreq(corpus, database, unit):
    tables = open_tables(corpus, database)
    cells = every_cell(tables, unit)
    assert (np.bincount(links.pair_hits(tables, cells, unit)[1]) == cells[:, COFREQ]).all()


def test_pairs_with_one_hash_stay_apart(ewt, monkeypatch):
    cells = every_cell(ewt, "lemma")[::97]
    hits, cell = links.pair_hits(ewt, cells, "lemma")
    whole = pair_postings._hashes
    monkeypatch.setattr(pair_postings, "_hashes", lambda *parts: whole(*parts) & np.uint64(0xFF << 56))
    monkeypatch.setattr(pair_postings, "allocate", lambda name, dtype, size: np.zeros(size, dtype))
    monkeypatch.setattr(links, "_pair_postings", links._pair_postings.__wrapped__)
    assert (links.pair_hits(ewt, cells, "lemma")[0] == hits).all()
    some, of_cell = links.pair_hits(ewt, cells, "lemma", 3)
    assert (np.bincount(of_cell) == cells[:, COFREQ].clip(max=3)).all()
    assert {*zip(of_cell, *some.T, strict=True)} <= {*zip(cell, *hits.T, strict=True)}


@pytest.mark.parametrize(("name", "language"), [("ewt-test", "en"), ("de-gsd", "de"), ("fr-gsd", "fr")])
def test_no_wording_is_invented(build, shared, name, language):
    tables = open_tables(build(shared / "data" / f"{name}.conllu.xz", name, language=language), "default")
    cells = every_cell(tables, "lemma")
    hits, cell = links.pair_hits(tables, cells, "lemma")
    sentences = defaultdict(str)
    for number, sentence in zip(
        cell, written(tables.index, tables.index.tokens.sentence_of(hits[:, 0])), strict=True
    ):
        sentences[number] += f"{fold(sentence.text, language)}\n"
    wordings = wordings_of(tables, hits, cell, samples(cells)[:, None])
    assert sum(map(bool, wordings)) > len(cells) / 3
    assert [w for number, w in enumerate(wordings) if w and fold(w, language) not in sentences[number]] == []


@pytest.fixture(scope="module")
def neighbours(ewt):
    """Per token: the type, its role, the preposition and the other token of each match."""
    found = defaultdict(list)
    for matches in ewt.matcher.match(ewt.index.tokens):
        splits = (
            [None] * len(matches) if matches.split is None else map(ewt.matcher.split_name, matches.split)
        )
        for base, collocate, split in zip(
            matches.base.tolist(), matches.collocate.tolist(), splits, strict=True
        ):
            found[base].append((matches.type.key, "base", split, collocate))
            if not matches.type.symmetric:
                found[collocate].append((matches.type.key, "collocate", split, base))
    return found


@pytest.mark.parametrize(
    "row",
    [
        TAKE_CARE,
        {"word": "recommend", "type": "v-adv", "collocate": "highly"},
        {"word": "great", "role": "collocate", "type": "adj-n", "collocate": "service"},
        {"word": "friendly", "type": "and-or", "collocate": "professional"},
    ],
)
def test_counts_equal_those_of_a_plain_search_at_every_length(ewt, neighbours, row):
    tokens, vocabulary = ewt.index.tokens, ewt.vocabulary
    lemmas = tokens.lexicon.lemma[tokens.entry]
    names = list(zip(vocabulary.shown(lemmas, "lemma"), vocabulary.tags(lemmas), strict=True))
    options = LongerOptions(**row, min_freq=1, top=1000, measure="frequency")
    words = [
        (each["word"], each["pos"]) for each in longer_sketch(source_of(ewt), options).as_json()["words"]
    ]
    hits = [
        (token, other)
        for token in neighbours
        if names[token] == words[0]
        for kind, role, _, other in neighbours[token]
        if (kind, role, names[other]) == (options.type, options.role, words[1])
    ]
    for _ in range(3):
        longer = defaultdict(list)
        for hit in hits:
            for token in hit:
                for *column, other in neighbours[token]:
                    if names[other] not in words:
                        longer[names[token][0], *column, *names[other]].append((*hit, other))
        sketch = longer_sketch(source_of(ewt), options).as_json()
        assert sketch["hits"] == len(hits)
        items = {
            (
                column["word"],
                column["type"],
                column["role"],
                column.get("preposition"),
                item["word"],
                item["pos"],
            ): item
            for column in sketch["columns"]
            for item in column["items"]
        }
        assert {key: (item["cofreq"], item["texts"]) for key, item in items.items()} == {
            key: (len(found), len({*ewt.index.text_of(tokens.sentence_of([hit[0] for hit in found]))}))
            for key, found in longer.items()
        }
        if not items:
            break
        best = max(items, key=lambda key: items[key]["cofreq"])
        hits, words = longer[best], [*words, best[-2:]]
        options = options.model_copy(update={"then": items[best]["then"]})
    assert len(words) >= 3


def test_every_measure_scores_longer_collocations(ewt):
    for measure in (key + suffix for key in MEASURES for suffix in ("", "-spread")):
        sketch = longer_sketch(source_of(ewt), LongerOptions(**TAKE_CARE, measure=measure, min_freq=1))
        scores = [item.score for each in sketch.columns for item in each.column.items]
        assert scores and all(map(math.isfinite, scores)), measure


def test_counting_ahead_changes_nothing(ewt, monkeypatch):
    options = LongerOptions(word="let", type="v-v", collocate="know", min_freq=1)
    live = longer_sketch(source_of(ewt), options).as_json()
    monkeypatch.setattr(extensions, "MANY_HITS", 30)
    store_extensions(ewt, "lemma")
    assert StoredExtensions.objects.filter(build_id=ewt.build_id).count() > 10
    monkeypatch.setattr(extensions, "count_extensions", None)
    assert longer_sketch(source_of(ewt), options).as_json() == live


def test_too_many_links_are_refused(ewt, monkeypatch):
    monkeypatch.setattr(links, "MOST_LINKS", 50)
    monkeypatch.setattr(links, "_FEW_TOKENS", 0)
    with pytest.raises(UserError, match="narrower window"):
        extensions.extensions_of(find_chain(ewt, LongerOptions(**TAKE_CARE), ""))


@pytest.mark.parametrize("database", ["default", "reviews"])
def test_a_pattern_has_as_many_sentences_as_hits(corpus, database):
    tables = open_tables(corpus, database)
    found, word = (
        word_patterns(source_of(tables), PatternOptions(word="want")),
        word_sketch(source_of(tables), SketchOptions(word="want")),
    )
    assert found.patterns[0].label == "want to + infinitive"
    assert found.frequency == word.frequency
    hits = Counter({p.pattern: len(pattern_tokens(word.headword, p.pattern)[1]) for p in found.patterns})
    assert hits == {p.pattern: p.hits for p in found.patterns}


@pytest.mark.parametrize("scheme", ["ud2", "ud1", "spacy", "stanford", "tags", "other"])
@pytest.mark.parametrize("language", ["en", "de", "fr", "fi"])
def test_every_scheme_has_patterns(scheme, language):
    assert {"infinitive", "clause", "preposition", "passive"} <= {
        t.key for t in pattern_grammar(scheme, language).types
    }


def test_playing_a_role_leads_to_playing_an_important_role(build, shared):
    tables = open_tables(build(shared / "data" / "academic.conllu.xz", "academic-used"), "default")
    sketch = longer_sketch(
        source_of(tables), LongerOptions(word="role", type="v-n", collocate="play")
    ).as_json()
    assert sketch["columns"][0]["items"][0]["wording"] == "play an important role"
    labels = [
        each.label for each in word_patterns(source_of(tables), PatternOptions(word="decision")).patterns
    ]
    assert {"decision to + infinitive", "decision that + clause", "decision whether + infinitive"} <= {
        *labels
    }
