"""A corpus that has grown and shrunk reads like one that was imported as it stands."""

import lzma
import random

import numpy as np
import pytest

from collocations.databases import retiring
from corpora.base.arrays import pick, spans
from corpora.library.postings import postings
from corpora.library.removal import remove_texts
from corpora.library.versions import layout, segment_keys, token_index, version_for
from corpora.models import Job, Text
from corpora.store.vocabulary import UNITS
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(retiring, "SECONDS_OF_GRACE", 1)


def read(key):
    """All that an index says of each token, by spelling."""
    index = token_index(key)
    tokens, lexicon, vocabulary = index.tokens, index.tokens.lexicon, index.tokens.lexicon.vocabulary
    entry = tokens.entry[:]
    found = {
        "written": pick(lexicon.originals, lexicon.written[entry]).to_pylist(),
        "lemmas": [pick(lexicon.originals, row[entry]).to_pylist() for row in lexicon.written_lemma],
        "alone": vocabulary.keys(lexicon.lemma[lexicon.alone(entry)]),
        "reach": lexicon.reach(entry).tolist(),
        "xpos": [lexicon.xpos_names[each] for each in lexicon.xpos[entry]],
        "feats": [lexicon.feats_names[each] for each in lexicon.feats[entry]],
        "labels": [lexicon.deprels[each] for each in tokens.deprel[:]],
        "columns": [each[:].tolist() for each in (tokens.upos, tokens.head, index.spaced)],
        "starts": [each.tolist() for each in (tokens.sentence_starts, index.text_starts)],
        "multiword": (index.multiword.start.tolist(), index.multiword.written.strings().to_pylist()),
        "verbs": sorted(zip(*map(vocabulary.keys, vocabulary.particle_verbs), strict=True)),
    }
    assert index.entry_counts.tolist() == np.bincount(entry, minlength=len(lexicon.form)).tolist()
    assert (
        index.deprel_counts.tolist() == np.bincount(tokens.deprel[:], minlength=len(lexicon.deprels)).tolist()
    )
    sentences = tokens.sentence_of(np.arange(len(tokens)))
    for unit in UNITS:
        words, lists = lexicon.words(unit)[entry], postings(key, unit)
        found[unit] = vocabulary.named(words, unit), vocabulary.keys(words)
        every, order = np.arange(len(vocabulary)), np.argsort(words, kind="stable").tolist()
        sizes = lists.frequency(every)
        assert np.concatenate([lists.positions(word) for word in every]).tolist() == order
        assert lists.nth(every, every.repeat(sizes), spans(0 * sizes, sizes)).tolist() == order
        assert lists.positions_of_any(every[::2]).tolist() == np.flatnonzero(words % 2 == 0).tolist()
        in_texts = np.unique(np.stack([words, index.text_of(sentences)]), axis=1)[0]
        assert lists.texts.tolist() == np.bincount(in_texts, minlength=len(every)).tolist()
        assert lists.sentence_of(np.arange(len(tokens))).tolist() == sentences.tolist()
    return found


def remove(corpus, *names):
    remove_texts(corpus, Text.objects.filter(name__in=names))
    run_jobs()
    corpus.refresh_from_db()


def texts_from(path, count):
    with lzma.open(path, "rt", encoding="utf-8") as file:
        sentences = [each for each in file.read(1_200_000).split("\n\n") if "newdoc" not in each]
    return {
        f"t{n}": f"# newdoc id = t{n}\n" + "\n\n".join(sentences[4 * n : 4 * n + 4]) + "\n\n"
        for n in range(count)
    }


@pytest.mark.parametrize(("source", "language"), [("ewt", "en"), ("fr-gsd", "xx")])
def test_additions_and_removals_read_like_a_fresh_import(shared, settings, source, language):
    settings.SEGMENT_TOKENS = 4_000
    waiting, chance = texts_from(shared / f"data/{source}.conllu.xz", 100), random.Random(1)
    present = {name: waiting.pop(name) for name in list(waiting)[:88]}
    corpus = make_corpus("".join(present.values()), language=language)
    assert len(segment_keys(corpus.version)) > 1
    for step in range(3):
        some = {name: waiting.pop(name) for name in list(waiting)[: 2 * step + 1]}
        add_files(corpus, {f"{step}.conllu": "".join(some.values())})
        present |= some
        gone = chance.sample(sorted(present), 2)
        remove(corpus, *gone)
        present = {name: text for name, text in present.items() if name not in gone}
    assert not all(each.is_complete for each in layout(corpus.version.key).segments)
    grown = [read(version_for(corpus.version, joined_words=each).key) for each in (True, False)]
    run_jobs(delayed=True)
    corpus.refresh_from_db()
    assert all(each.is_complete for each in layout(corpus.version.key).segments)
    assert corpus.texts.count() == len(present)
    merged = read(corpus.version.key)

    settings.SEGMENT_TOKENS = 1 << 27
    fresh = make_corpus("".join(present.values()), "fresh", language=language).version
    assert grown == [read(version_for(fresh, joined_words=each).key) for each in (True, False)]
    assert merged == grown[0]


def text(name, noun, times):
    return conllu(*[f"big/ADJ/2/amod {noun}/NOUN/0/root"] * times, text=name)


def test_a_change_indexes_only_its_own_texts_and_a_removed_word_leaves_at_once(settings):
    settings.SEGMENT_TOKENS = 6_400
    corpus = make_corpus(text("a", "house", 500) + text("secret", "plot", 3))
    first = corpus.version.key
    add_files(corpus, {"b.conllu": text("b", "tree", 20)})
    remove(corpus, "secret")
    assert segment_keys(corpus.version)[0] == first and len(corpus.version.segments) == 2
    vocabulary = token_index(corpus.version.key).tokens.lexicon.vocabulary
    assert vocabulary.originals.to_pylist() == ["big", "house", "tree"]
    run_jobs(delayed=True)
    assert not corpus.versions.filter(key=first).exists() and not Job.objects.exists()
    assert sorted(corpus.texts.values_list("name", flat=True)) == ["a", "b"]


@pytest.mark.slow
def test_many_additions_leave_few_segments(settings):
    settings.SEGMENT_TOKENS = 6_400
    corpus = make_corpus(text("a", "house", 1_000))
    for number in range(14):
        add_files(corpus, {f"{number}.conllu": text(f"t{number}", f"w{number}", 10)})
        assert len(segment_keys(corpus.version)) <= 13
    assert len(segment_keys(corpus.version)) < 5


def test_later_segments_follow_the_reflexive_verbs_until_they_merge(settings):
    settings.SEGMENT_TOKENS = 6_400

    def uses(name, verb, times):
        return conllu(*[f"er/PRON/2/nsubj {verb}/VERB/0/root sich/PRON/2/obj"] * times, text=name)

    def verbs():
        corpus.refresh_from_db()
        return set(read(corpus.version.key)["lemma"][1]) - {"er", "sich"}

    corpus = make_corpus(uses("a", "schämen", 200), language="de")
    add_files(corpus, {"b.conllu": uses("b", "schämen", 1) + uses("c", "beeilen", 5)})
    assert verbs() == {"sich schämen", "beeilen"}
    run_jobs(delayed=True)
    assert verbs() == {"sich schämen", "sich beeilen"}
