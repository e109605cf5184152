"""Records an upload's files, the texts that join the corpus, and what became of the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np
from django.db.models import Count, Q
from psycopg.types.json import Jsonb

from corpora.base import sql
from corpora.base.arrays import Array
from corpora.intake.admission import Admission
from corpora.intake.batches import FileDraft, TextDraft
from corpora.intake.matching import Known, Matches
from corpora.jobs.queue import published
from corpora.library.field_types import FieldNames
from corpora.library.replacing import with_edits
from corpora.models import Corpus, File, RemovedText, Text, Upload

_Pairs = list[tuple[TextDraft, Known]]

_BRINGING_BACK = "add the file again with “Bring back removed texts” ticked, or with --bring-back."
# For one text, and for several.
_STAYING_OUT = (
    f"was removed from the corpus, and stays out. To have it back, {_BRINGING_BACK}",
    f"were removed from the corpus, and stay out. To have them back, {_BRINGING_BACK}",
)
_NAMESAKE = (
    "has the name of a different text, from {other}. Both are kept: remove one if it should not count.",
    "have the names of different texts, from {other}. All are kept: remove those that should not count.",
)
_REPLACING = (
    "has grown or been mended, and replaces its earlier self from {other}.",
    "have grown or been mended, and replace their earlier selves from {other}.",
)
_REPEATED = (
    "is in the corpus already, from {other}. It is counted once.",
    "are in the corpus already, from {other}. They are counted once.",
)


@dataclass
class _Verdict:
    draft: FileDraft
    joining: list[TextDraft] = field(default_factory=list)
    repeated: _Pairs = field(default_factory=list)
    staying_out: _Pairs = field(default_factory=list)
    replacing: _Pairs = field(default_factory=list)
    unchanged: _Pairs = field(default_factory=list)  # texts that came with an earlier state of this file


def record(
    upload: Upload, drafts: list[FileDraft], matches: Matches, admission: Admission, *, bring_back: bool
) -> Array:
    """Gives the ids of the texts that join, sorted."""
    joined: set[int] = set()
    verdicts = []
    for draft in drafts:
        verdicts.append(verdict := _judged(draft, matches, joined, admission, bring_back))
        joined.update(text.id for text in verdict.joining)
    _clear_report(upload.corpus, verdicts)
    files = File.objects.bulk_create(_files(upload, verdicts, matches), batch_size=2000)
    names = FieldNames(upload.corpus_id, former=True)
    ids = {"id": "int8", "corpus_id": "int8", "file_id": "int8", "number": "int4", "first_self": "int8"}
    sql.copy_rows(
        "corpora_text",
        ids | {"name": "text", "metadata": "jsonb", "removed": "bool"},
        (
            (
                text.id,
                upload.corpus_id,
                file.pk,
                text.number,
                (earlier := matches.earlier.get(text.id)) and (earlier.first_self or earlier.id),
                text.name,
                Jsonb(_metadata(verdict.draft, text, names)),
                False,
            )
            for verdict, file in zip(verdicts, files, strict=True)
            for text in verdict.joining
        ),
    )
    brought_back = {old.id for pk, old in (matches.removed_earlier | matches.removed).items() if pk in joined}
    RemovedText.objects.filter(pk__in=brought_back).delete()
    _follow_files(verdicts, files)
    _follow_metadata(upload.corpus, verdicts, names)
    return np.sort(np.fromiter(joined, np.int64))


def _metadata(file: FileDraft, text: TextDraft, names: FieldNames) -> dict[str, str]:
    return names.respelled(file.metadata) | names.respelled(text.metadata)


def _judged(
    draft: FileDraft, matches: Matches, joined: set[int], admission: Admission, bring_back: bool
) -> _Verdict:
    verdict, wanted = _Verdict(draft), []
    for text in draft.texts if draft.checksum else ():
        twin = matches.twin(text.id)
        if twin and (twin.file.id or twin.id in joined):
            verdict.repeated.append((text, twin))
        # A twin from this upload that has not joined may be staying out itself.
        elif not bring_back and (removed := matches.removed_self(twin.id if twin else text.id)):
            verdict.staying_out.append((text, removed))
        else:
            wanted.append(text)
    verdict.unchanged = [
        (text, old)
        for text, old in (*verdict.repeated, *verdict.staying_out)
        if old.file.id and old.file.name == draft.name and text.id not in matches.removed_earlier
    ]
    verdict.joining = admission.admit(draft, wanted)
    verdict.replacing = [(t, matches.earlier[t.id]) for t in verdict.joining if t.id in matches.earlier]
    return verdict


def _files(upload: Upload, verdicts: list[_Verdict], matches: Matches) -> Iterator[File]:
    # Texts that are replaced, or follow their file to another line, leave their names.
    leaving = {old for verdict in verdicts for _, old in (*verdict.replacing, *verdict.unchanged)}
    file_of = {text.name: text.file.name for text in matches.present if text not in leaving}
    for verdict in verdicts:
        draft, later = verdict.draft, {text.id for text, _ in verdict.replacing}
        namesakes = [(t, file_of[t.name]) for t in verdict.joining if t.name in file_of and t.id not in later]
        if verdict is not verdicts[-1]:
            file_of |= dict.fromkeys((text.name for text in verdict.joining), draft.name)
        told = (
            (_STAYING_OUT, _with_files(verdict.staying_out)),
            (_NAMESAKE, namesakes),
            (_REPLACING, _with_files(verdict.replacing)),
            (_REPEATED, _with_files(verdict.repeated)),
        )
        yield File(
            upload=upload,
            name=draft.name,
            checksum=draft.checksum,
            opening=draft.opening,
            text_count=len(verdict.joining),
            boilerplate_words=draft.boilerplate_words,
            repeated=bool(verdict.repeated),
            problems=[*map(str, draft.problems)]
            + ([f"{draft.name}: {draft.unlisted:,} more problems."] if draft.unlisted else []),
            notes=[_note(draft, wordings, texts) for wordings, texts in told if texts],
        )


def _with_files(pairs: _Pairs) -> list[tuple[TextDraft, str]]:
    return [(text, other.file.name) for text, other in pairs]


def _note(draft: FileDraft, wordings: tuple[str, str], texts: list[tuple[TextDraft, str]]) -> str:
    names, other = ", ".join(f"“{text.name}”" for text, _ in texts[:3]), texts[0][1]
    if len(texts) == len(draft.texts):
        which = "this" if len(texts) == 1 else f"its {len(texts):,} texts"
    elif len(texts) <= 3:
        which = f"the text{'s' * (len(texts) > 1)} {names}"
    else:
        examples = "" if wordings is _REPEATED else f", such as {names},"
        which = f"{len(texts):,} of its {len(draft.texts):,} texts{examples}"
    other = "an earlier file of this name" if other == draft.name else other
    return f"{draft.name}: {which} {wordings[len(texts) > 1].format(other=other)}"


def _clear_report(corpus: Corpus, verdicts: list[_Verdict]) -> None:
    """What was said about a file gives way to what is said now that it has been read again."""
    # An archive or a folder that could not be opened now comes as the files in it.
    paths = {path for v in verdicts for path in accumulate(v.draft.name.split("/"), "{}/{}".format)}
    again = Counter(old.file.id for v in verdicts for _, old in (*v.repeated, *v.staying_out, *v.replacing))
    reported = File.objects.filter(~Q(problems=[]) | ~Q(notes=[]), upload__corpus=corpus)
    rows = reported.annotate(size=Count("texts", filter=Q(texts__removed=False))).values_list(
        "pk", "name", "size"
    )
    superseded = [
        pk for pk, name, size in rows if ((again[pk] or not size) if name in paths else 0 < size <= again[pk])
    ]
    File.objects.filter(pk__in=superseded).update(problems=[], notes=[])


def _follow_files(verdicts: list[_Verdict], files: list[File]) -> None:
    """Unchanged texts pass to their file's new state, whose checksum will find them under any name."""
    moves: dict[str, list[tuple[int, int, int, str]]] = defaultdict(list)
    for verdict, file in zip(verdicts, files, strict=True):
        for text, old in verdict.unchanged:
            if (old.file.checksum, old.name) != (file.checksum, text.name):
                table = "corpora_removedtext" if old.removed else "corpora_text"
                moves[table].append((old.id, file.pk, text.number, text.name))
    for table, rows in moves.items():
        sql.execute(
            f"UPDATE {table} text SET file_id = new.file, number = new.number, name = new.name FROM "
            "unnest(%s::bigint[], %s::bigint[], %s::int[], %s::text[]) new (id, file, number, name) "
            "WHERE text.id = new.id",
            list(map(list, zip(*rows, strict=True))),
        )


def _follow_metadata(corpus: Corpus, verdicts: list[_Verdict], names: FieldNames) -> None:
    """A file may have been mended in its metadata alone."""
    given = {old.id: _metadata(v.draft, text, names) for v in verdicts for text, old in v.unchanged}
    query = (
        "SELECT id, metadata, edits FROM corpora_text WHERE id = ANY(%s::bigint[]) AND NOT removed "
        "AND edits IS NOT NULL FOR NO KEY UPDATE"
    )
    changed = [
        Text(pk, metadata=mended)
        for pk, metadata, edits in sql.execute(query, [[pk for pk, fields in given.items() if fields]])
        if (mended := with_edits(metadata | given[pk], edits)) != metadata
    ]
    if changed:
        Text.objects.bulk_update(changed, ["metadata"], batch_size=500)
        published.send(Corpus, corpus=corpus)
