"""How the start of an upload would be read, shown before a long job."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import IO, TYPE_CHECKING

from corpora.base.errors import Problem
from corpora.base.spelling import clean
from corpora.readers.archives import unpack
from corpora.readers.formats import read
from corpora.readers.items import Conllu, RawText, ReadOptions, Unreadable
from corpora.readers.language import language_warning
from corpora.readers.source import CHUNK_BYTES, LeftOut, Source
from corpora.readers.tables import is_metadata_table

if TYPE_CHECKING:
    from corpora.store.annotation import Annotation

# Less than a megabyte, so that a file of which only the first has arrived is read like the whole.
_START_BYTES = 3 * CHUNK_BYTES
_SHOWN = 10
_WORDS_SHOWN = 200
_FILES_TRIED = 20


@dataclass(frozen=True)
class PreviewWord:
    form: str
    lemma: str
    upos: str
    xpos: str
    head: str
    deprel: str


@dataclass
class Preview:
    """The first readable file of an upload. It has paragraphs or sentences; neither, if nothing was read."""

    file: str
    # The options as given, with what was found out filled in.
    options: ReadOptions
    # The names from which the text column can be chosen.
    fields: list[str] = field(default_factory=list)
    # Of the first text.
    metadata: dict[str, str] = field(default_factory=dict)
    paragraphs: list[str] = field(default_factory=list)
    sentences: list[list[PreviewWord]] = field(default_factory=list)
    needs_parsing: bool = True
    problems: list[Problem] = field(default_factory=list)
    language_warning: str = ""
    # The boilerplate in what was read for the preview.
    left_out: LeftOut = field(default_factory=LeftOut)
    # Of a file with several languages: those in its start, and its first segments by language.
    languages: list[str] = field(default_factory=list)
    segments: list[dict[str, str]] = field(default_factory=list)


def preview(name: str, file: IO[bytes], options: ReadOptions) -> Preview:
    """`file` may be the first megabyte alone, except for zip files, RTF and PDF. Raises no UserError."""
    result = Preview(name, options)
    try:
        for source in islice(unpack(name, file), _FILES_TRIED):
            if isinstance(source, Problem):
                result.problems.append(source)
                continue
            result = Preview(source.name, options, metadata=source.metadata, problems=result.problems)
            if is_metadata_table(source):
                result.problems.append(Problem(source.name, "this is read as the other files' metadata."))
                continue
            look_into(source, result)
            if result.paragraphs or result.sentences:
                break
    except Unreadable as error:
        if error.problem not in result.problems:
            result.problems.append(error.problem)
    words = [word.form for sentence in result.sentences for word in sentence]
    result.language_warning = language_warning(" ".join(result.paragraphs + words), options.language)
    return result


def look_into(source: Source, result: Preview) -> None:
    try:
        if not source.peek(8).startswith(b"PK\3\4"):
            source = _start_of(source)
        for item in read(source, result.options):
            if isinstance(item, Problem):
                result.problems.append(item)
            elif isinstance(item, RawText):
                if not result.paragraphs:
                    result.metadata = result.metadata | item.metadata
                # All are read, since a licence or a footer comes last.
                result.paragraphs += map(str, list(item.paragraphs)[: _SHOWN - len(result.paragraphs)])
            else:
                _add_sentences(item, result)
            if len(result.paragraphs) + len(result.sentences) >= _SHOWN:
                break
    except Unreadable as error:
        result.problems.append(error.problem)
    result.left_out, result.languages, result.segments = source.left_out, [*source.languages], source.segments
    result.fields = source.found.pop("fields", [])
    result.options = replace(result.options, **source.found)


def _start_of(source: Source) -> Source:
    # RTF may have megabytes of pictures before its first word.
    if b"%PDF-" in source.peek(1024) or b"{\\rtf" in source.peek(20):
        return replace(source, partial=True)
    start = source.read(_START_BYTES)
    return replace(source, stream=io.BytesIO(start).read, _ahead=b"", partial=len(start) == _START_BYTES)


def _add_sentences(block: Conllu, result: Preview) -> None:
    from corpora.store.decode import decode

    annotation, problems = decode(block.data, result.file, block.first_line)
    result.problems += problems[:_SHOWN]
    result.needs_parsing = block.needs_parsing
    if annotation.headings and annotation.headings[0][0] == 0:
        result.metadata = result.metadata | annotation.headings[0][2]
    result.sentences.extend(islice(_sentences(annotation), _SHOWN))


def _sentences(annotation: "Annotation") -> Iterator[list[PreviewWord]]:
    from corpora.base.arrays import pick

    start = 0
    for length in annotation.sentence_lengths.tolist():
        shown = slice(start, start + min(length, _WORDS_SHOWN))
        entries, deprels = (
            pick(column.values, column.codes[shown]).to_pylist()
            for column in (annotation.entry, annotation.deprel)
        )
        words = []
        for at, offset in enumerate(annotation.head[shown].tolist()):
            form, lemma, upos, xpos, _ = map(clean, entries[at].split("\t"))
            head = str(at + 1 + offset) if offset else "_" if deprels[at] == "_" else "0"
            words.append(PreviewWord(form, lemma, upos, xpos, head, deprels[at]))
        yield words
        start += length
