"""A dictionary is read a few entries at a time, in its language's order."""

import csv
import io
import json
import re
from collections import Counter
from itertools import pairwise

import pytest
from django.db.models.signals import post_init

from collocations.entries.agreement import agreements
from collocations.entries.decisions import decisions
from collocations.entries.models import Candidate, Judgement
from corpora.library.corrections import correct_word
from corpora.models import Corpus

HEADWORDS, COLLOCATES = 40, 15
ALL = HEADWORDS * COLLOCATES


def store(corpus, words, histories):
    """`words` are pairs of headword and collocate. They get the histories in turn."""
    row = {"corpus": corpus, "pos": "NOUN", "type": "v-n", "role": "base", "collocate_pos": "VERB", "rank": 0}
    candidates = Candidate.objects.bulk_create(
        Candidate(
            **row,
            word=word,
            shown=word,
            collocate=other,
            collocate_shown=other,
            default_wording=other,
            cofreq=1,
        )
        for word, other in words
    )
    Judgement.objects.bulk_create(
        Judgement(candidate=candidate, user=member.user, verdict=verdict, **dict(*more))
        for number, candidate in enumerate(candidates)
        for member, verdict, *more in histories[number % len(histories)]
    )


@pytest.fixture
def large(corpus, ann, ben, editor, monkeypatch):
    monkeypatch.setattr("collocations.entries.dictionary.COLLOCATIONS_AT_ONCE", 50)
    monkeypatch.setattr("collocations.web.streaming.WHOLE_BYTES", 100)
    words = [f"w{number:02}" for number in range(HEADWORDS - 2)] + ["datum", "data"]
    collocates = [f"v{number:02}" for number in range(COLLOCATES - 2)] + ["make", "take"]
    differing = [(ann, "accept"), (ben, "reject", {"comment": "rare"})]
    histories = [
        [(ann, "accept"), (ben, "accept")],
        differing,
        [*differing, (editor, "accept", {"settles": True})],
        [*differing, (ben, "accept")],
        [(ann, "reject")],
        [(ann, "accept"), (ann, "")],
        [(ben, "", {"comment": "unsure"})],
    ]
    store(corpus, [(word, other) for word in words for other in collocates], histories)


@pytest.fixture
def read():
    """The candidates that have been fetched."""
    found = []

    def note(instance, **_):
        found.append(instance.pk)

    post_init.connect(note, Candidate)
    yield found
    post_init.disconnect(note, Candidate)


def test_pages_read_their_own_rows_and_files_are_written_as_they_are_read(large, ann, read):
    assert "Page 2 of" in ann.page("entries/decisions", show="all", page=2)
    assert 100 <= len(read) < 150
    read.clear()
    ann.page("entries")
    ann.page("entries/decisions", download="csv", table="agreement")
    assert not read

    exports = [f"entries/export?format={key}" for key in ("tei", "dmlex-json", "dmlex-xml", "nvh")]
    paths = [f"/corpora/test/{path}" for path in (*exports, "entries/print")]
    for path in [*paths, "/api/v1/corpora/test/entries", "/api/v1/corpora/test/decisions"]:
        read.clear()
        counts = [0, *(len(read) for _ in ann.client.get(path))]
        assert sorted(read) == sorted(set(read)) and len(read) == ALL, path
        assert max(after - before for before, after in pairwise(counts)) < ALL / 2, path


@pytest.mark.parametrize("merges", [[], [("datum", "NOUN", "data")], [("take", "VERB", "make")]])
def test_counts_and_pages_agree_with_the_decisions(corpus, large, editor, merges):
    for merge in merges:
        correct_word(corpus, editor.user, *merge)
    decided = decisions(corpus)
    listed = editor.call("get", "decisions")
    assert len(listed) == sum(bool(each.judgements or each.settlement) for each in decided.values())
    wanted = {
        "open": [each for each in listed if each["decision"]["verdict"] == "disputed"],
        "settled": [each for each in listed if each["decision"]["settlement"]],
        "comments": [
            each for each in listed if any(said["comment"] for said in each["decision"]["judgements"])
        ],
        "all": listed,
    }
    for show, rows in wanted.items():
        last = (len(rows) - 1) // 100
        page = editor.page("entries/decisions", show=show, page=last + 1)
        assert re.findall(r"<small>(\d+)</small></a>", page) == [str(len(each)) for each in wanted.values()]
        shown = re.findall(r'<bdi>(\w+)</bdi></a></td>\s*<th><bdi class="word">(\w+)', page)
        assert shown == [(each["headword"], each["wording"]) for each in rows[100 * last :]]

    (pair,), (expected,) = editor.call("get", "agreement"), agreements((each, 1) for each in decided.values())
    assert pair == vars(expected)
    editor.call("post", "headwords", text="data noun\nw07 noun")
    outcomes = Counter((key.word, each.verdict) for key, each in decided.items())
    for each in editor.call("get", "headwords"):
        counts = [outcomes[each["word"], outcome] for outcome in ("accept", "reject", "disputed")]
        assert [each["accepted"], each["rejected"], each["disputed"]] == counts


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("fr", ["eau", "écho", "œil", "ogre", "troc"]),
        ("sv", ["apa", "zon", "år", "älg", "öl"]),
        ("cs", ["cena", "čaj", "hora", "chata", "izba"]),
    ],
)
def test_everything_alphabetical_follows_the_language(corpus, ann, language, words):
    Corpus.objects.update(language=language)
    store(corpus, [(word, other) for word in words[::-1] for other in words[::-1]], [[(ann, "accept")]])
    pairs = [(word, other) for word in words for other in words]
    for path, query in [("export", {"format": "csv"}), ("decisions", {"show": "all", "download": "csv"})]:
        rows = csv.DictReader(io.StringIO(ann.page(f"entries/{path}", **query).lstrip("\ufeff")))
        assert [(row["headword"], row["collocate"]) for row in rows] == pairs
    exported = json.loads(ann.page("entries/export", format="dmlex-json"))["entries"]
    assert [each["headword"] for each in exported] == words
    for path in ("entries", "entries/print", "entries/decisions"):
        shown = re.findall(r">({})[ <]".format("|".join(words)), ann.page(path, show="all"))
        assert list(dict.fromkeys(shown)) == words, path
