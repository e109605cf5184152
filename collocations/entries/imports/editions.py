"""An import's steps: a file is sent, previewed and imported, and perhaps taken back."""

import zlib
from dataclasses import asdict, dataclass
from itertools import chain
from typing import IO

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from collocations.databases.tables import open_tables
from collocations.entries import models
from collocations.entries.changes import changing
from collocations.entries.headwords import MOST_HEADWORDS
from collocations.entries.imports.findings import start_reviewing
from collocations.entries.imports.formats import read_dictionary
from collocations.entries.imports.matching import Wordings
from collocations.entries.imports.merging import Merging
from collocations.entries.imports.naming import Naming
from collocations.entries.imports.report import Report
from collocations.entries.imports.storing import NewRows
from collocations.entries.labels import labels_of
from collocations.entries.models import Edition
from collocations.entries.signals import decided
from collocations.models import DEFAULT_DATABASE
from corpora.base import sql
from corpora.base.errors import NotFound, UserError
from corpora.base.limits import MB
from corpora.base.sheets import Sheet
from corpora.jobs.queue import Progress, enqueue, lease_for
from corpora.jobs.status import Status, status_of
from corpora.library.corrections import Word, corrected
from corpora.models import Corpus, Job
from corpora.readers.items import clean_name

MOST_BYTES, MOST_WAITING = 500 * MB, 10
_ENTRIES_AT_ONCE, _MOST_SKIPPED = 200, 50

_WORKED_ON = """
    SELECT word, pos FROM entries_candidate candidate WHERE corpus_id = %(corpus)s AND (
        greatest(changed, placed) > %(when)s
        OR id IN (SELECT candidate_id FROM entries_judgement WHERE created > %(when)s)
        OR id IN (SELECT candidate_id FROM entries_example WHERE changed > %(when)s)
        OR placed = %(when)s
            AND id IN (SELECT candidate_id FROM entries_printed WHERE edition_id <> %(edition)s)
    )
    UNION SELECT word, pos FROM entries_sense WHERE corpus_id = %(corpus)s AND changed > %(when)s
    UNION SELECT word, pos FROM entries_remarks WHERE corpus_id = %(corpus)s AND changed > %(when)s
    UNION SELECT word, pos FROM entries_headword WHERE corpus_id = %(corpus)s AND changed > %(when)s
"""
_UNTOUCHED = """
    corpus_id = %(corpus)s AND (word, pos) NOT IN (SELECT * FROM unnest(%(words)s::text[], %(tags)s::text[]))
"""
_MADE = f"{_UNTOUCHED} AND changed = %(when)s"
_TAKING_BACK = [
    *(
        f"DELETE FROM entries_{table} WHERE candidate_id IN (SELECT id FROM entries_candidate WHERE {_MADE})"
        for table in ("judgement", "example", "remarks", "printed")
    ),
    "UPDATE entries_candidate SET sense_id = NULL WHERE changed IS DISTINCT FROM %(when)s "
    f"AND sense_id IN (SELECT id FROM entries_sense WHERE {_MADE})",
    "UPDATE entries_sense SET copy_of_id = NULL "
    f"WHERE copy_of_id IN (SELECT id FROM entries_sense WHERE {_MADE})",
    *(
        f"DELETE FROM entries_{table} WHERE {_MADE}"
        for table in ("remarks", "candidate", "sense", "headword")
    ),
    f"DELETE FROM entries_draft WHERE {_UNTOUCHED} AND created = %(when)s",
]


def editions_of(corpus: Corpus) -> QuerySet[Edition]:
    return Edition.objects.filter(corpus=corpus).defer("file", "notes", "headwords").order_by("-pk")


def find_edition(corpus: Corpus, number: int) -> Edition:
    if (edition := editions_of(corpus).filter(pk=number).first()) is None:
        raise NotFound("This import has been discarded or taken back.")
    return edition


def jobs_of(edition: Edition) -> QuerySet[Job]:
    return Job.objects.filter(corpus=edition.corpus_id, kind__in=["try-import", "import"], subject=edition.pk)


def import_status(edition: Edition) -> Status:
    return status_of(jobs_of(edition))


def report_of(edition: Edition) -> Report | None:
    return Report(**edition.report) if edition.report else None


def notes_sheet(edition: Edition) -> Sheet:
    return Sheet(f"{edition.name} import", ["outcome", "headword", "collocation", "note"], edition.notes)


def _enqueue(kind: str, edition: Edition) -> None:
    lease = lease_for(f"import {edition.corpus_id}")
    enqueue(kind, edition.corpus_id, edition.pk, lease=lease, essential=False)
    jobs_of(edition).update(turn=0)  # Somebody is waiting for it.


@transaction.atomic
def preview(corpus: Corpus, user: User, name: str, file: IO[bytes], size: int) -> Edition:
    """A job makes its report. Nothing else changes until `confirm`."""
    if size > MOST_BYTES:
        raise UserError(f"A dictionary's file may have {MOST_BYTES // MB} MB. Split it.")
    if editions_of(corpus).filter(imported=None).count() >= MOST_WAITING:
        raise UserError(f"{MOST_WAITING} files are waiting to be imported. Import or discard some first.")
    open_tables(corpus, DEFAULT_DATABASE)
    packed = zlib.compress(file.read(), 1)
    edition = Edition.objects.create(corpus=corpus, user=user, name=clean_name(name))
    sql.execute("UPDATE entries_edition SET file = %b WHERE id = %s", [packed, edition.pk])
    _enqueue("try-import", edition)
    return edition


