"""Adding texts from the pages and the API, where nothing that is asked for can be trusted."""

import io
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import IO

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel, Field

from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.intake.arrivals import Arrival, attach, originals_of, waiting
from corpora.intake.batches import Input
from corpora.intake.menu import chosen
from corpora.intake.originals import copy_originals, inputs_of
from corpora.intake.translations import (
    found_translations,
    in_languages,
    link_all,
    new_translation,
    present_translation,
)
from corpora.intake.uploads import receive, retry, use_parser
from corpora.models import Corpus
from corpora.parsers import ParserChoice, missing_parser
from corpora.readers import FORMATS, PARAGRAPH_STYLES, Preview, ReadOptions, preview
from corpora.readers.file_languages import named_language

Files = Sequence[tuple[str, IO[bytes]]]

_FILES_TRIED = 5
_READ_FROM_THE_END = (b"PK\3\4", b"%PDF", b"{\\rt")
_one_preview = threading.Lock()  # The PDF library allows one thread at a time.


class Reading(BaseModel):
    """How to read the files. What is left empty is found out for each file."""

    format: str = Field("", description=f"One of {', '.join(FORMATS)}")
    encoding: str = ""
    columns: list[str] = Field([], description="The columns of vertical text, such as form, xpos, lemma")
    paragraphs: str = Field("", description=f"One of {', '.join(PARAGRAPH_STYLES)}")
    text_column: str = ""
    keep_tags: bool = Field(False, description="Keep tagged text as it is, without parsing it")
    keep_boilerplate: bool = Field(False, description="Keep everything: menus, licences, code and the like")
    most_words: int = Field(0, ge=0, title="Stop at", description="Read only so many words of each file")
    bring_back: bool = Field(False, description="Let texts that were removed from the corpus join it again")

    def options(self, language: str) -> ReadOptions:
        for kind, value, known in (
            ("format", self.format, FORMATS),
            ("paragraph style", self.paragraphs, PARAGRAPH_STYLES),
        ):
            if value and value not in known:
                raise UserError(f"There is no {kind} “{clean(value)}”. Choose from: {', '.join(known)}.")
        if encoding := clean(self.encoding):
            try:
                b" ".decode(encoding, "ignore")
            except (LookupError, UnicodeError):
                raise UserError(f"There is no encoding “{encoding}”. Try utf-8 or cp1252.") from None
        given = {name: getattr(self, name) for name in Reading.model_fields}
        given |= {"columns": tuple(map(clean, self.columns)), "text_column": clean(self.text_column)}
        return replace(ReadOptions(language, **given), encoding=encoding)


def pasted(text: str, name: str = "") -> tuple[str, IO[bytes]]:
    name = clean(name).replace("/", "-") or f"Pasted on {timezone.now():%Y-%m-%d at %H.%M.%S}"
    return name, io.BytesIO(text.encode(errors="ignore"))


@transaction.atomic
def add_texts(
    corpus: Corpus,
    sender: User,
    arrivals: Sequence[Arrival],
    files: Files,
    reading: Reading,
    choice: ParserChoice,
    translations: Mapping[str, str | None] = {},
) -> None:
    """`translations` has the upload's other languages, each with a key of the menu, or None to skip it."""
    if not arrivals and not files:
        raise UserError("There is nothing to add. Choose some files, or paste a text.")
    options = in_languages(reading.options(corpus.language), translations)
    if (notice := missing_parser(choice, settings.MODELS_DIR)) and _all_raw(sender, arrivals, files, options):
        raise UserError(f"Nothing was added, since this text would have to be parsed. {notice}")
    if (choice.parser, choice.model) != (corpus.parser, corpus.model):
        use_parser(corpus, choice)
    attach(upload := receive(corpus, files, options, choice), sender, arrivals)
    corpora = [corpus]
    for language, model in translations.items():
        if model is not None and language != corpus.language:
            present = present_translation(corpus, language, sender)
            own = chosen(model, language, present)
            corpora.append(other := present or new_translation(corpus, own, sender))
            use_parser(other, own)
            copy_originals(upload, receive(other, [], replace(options, language=language), own))
    link_all(corpora)


def translations_in(sender: User, arrivals: Sequence[Arrival], options: ReadOptions) -> list[str]:
    """As far as the files have arrived."""
    held = originals_of(waiting(sender), arrivals[:_FILES_TRIED])
    names = (
        Input(each.name, 0, io.BytesIO)
        for at, each in enumerate(arrivals)
        if at >= _FILES_TRIED or each.key not in held
    )
    return found_translations([*inputs_of(held.values()), *names], options)


@transaction.atomic
def go_on(corpus: Corpus, model: str = "") -> None:
    """Resumes whatever has halted. `model` is a key of the menu."""
    if model:
        use_parser(corpus, chosen(model, corpus.language, corpus))
    retry(corpus)


def first_look(
    sender: User, arrivals: Sequence[Arrival], files: Files, options: ReadOptions
) -> Preview | None:
    """The first file that can be read, or else the first that cannot. None while too little has arrived."""
    failure = None
    if options.languages:  # The files of the other languages show nothing.
        arrivals = sorted(
            arrivals, key=lambda each: named_language(each.name, options.languages)[0] != options.language
        )
    for _, found in _previews(sender, arrivals, files, options):
        if found.paragraphs or found.sentences:
            return found
        failure = failure or found
    return failure


def _all_raw(sender: User, arrivals: Sequence[Arrival], files: Files, options: ReadOptions) -> bool:
    """False where previews cannot tell: a treebank's archive or folder may well begin with its licence."""
    found = islice(_previews(sender, arrivals, files, options), _FILES_TRIED)
    raw = [each.needs_parsing and not each.problems and each.file == name for name, each in found]
    return 0 < len(raw) < _FILES_TRIED and all(raw)


def _previews(
    sender: User, arrivals: Sequence[Arrival], files: Files, options: ReadOptions
) -> Iterator[tuple[str, Preview]]:
    for name, file in [*_openings(sender, arrivals[:_FILES_TRIED]), *files[:_FILES_TRIED]]:
        with _one_preview:
            found = preview(name, file, options)
        file.seek(0)
        yield name, found


def _openings(sender: User, arrivals: Sequence[Arrival]) -> Iterable[tuple[str, IO[bytes]]]:
    for arrival in arrivals:
        for given in inputs_of(originals_of(waiting(sender), [arrival]).values()):
            file = given.open()
            begun = given.size >= 1 << 20 and not file.read(4).startswith(_READ_FROM_THE_END)
            if begun or given.size == arrival.size:
                file.seek(0)
                yield given.name, file
