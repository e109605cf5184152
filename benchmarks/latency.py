"""How long lookups take, in multiples of the median of /healthz."""

import json
import os
import random
import re
import statistics
import time
from collections.abc import Iterator
from html import unescape
from typing import Any
from urllib.parse import urlencode

import psutil

from benchmarks.harness import Client, heading, percentile, report
from tests.support.server import Server

Word = dict[str, str]

COMMONEST = 10
_FIRST_VISIT = [
    "sketch?word=time",
    "concordance?word=time",
    "concordance?word=decision&type=v-n&collocate=make",
    "concordance?q=of+course",
    "thesaurus?word=time",
    "difference?word=problem&other=question",
    "patterns?word=give",
    "words",
    "pairs?type=v-n",
]


def sample_words(client: Client, corpus: str, count: int, seed: int) -> list[Word]:
    """Ranks spread evenly on a logarithmic scale, from the very commonest content words to rare ones."""
    pages = (f"/api/v1/corpora/{corpus}/words?pos=NOUN,VERB,ADJ,ADV&top=1000&page={n}" for n in range(1, 51))
    listed = [word for page in pages for word in json.loads(client.get(page))["items"]]
    ranks, draw = set(range(COMMONEST)), random.Random(seed)
    while len(ranks) < min(count, len(listed)):
        ranks.add(int(len(listed) ** draw.random()) - 1)
    return [{"word": listed[rank]["word"], "pos": listed[rank]["pos"]} for rank in sorted(ranks)]


def commonest_row(client: Client, corpus: str, word: Word) -> dict[str, Any] | None:
    query = urlencode(word | {"measure": "frequency", "top": 1, "min_freq": 1})
    columns = json.loads(client.get(f"/api/v1/corpora/{corpus}/sketch?{query}"))["columns"]
    if not columns:
        return None
    column = max(columns, key=lambda column: column["items"][0]["cofreq"])
    place = {key: column[key] for key in ("type", "role", "preposition") if key in column}
    return (
        word | place | {"collocate": column["items"][0]["word"], "collocate_pos": column["items"][0]["pos"]}
    )


def wording_paths(client: Client, corpus: str, words: list[Word]) -> list[str]:
    """What each word's page asks for once it is shown."""
    pages = [client.get(f"/corpora/{corpus}/sketch?{urlencode(word)}").decode() for word in words]
    return [
        f"{unescape(source[1])}&rows={'-'.join(rows[:80])}"
        for page in pages
        if (source := re.search('data-wordings="(.*?)"', page))
        and (rows := re.findall('data-row="(.*?)"', page))
    ]


def _timed(client: Client, name: str, paths: list[str], most: float) -> dict[str, float]:
    """Returns the 95th percentile in seconds, by its name."""
    # The last few, which are of rare words, open the files and fill the caches that all words share.
    for path in paths[-3:]:
        client.get(path)
    times, healthz = client.against_healthz(paths[:-3])
    commonest = statistics.median(client.seconds(paths[0]) for _ in range(5))
    detail = (
        f"median {statistics.median(times) / healthz:.1f}, worst {max(times) / healthz:.1f}, "
        f"commonest word again {commonest / healthz:.1f}; "
        f"/healthz {1000 * healthz:.2f} ms"
    )
    report(name, percentile(times, 95) / healthz, detail, most=most)
    return {name: percentile(times, 95)}


def restarted(server: Server, *arguments: str) -> Server:
    """As after a restart of the machine: none of Collex's data is in memory."""
    server.stop()
    os.sync()
    for path in server.collex.data_dir.rglob("*"):
        if path.is_file() and hasattr(os, "posix_fadvise"):
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return server.collex.serve(*arguments)


def first_visit(url: str, corpus: str) -> None:
    """It ends once the server has read the corpus ahead, as it does while someone reads the first page."""
    heading(f"The first visit to {corpus} after a restart, in seconds")
    client, start = Client(url), time.perf_counter()
    times, healthz = client.against_healthz(f"/corpora/{corpus}/{view}" for view in _FIRST_VISIT)
    for view, seconds in zip(_FIRST_VISIT, times, strict=True):
        report(view[:60], seconds, f"{seconds / healthz:,.0f} times /healthz", most=2)
    read = None
    while read != (read := getattr(psutil.disk_io_counters(), "read_bytes", 0)):
        time.sleep(1)
    report("seconds until the disk is quiet", time.perf_counter() - start - 1)


def sketches(server: Server, corpus: str) -> dict[str, float]:
    heading(f"Sketches of {corpus}: 95th percentile / median of /healthz")
    client, cookies = Client(server.url), server.sign_in().cookies
    editor = Client(server.url, {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())})
    ways = [("API", client, "/api/v1", 6), ("page", client, "", 25), ("page, for an editor", editor, "", 25)]
    found = {}
    for seed, (name, visitor, prefix, most) in enumerate(ways, start=10):
        words = sample_words(client, corpus, 400, seed)
        paths = [f"{prefix}/corpora/{corpus}/sketch?{urlencode(word)}" for word in words]
        found |= _timed(visitor, f"sketch {name}", paths, most)
    return found


