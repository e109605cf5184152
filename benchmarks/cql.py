"""Times exact CQL counts with their first page, against Manatee where that is installed.

python -m benchmarks.cql FOLDER [--tokens 30000000] [--rounds 5]

The folder keeps both indexes for the next run. Manatee's Python module must be on PYTHONPATH, and its
programs `encodevert` and `mkregexattr` on PATH.
"""

import os
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import click
import numpy as np
import pyarrow.compute as pc

from benchmarks.harness import grown, heading, report
from collex_site import bootstrap
from corpora.base.arrays import Array, buffers_of, pick, strings_of
from corpora.base.tags import UPOS
from corpora.store.tokens import Tokens
from tests.support.server import Collex

LINES = 20
# The matcher was tuned on these.
TUNING = [
    '[lemma="hypothesis"]',
    '[word="the"]',
    '[word="un.*able"]',
    '[lemma=".*tion"]',
    '[tag="JJS"]',
    '[upos="ADJ"] [upos="NOUN"]',
    '[tag="DT"] [tag="JJ"] [tag="NN"]',
    '[word="of"] [word="the"]',
    '[upos="ADJ"] [lemma="evidence"]',
    '[lemma="make|take"] []{0,3} [lemma="decision"]',
    '[upos="DET"] [upos="ADJ"]{1,3} [upos="NOUN"]',
    '[lemma="be"] [upos!="VERB" & upos!="PUNCT"]',
    '[lc="either"] []* [lc="or"]',
]
# These were written afterwards.
UNSEEN = [
    '[word="However"]',
    '[lemma="increase" & upos="VERB"]',
    '[lc=".*olog.*"]',
    '[word="[A-Z]{3,}"]',
    '[tag="V.*"] [tag="RP"]',
    '[upos="ADV"] [upos="ADJ"] [upos="NOUN"]',
    '[word="in"] [] [word="of"]',
    '[lc="as"] [upos="ADJ" | upos="ADV"] [lc="as"]',
    '[lemma="play"] []{1,4} [lemma="role"]',
    '[upos="NOUN"]{3}',
    '([word="because"] | [word="due"] [word="to"]) [upos="DET"]? [upos="NOUN"]',
    '[tag="MD"] [word!="not" & tag="RB"] [tag="VB"]',
    '[word="re.*"] [upos="ADP"]',
]

Answer = tuple[int, list[Any]]  # the count, and the lines of the first page


class Ours:
    """What a request for a concordance in corpus order does, without HTTP and HTML."""

    def __init__(self) -> None:
        bootstrap.start()
        from collocations.databases.tables import open_tables
        from corpora.models import Corpus

        self.tables = open_tables(Corpus.objects.get(), "default")

    def found(self, query: str) -> Any:
        from collocations.queries.concordance.options import HitOptions
        from collocations.queries.concordance.search import search
        from collocations.queries.hits import hits

        hits._found.clear()
        return search(self.tables, HitOptions(q=query)).found

    def answer(self, query: str) -> Answer:
        from collocations.queries.hits.lines import lines_of

        found = self.found(query)
        return found.count, lines_of(self.tables, found.first(LINES), phrases=found.phrases)


class Manatee:
    def __init__(self, folder: Path, tokens: Tokens, text_starts: Array) -> None:
        import manatee

        if not (registry := folder / "registry").exists():
            _encode(draft := folder / "draft", tokens, text_starts)
            draft.rename(registry)
        self._api, self._corpus = manatee, manatee.Corpus(str(registry))

    def _page(self, ranges: Any) -> list[Any]:
        kwic = self._api.KWICLines(self._corpus, ranges, "-1:s", "1:s", "word", "word", "", "doc.id")
        lines = []
        while len(lines) < LINES and kwic.nextline():
            lines.append((kwic.get_refs(), kwic.get_left(), kwic.get_kwic(), kwic.get_right()))
        return lines

    def _concordance(self, query: str) -> Any:
        concordance = self._api.Concordance(self._corpus, self._corpus.eval_query(query))
        concordance.sync()
        return concordance

    def stored(self, query: str) -> Answer:
        """As NoSketch Engine does it."""
        concordance = self._concordance(query)
        return concordance.size(), self._page(concordance.RS(False, 0, LINES))

    def streamed(self, query: str) -> Answer:
        """It keeps no hits, which is quicker where they are many."""
        return self._corpus.eval_query(query).count_rest(), self._page(self._corpus.eval_query(query))

    def count_as_cqp(self, query: str) -> int:
        """Manatee has a hit for every way to match. Collex takes each start's shortest, and each end once."""
        ranges, ends = self._corpus.eval_query(query), dict[int, int]()
        while not ranges.end():
            start, end = ranges.peek_beg(), ranges.peek_end()
            ends[start] = min(end, ends.get(start, end))
            ranges.next()
        return len(set(ends.values()))