def confirm(corpus: Corpus, user: User, number: int) -> None:
    """The collocations count as accepted by this user. A second call does nothing."""
    with changing(corpus):
        edition = find_edition(corpus, number)
        if edition.imported or (import_status(edition).busy and edition.report):
            return
        if not edition.report:
            raise UserError("Only a file that has its preview can be imported.")
        editions_of(corpus).filter(pk=number).update(user=user)
        _enqueue("import", edition)


def import_job(job: Job, progress: Progress) -> None:
    """Both the preview and the import, so that they cannot disagree."""
    corpus, for_real = job.corpus, job.kind == "import"
    edition = editions_of(corpus).filter(pk=job.subject, imported=None).first()
    if edition is None:
        return
    [(packed,)] = sql.execute("SELECT file FROM entries_edition WHERE id = %s", [edition.pk])
    tables, correct = open_tables(corpus, DEFAULT_DATABASE), corrected(corpus)
    kind, read, skipped = read_dictionary(edition.name, zlib.decompress(packed), corpus.language)
    report = Report(kind, skipped={name[:60]: number for name, number in skipped.most_common(_MOST_SKIPPED)})
    naming = Naming(Wordings(tables), correct, report)
    entries = naming.entries(read)
    report.entries, headwords = len(entries), [(each.word, each.pos) for each in entries]
    listed = models.Headword.objects.filter(corpus=corpus).values_list("word", "pos")
    if len({*headwords, *listed}) > MOST_HEADWORDS:
        raise UserError(f"The headword list takes up to {MOST_HEADWORDS:,} headwords. Remove some first.")
    for done, entry in enumerate(entries):
        naming.give_keys(entry)
        progress(0.7 * done / len(entries))
    # People's edits wait only while the rows are written.
    with changing(corpus) if for_real else transaction.atomic():
        now, user = timezone.now(), edition.user_id
        shared = dict.fromkeys(("changed", "placed", "created"), now) | dict.fromkeys(
            ("changed_by_id", "placed_by_id", "user_id"), user
        )
        rows = NewRows(for_real, corpus_id=corpus.pk, edition_id=edition.pk, **shared)
        merging = Merging(corpus, tables, correct, rows, report)
        for first in range(0, len(entries), _ENTRIES_AT_ONCE):
            merging.add(entries[first : first + _ENTRIES_AT_ONCE])
            progress(0.7 + 0.3 * first / len(entries))
        summary = asdict(report)
        notes = sorted(summary.pop("notes"), key=lambda note: note[0] == "as typed")
        stored = editions_of(corpus).filter(pk=edition.pk)
        if not stored.update(report=summary, notes=notes):
            raise UserError("The import was discarded meanwhile.")
        if for_real:
            stored.update(imported=now, file=b"", headwords=headwords)
            if report.new_labels:
                _list_labels(corpus, merging.labels)
            decided.send(models.Judgement, corpus=corpus)
            start_reviewing(corpus)


def _list_labels(corpus: Corpus, by_key: dict[str, str]) -> None:
    models.HouseStyle.objects.update_or_create(corpus=corpus, defaults={"labels": list(by_key.items())})


@dataclass(frozen=True)
class TakenBack:
    staying: int
    message: str


def take_back(corpus: Corpus, number: int) -> TakenBack:
    """Entries on which anyone has worked since stay whole."""
    with changing(corpus):
        edition = find_edition(corpus, number)
        jobs_of(edition).delete()
        staying = _remove_work(corpus, edition) if edition.imported else set()
        sql.execute("DELETE FROM entries_printed WHERE edition_id = %s", [number])
        edition.delete()
        if not edition.imported:
            return TakenBack(0, "The file is discarded.")
        start_reviewing(corpus)
    rest = f" Entries that were worked on since, and so stay: {len(staying):,}." if staying else ""
    return TakenBack(len(staying), f"The import is taken back.{rest}")


def _remove_work(corpus: Corpus, edition: Edition) -> set[Word]:
    correct, named = corrected(corpus), {"corpus": corpus.pk, "when": edition.imported, "edition": edition.pk}
    own = {correct((word, pos)) for word, pos in edition.headwords}
    staying = own & set(map(correct, sql.execute(_WORKED_ON, named)))
    words = [alias for word in staying for alias in correct.aliases(word)]
    for statement in _TAKING_BACK:
        sql.execute(
            statement, named | {"words": [word for word, _ in words], "tags": [pos for _, pos in words]}
        )
    if new := {*(report_of(edition) or Report()).new_labels}:
        used = {
            *chain(*models.Remarks.objects.filter(corpus=corpus).values_list("labels", flat=True).distinct())
        }
        by_key = labels_of(corpus).by_key
        _list_labels(corpus, {key: name for key, name in by_key.items() if key in used or name not in new})
    decided.send(models.Judgement, corpus=corpus)
    return staying