def slices(url: str, corpus: str) -> None:
    heading(f"Sketches of slices of {corpus}: 95th percentile / median of /healthz")
    client, api = Client(url), f"/api/v1/corpora/{corpus}"
    for seed, genres in enumerate([["news"], ["news", "fiction", "spoken"]], start=20):
        name, where = f"{len(genres)} of 4 genres", urlencode([("where", f"genre={each}") for each in genres])
        words = sample_words(client, corpus, 400, seed)
        report(f"seconds to the first sketch of {name}", client.seconds(f"{api}/sketch?word=time&{where}"))
        # A rare word may be missing from a slice.
        listed = (json.loads(client.get(f"{api}/completions?{urlencode(word)}&{where}")) for word in words)
        present = [
            word
            for word, found in zip(words, listed, strict=True)
            if any(word.items() <= each.items() for each in found)
        ]
        paths = [f"{api}/sketch?{urlencode(word)}&{where}" for word in present]
        _timed(client, f"sketch API, {name}", paths, 100)


def _views(words: list[Word], rows: list[dict[str, Any]]) -> Iterator[tuple[str, str, list[dict[str, Any]]]]:
    yield "concordance of a word", "concordance", words
    yield "concordance of a pair", "concordance", rows
    yield "concordance of a pair, in corpus order", "concordance", [row | {"order": "corpus"} for row in rows]
    yield "concordance, sorted by context", "concordance", [word | {"order": "left"} for word in words]
    yield "concordance of a phrase", "concordance", [{"q": f"the {word['word']}"} for word in words]
    queries = [f'[upos="ADJ"] []? [lemma="{re.escape(word["word"])}"]' for word in words]
    yield "concordance of a CQL query", "concordance", [{"q": query} for query in queries]
    yield "examples beside the sketch", "concordance/examples", rows
    yield "words nearby", "concordance/collocates", rows
    yield "a pair's spread", "concordance/spread", rows
    neighbours = {word["pos"]: word for word in reversed(words)}
    differences = [
        word | {"other": neighbours[word["pos"]]["word"], "other_pos": word["pos"]} for word in words
    ]
    yield "difference", "difference", [each for each in differences if each["word"] != each["other"]]
    yield "thesaurus", "thesaurus", words
    yield "longer collocation", "longer", rows
    yield "patterns", "patterns", words
    yield "sketch grouped by meaning", "sketch", [word | {"group": 1} for word in words]
    yield "diagram", "diagram", words
    yield "observed against expected", "expectation", words
    yield "scores of a pair", "sketch/scores", rows
    yield "completions", "completions", [{"word": word["word"][:2]} for word in words]
    yield "word list", "words", [{"pattern": word["word"][:1] + "*", "pos": word["pos"]} for word in words]
    pages = [{"page": 1 + at % 40} for at in range(len(words))]
    patterns = [{"pattern": word["word"]} for word in words]
    yield "terms", "terms", pages
    yield "terms with a word", "terms", patterns
    yield "n-grams", "ngrams", pages
    yield "n-grams with a word", "ngrams", patterns
    yield (
        "strongest pairs",
        "pairs",
        [{"type": row["type"], "min_freq": 3 + at % 5} for at, row in enumerate(rows)],
    )


def views(url: str, corpus: str, most: float = 30) -> dict[str, float]:
    client = Client(url)
    heading(f"First pages of {corpus}: 95th percentile / median of /healthz")
    words = sample_words(client, corpus, 80, 2)
    rows = [row for word in words if (row := commonest_row(client, corpus, word))]
    found = {}
    for name, path, queries in _views(words, rows):
        paths = [f"/corpora/{corpus}/{path}?{urlencode(query)}" for query in queries]
        found |= _timed(client, name, paths, most)
    return found | _timed(client, "wordings under a sketch", wording_paths(client, corpus, words), most)


def time_lines(url: str, corpus: str) -> None:
    client = Client(url)
    heading(f"Change over time in {corpus}: 95th percentile / median of /healthz")
    words = sample_words(client, corpus, 80, 3)
    rows = [row for word in words if (row := commonest_row(client, corpus, word))]
    sorts = [{"sort": ("best", "change", "frequency")[at % 3], "page": 1 + at % 4} for at in range(len(rows))]
    types = [
        sort | {"type": row["type"] if at % 2 else "*"}
        for at, (sort, row) in enumerate(zip(sorts, rows, strict=True))
    ]
    for name, path, queries in (
        ("trends of words", "trends", sorts),
        ("trends of pairs", "trends", types),
        ("a word and its collocates by period", "timeline", words),
        ("marks on a sketch", "sketch/trends", sample_words(client, corpus, 80, 4)),
        ("chart of a word", "concordance/spread", [word | {"field": "year"} for word in words]),
        ("chart of a pair", "concordance/spread", [row | {"field": "year"} for row in rows]),
    ):
        _timed(client, name, [f"/corpora/{corpus}/{path}?{urlencode(query)}" for query in queries], 30)