def _encode(registry: Path, tokens: Tokens, text_starts: Array) -> None:
    """Manatee gets the annotation as Collex has mended it, with each token's own lemma."""
    lexicon, data = tokens.lexicon, registry.with_name("data")
    words = pick(lexicon.originals, lexicon.written)
    columns = {
        "word": words,
        "lc": pc.utf8_lower(words),
        "lemma": pc.utf8_lower(pick(lexicon.originals, lexicon.written_lemma[1])),
        "upos": pick(strings_of(UPOS), lexicon.upos),
        "tag": pick(strings_of(lexicon.xpos_names), lexicon.xpos),
    }
    data.mkdir(parents=True, exist_ok=True)
    registry.write_text(
        f'PATH "{data}/"\nENCODING "utf-8"\n'
        + "".join(f"ATTRIBUTE {name}\n" for name in columns)
        + "STRUCTURE doc {\nATTRIBUTE id\n}\nSTRUCTURE s\n"
    )
    rows = zip(*(column.to_pylist() for column in columns.values()), strict=True)
    lines = strings_of([*("\t".join(row) + "\n" for row in rows), "</s>\n<s>\n"])
    with subprocess.Popen(["encodevert", "-c", registry], stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for number, (first, end) in enumerate(pairwise(text_starts)):
            text = tokens.sentences(first, end)
            body = buffers_of(pick(lines, np.insert(text.entry, text.sentence_starts[1:-1], len(words))))[1]
            encoder.stdin.write(b'<doc id="%d">\n<s>\n%b</s>\n</doc>\n' % (number, body.tobytes()))
    if encoder.returncode:
        raise RuntimeError("Manatee could not index the corpus.")


def _milliseconds(ways: list[Callable[[], Answer]], rounds: int) -> Array:
    """Per way, the medians of wall time and processor time. The ways take turns."""
    times = np.zeros((rounds, len(ways), 2))
    for taken in times:
        for way, row in zip(ways, taken, strict=True):
            start = time.perf_counter(), time.process_time()
            way()
            row[:] = np.subtract((time.perf_counter(), time.process_time()), start)
    return 1000 * np.median(times, axis=0)


def _compare(ours: Ours, theirs: Manatee | None, cql: str, rounds: int) -> Array | None:
    """Manatee's wall time and processor time, as multiples of Collex's."""
    query = f"{cql} within <s/>"
    count = ours.answer(query)[0]
    if not theirs:
        ((wall, processor),) = _milliseconds([partial(ours.answer, query)], rounds)
        report(cql, wall, f"ms, processor {processor:.1f} ms, {count:,} hits")
        return None
    if count != theirs.stored(query)[0] and count != (other := theirs.count_as_cqp(query)):
        print(f"  THE COUNTS DIFFER in the next query: Manatee has {other:,} hits.")
    ways = [partial(way, query) for way in (ours.answer, theirs.stored, theirs.streamed)]
    own, *others = _milliseconds(ways, rounds)
    best = np.minimum(*others)
    detail = f"{own[0]:.1f} / {best[0]:.1f} ms, processor {own[1]:.1f} / {best[1]:.1f} ms, {count:,} hits"
    report(cql, best[0] / own[0], detail, least=1)
    return best / own


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option("--tokens", default=30_000_000, help="The size to which the textbooks are grown.")
@click.option("--rounds", default=5)
def main(folder: Path, tokens: int, rounds: int) -> None:
    with Collex(work := folder / str(tokens)) as collex:
        if not (imported := work / "imported").exists():
            collex.run("add", "grown", grown(folder, "academic", tokens, 11), "--language", "en")
            imported.touch()
    os.environ["COLLEX_DATA_DIR"] = str(collex.data_dir)
    ours, theirs = Ours(), None
    if find_spec("manatee"):
        theirs = Manatee(work / "manatee", ours.tables.index.tokens, ours.tables.index.text_starts)
    else:
        heading("Manatee is not installed, so these are Collex's times alone, and no count is checked.")
    ratios = {}
    for name, queries in (("Queries used in tuning", TUNING), ("Queries written afterwards", UNSEEN)):
        heading(f"{name}: times as fast as Manatee" if theirs else name)
        ratios[name] = [_compare(ours, theirs, query, rounds) for query in queries]
    if theirs:
        heading("Geometric means")
        for name, rows in (ratios | {"All": list(chain(*ratios.values()))}).items():
            wall, processor = map(statistics.geometric_mean, zip(*rows, strict=True))
            report(name, wall, f"in processor time {processor:.2f}", least=2)


if __name__ == "__main__":
    main()
