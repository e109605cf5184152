"""The last edition against the corpus: the strong collocations that it lacks, and those that are gone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

import numpy as np
from django.db.models import QuerySet

from collocations.databases.tables import open_tables
from collocations.entries.decisions import Decision, Outcome, decisions, rows_of
from collocations.entries.entry import key_of
from collocations.entries.imports.matching import Rows, Wordings
from collocations.entries.imports.printed import printed_keys
from collocations.entries.imports.storing import NewRows
from collocations.entries.keys import Key
from collocations.entries.models import Candidate, Edition, Finding
from collocations.models import DEFAULT_DATABASE, Build
from collocations.queries.citations.rows import cite_headword
from collocations.queries.drafting.choosing import choose
from collocations.queries.options import Scoring
from corpora.base.options import Options
from corpora.base.sheets import Sheet
from corpora.base.spelling import clean
from corpora.jobs.queue import Progress, enqueue, lease_for
from corpora.library.corrections import corrected
from corpora.models import Corpus, Job

PER_ENTRY = 10
_ENTRIES_AT_ONCE, _ROWS_AT_ONCE = 200, 10_000


class Wanted(Options):
    show: Literal["lacking", "unattested"] = "lacking"


@dataclass(frozen=True)
class Listed:
    headword: str
    key: Key
    wording: str
    cofreq: int
    headword_frequency: int
    verdict: Outcome  # the team's


def review_jobs(corpus: Corpus) -> QuerySet[Job]:
    return corpus.jobs.filter(kind="review")


def start_reviewing(corpus: Corpus) -> None:
    review_jobs(corpus).delete()
    enqueue("review", corpus.pk, lease=lease_for(f"review {corpus.pk}"), essential=False)


def follow_build(build: Build) -> None:
    is_default = build.database and build.database.name == DEFAULT_DATABASE
    if is_default and Edition.objects.filter(corpus=build.corpus_id).exclude(imported=None).exists():
        start_reviewing(build.corpus)


class Findings:
    """Of one kind, read as they are asked for."""

    def __init__(self, corpus: Corpus, kind: str) -> None:
        self._corpus, self._kind = corpus, kind
        self._rows = Finding.objects.filter(corpus=corpus, kind=kind).order_by("-weight", "pk")

    def __len__(self) -> int:
        return self._rows.count()

    def __getitem__(self, part: slice, /) -> list[Listed]:
        return self._listed(self._rows[part])

    def _listed(self, rows: Iterable[Finding]) -> list[Listed]:
        correct = corrected(self._corpus)
        found = [(row, Key.of(row.key).corrected(correct)) for row in rows]
        decided = decisions(self._corpus, list({key.headword for _, key in found}), correct)
        return [
            Listed(
                row.shown, key, row.wording, row.cofreq, row.uses, (decided.get(key) or Decision()).verdict
            )
            for row, key in found
        ]

    def sheet(self) -> Sheet:
        header = ["headword", *Key._fields[1:-1], "wording", "cofreq", "headword_frequency", "verdict"]
        rows = (
            [each.headword, *each.key[1:-1], each.wording, each.cofreq, each.headword_frequency, each.verdict]
            for first in range(0, len(self), _ROWS_AT_ONCE)
            for each in self[first : first + _ROWS_AT_ONCE]
        )
        return Sheet(f"{self._corpus.title} {self._kind}", header, rows)


def review_job(job: Job, progress: Progress) -> None:
    corpus, correct = job.corpus, corrected(job.corpus)
    Finding.objects.filter(corpus=corpus).delete()
    lists = Edition.objects.filter(corpus=corpus).values_list("headwords", flat=True)
    words = sorted({correct((word, pos)) for each in lists for word, pos in each})
    if not words:
        return
    wordings, new = Wordings(open_tables(corpus, DEFAULT_DATABASE)), NewRows(True, corpus_id=corpus.pk)
    for first in range(0, len(words), _ENTRIES_AT_ONCE):
        batch = words[first : first + _ENTRIES_AT_ONCE]
        keys, printed = printed_keys(corpus, batch, correct), {word: dict[Key, Candidate]() for word in batch}
        for row in rows_of(Candidate, corpus, correct, batch):
            if (key := key_of(row).corrected(correct)) in keys:
                printed[key.headword].setdefault(key, row)
        for word in batch:
            headword = wordings.headword(*word)
            rows = Rows(wordings, headword) if headword and headword.key == word[0] else None
            for values in _findings(wordings, rows, printed[word]):
                new.add(Finding, **values, uses=headword.uses if headword else 0)
        new.save()
        progress(first / len(words))


def _findings(
    wordings: Wordings, rows: Rows | None, printed: dict[Key, Candidate]
) -> Iterator[dict[str, Any]]:
    had = set()
    for key, row in printed.items():
        wording = row.wording or row.default_wording
        had |= {word for word, _ in key.words}
        if not key.type:
            had.update(
                wordings.vocabulary.keys(
                    np.array([word for each in wordings.tokens(wording) for word in each.lemmas], np.int64)
                )
            )
        if rows and key.type and not key.chain:
            attested = rows.attest(key)
        else:
            attested = wordings.occur_together(
                wording if rows is None or rows.names_headword(wording) else f"{wording} {key.word}"
            )
        if not attested:
            # That a collocation is gone says most where its headword is frequent.
            weight = rows.headword.uses if rows else 0
            yield {
                "kind": "unattested",
                "shown": row.shown,
                "key": key,
                "wording": wording,
                "cofreq": 0,
                "weight": weight,
            }
    if rows is None:
        return
    cells, _, merit = choose(rows.headword, Scoring())
    # A collocate that the entry has in another construction is no news.
    ranked = ((at, rows.row(cells[at])) for at in np.argsort(-merit, kind="stable").tolist())
    best = list(islice(((at, found) for at, found in ranked if found.key.collocate not in had), PER_ENTRY))
    citations = cite_headword(rows.headword, cells[[at for at, _ in best]]).citations if best else []
    for (at, found), citation in zip(best, citations, strict=True):
        named = {"shown": rows.headword.word, "key": found.key, "wording": clean(citation)}
        yield named | {"kind": "lacking", "cofreq": found.cofreq, "weight": float(merit[at])}
