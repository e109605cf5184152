"""The form that makes a corpus or adds texts to one, with its preview."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect
from pydantic import TypeAdapter, ValidationError

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.base.options import Options
from corpora.intake import menu
from corpora.intake.adding import Files, Reading, add_texts, first_look, pasted, translations_in
from corpora.intake.arrivals import Arrival, check_room, hold
from corpora.intake.translations import in_languages, present_translation
from corpora.library.catalogue import create_corpus
from corpora.library.parts import check_own_texts
from corpora.models import Corpus, Role
from corpora.parallel.models import Alignment
from corpora.parsers import language_code, languages
from corpora.parsers.language_codes import known_language
from corpora.readers import COLUMN_ROLES, FORMATS, PARAGRAPH_STYLES, Preview, ReadOptions
from corpora.web.access import WITH_FORM, corpus_view, writer
from corpora.web.frame import show, wants_part

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "cp949": "Korean (Windows-949)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
}
_ARRIVALS = TypeAdapter(list[Arrival])


@login_required
def new(request: HttpRequest) -> HttpResponse:
    return _respond(request, None)


@corpus_view(Role.EDITOR, WITH_FORM)
def add(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    check_own_texts(corpus)
    return _respond(request, corpus)


class AddingForm(Options, Reading):
    """The form's fields. `arrivals` lists, in JSON, the files that have been sent ahead."""

    arrivals: str = "[]"
    text: str = ""
    text_name: str = ""
    name: str = ""
    language: str = ""
    model: str = ""
    visibility: str = "private"
    column: Sequence[str] = ()
    found_columns: str = ""
    warned: str = ""  # the language of which the user has been warned
    offered: list[str] = []  # the languages of translations that the form has shown
    translation: list[str] = []  # those of them that are ticked
    translation_model: list[str] = []  # such as fr=stanza
    also: str = ""  # one that Collex has not found
    preview: bool = False


@dataclass(frozen=True)
class _Translation:
    language: str
    is_wanted: bool
    corpus: Corpus | None
    models: list[menu.MenuItem]
    model: str


class _Adding:
    """What the user has filled in so far. Files that came with it are held, so that no error loses them."""

    def __init__(self, request: HttpRequest, corpus: Corpus | None) -> None:
        self.typed, self.corpus, self.sender = AddingForm.as_typed(request.POST), corpus, writer(request)
        originals = self.sender.corpora.exclude(pk__in=Alignment.objects.values("other"))
        latest = originals.order_by("created").last()
        self.language = corpus.language if corpus else latest.language if latest else "en"
        self.arrivals: list[Arrival] = []
        self.files: Files = [pasted(self.typed.text, self.typed.text_name)] if self.typed.text.strip() else []
        # The lists show the columns as they were found. Unless they are changed, each file keeps its own.
        as_found = self.typed.column == self.typed.found_columns.split()
        size = self.typed.most_words if isinstance(self.typed.most_words, int) else 0  # It may be mistyped.
        self.reading = self.typed.but(columns=[] if as_found else self.typed.column, most_words=size)

    def take(self, request: HttpRequest) -> None:
        try:
            self.arrivals = _ARRIVALS.validate_json(self.typed.arrivals)
        except ValidationError:
            raise UserError("The list of files is damaged. Reload the page and choose them again.") from None
        if files := request.FILES.getlist("files"):
            check_room(self.sender, sum(file.size or 0 for file in files))
            with transaction.atomic():
                self.arrivals += [hold(self.sender, file.name or "upload", file) for file in files]
        if (language := AddingForm.of(request.POST).language) and not self.corpus:
            self.language = language_code(language)

    @cached_property
    def options(self) -> ReadOptions | None:
        try:
            return self.reading.options(self.language)
        except UserError:
            return None

    @cached_property
    def translations(self) -> list[_Translation]:
        found = translations_in(self.sender, self.arrivals, self.options) if self.options else []
        others = dict.fromkeys([*found, known_language(self.typed.also)])
        return [self._translation(language) for language in others if language not in ("", self.language)]

    def _translation(self, language: str) -> _Translation:
        corpus = self.corpus and present_translation(self.corpus, language, self.sender)
        items = menu.menu(language, corpus)
        typed = (item.key for item in items if f"{language}={item.key}" in self.typed.translation_model)
        is_wanted = language in self.typed.translation or language not in self.typed.offered
        return _Translation(language, is_wanted, corpus, items, next(typed, items[0].key))

    @cached_property
    def preview(self) -> Preview | None:
        others = [each.language for each in self.translations]
        if not self.options:
            return None
        return first_look(self.sender, self.arrivals, self.files, in_languages(self.options, others))

    @transaction.atomic
    def submit(self) -> Corpus:
        choice = menu.chosen(self.typed.model, self.language, self.corpus)
        if self.preview and self.preview.language_warning and self.typed.warned != self.language:
            raise UserError("If the language is right all the same, press the button again.")
        public = self.typed.visibility == "public"
        corpus = self.corpus or create_corpus(self.typed.name, choice, self.sender, public=public)
        translations = {each.language: each.model if each.is_wanted else None for each in self.translations}
        add_texts(corpus, self.sender, self.arrivals, self.files, self.reading, choice, translations)
        return corpus

    def context(self) -> dict[str, Any]:
        found = self.preview.options if self.preview else None
        sizes = [(arrival.name, arrival.size) for arrival in self.arrivals] + [("", len(self.typed.text))]
        # Vertical text and TEI may bring their own trees.
        kind, has_trees = found.format if found else "", bool(self.preview and not self.preview.needs_parsing)
        words = menu.words_to_parse(
            sizes, kind, self.reading.keep_tags or (has_trees and kind in menu.TAGGED)
        )
        words = min(words, self.reading.most_words * len(self.arrivals) or words)
        words //= max(1, len(self.preview.languages) if self.preview else 1, 1 + len(self.translations))
        items = menu.menu(self.language, self.corpus)
        return {
            "typed": self.typed,
            "language": self.language,
            "arrivals": self.arrivals,
            "arrivals_json": _ARRIVALS.dump_json(self.arrivals).decode(),
            "preview": self.preview,
            "translations": self.translations,
            "found_columns": self.typed.found_columns
            if self.reading.columns
            else " ".join(found.columns if found else ()),
            "words": int(float(f"{words:.2g}")),
            "models": [(item, item.seconds_for(words or 1_000_000)) for item in items],
            "no_parser": items[0].notice,
            "model": self.typed.model if self.typed.model in (item.key for item in items) else items[0].key,
            "languages": sorted(languages().items(), key=lambda language: language[1]),
            "formats": {each.key: each.label for each in FORMATS.values()},
            "encodings": ENCODINGS,
            "paragraph_styles": PARAGRAPH_STYLES,
            "column_roles": COLUMN_ROLES,
            "limit": limits.UPLOAD_BYTES,
        }


def _respond(request: HttpRequest, corpus: Corpus | None) -> HttpResponse:
    adding, problem = _Adding(request, corpus), None
    try:
        adding.take(request)
        if request.method == "POST" and not adding.typed.preview:
            address = adding.submit().get_absolute_url()
            return HttpResponseClientRedirect(address) if wants_part(request) else redirect(address)
    except UserError as error:
        problem = error
    template = "corpora/add_answer.html" if wants_part(request) else "corpora/add.html"
    return show(request, template, adding.context(), problem)
