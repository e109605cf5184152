"""The form that makes a corpus or adds texts to one, with its preview."""

from functools import cached_property
from typing import Any, cast

import orjson
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRedirect
from pydantic import TypeAdapter, ValidationError

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.intake import menu
from corpora.intake.adding import Files, Reading, add_texts, first_look, pasted
from corpora.intake.arrivals import Arrival, check_room, hold
from corpora.library.catalogue import create_corpus
from corpora.models import Corpus, Role
from corpora.parsers import language_code, languages
from corpora.readers import COLUMN_ROLES, FORMATS, PARAGRAPH_STYLES, Preview
from corpora.web.access import corpus_view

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


@corpus_view(Role.EDITOR)
def add(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    return _respond(request, corpus)


class _Form:
    """What the user has filled in so far. Files that came with it are held, so that no error loses them."""

    def __init__(self, request: HttpRequest, corpus: Corpus | None) -> None:
        self.data, self.corpus, self.sender = request.POST, corpus, cast(User, request.user)
        latest = self.sender.corpora.order_by("created").last()
        self.language = corpus.language if corpus else latest.language if latest else "en"
        self.arrivals: list[Arrival] = []
        text = self.data.get("text", "")
        self.files: Files = [pasted(text, self.data.get("text_name", ""))] if text.strip() else []
        # The lists show the columns as they were found. Unless they are changed, each file keeps its own.
        columns = self.data.getlist("column")
        self.reading = Reading(
            format=self.data.get("format", ""),
            encoding=self.data.get("encoding", ""),
            columns=[] if columns == self.data.get("found_columns", "").split() else columns,
            paragraphs=self.data.get("paragraphs", ""),
            text_column=self.data.get("text_column", ""),
            keep_tags="keep_tags" in self.data,
            bring_back="bring_back" in self.data,
        )

    def take(self, request: HttpRequest) -> None:
        try:
            self.arrivals = _ARRIVALS.validate_json(self.data.get("arrivals") or "[]")
        except ValidationError:
            raise UserError("The list of files is damaged. Reload the page and choose them again.") from None
        if files := request.FILES.getlist("files"):
            check_room(self.sender, sum(file.size or 0 for file in files))
            with transaction.atomic():
                self.arrivals += [hold(self.sender, file.name or "upload", file) for file in files]
        if not self.corpus and "language" in self.data:
            self.language = language_code(self.data["language"])

    @cached_property
    def preview(self) -> Preview | None:
        try:
            options = self.reading.options(self.language)
        except UserError:
            return None
        return first_look(self.sender, self.arrivals, self.files, options)

    @transaction.atomic
    def submit(self) -> Corpus:
        choice = menu.chosen(self.data.get("model", ""), self.language, self.corpus)
        if self.preview and self.preview.language_warning and self.data.get("warned") != self.language:
            raise UserError(f"{self.preview.language_warning} If all is well, press the button again.")
        public = self.data.get("visibility") == "public"
        corpus = self.corpus or create_corpus(self.data.get("name", ""), choice, self.sender, public=public)
        add_texts(corpus, self.sender, self.arrivals, self.files, self.reading, choice)
        return corpus

    def context(self) -> dict[str, Any]:
        found = self.preview.options if self.preview else None
        sizes = [(arrival.name, arrival.size) for arrival in self.arrivals] + [
            ("", len(self.data.get("text", "")))
        ]
        # Vertical text and TEI may bring their own trees.
        kind, has_trees = found.format if found else "", bool(self.preview and not self.preview.needs_parsing)
        words = menu.words_to_parse(
            sizes, kind, self.reading.keep_tags or (has_trees and kind in menu.TAGGED)
        )
        items = menu.menu(self.language, self.corpus)
        asked = self.data.get("model")
        return {
            "corpus": self.corpus,
            "form": self,
            "preview": self.preview,
            "found_format": FORMATS[found.format].label if found and found.format in FORMATS else "",
            "found_columns": self.data.get("found_columns", "")
            if self.reading.columns
            else " ".join(found.columns if found else ()),
            "arrivals_json": orjson.dumps(list(map(list, self.arrivals))).decode(),
            "words": int(float(f"{words:.2g}")),
            "models": [(item, item.seconds_for(words or 1_000_000)) for item in items],
            "no_parser": items[0].notice,
            "model": asked if any(item.key == asked for item in items) else items[0].key,
            "languages": sorted(languages().items(), key=lambda language: language[1]),
            "formats": FORMATS.values(),
            "encodings": ENCODINGS,
            "paragraph_styles": PARAGRAPH_STYLES,
            "column_roles": COLUMN_ROLES,
            "limit": limits.UPLOAD_BYTES,
        }


def _respond(request: HttpRequest, corpus: Corpus | None) -> HttpResponse:
    form, error, scripted = _Form(request, corpus), "", "HX-Request" in request.headers
    try:
        form.take(request)
        if request.method == "POST" and "preview" not in request.POST:
            address = form.submit().get_absolute_url()
            return HttpResponseClientRedirect(address) if scripted else redirect(address)
    except UserError as failure:
        error = str(failure)
    context = form.context() | {"error": error, "scripted": scripted}
    template = "corpora/add_answer.html" if scripted else "corpora/add.html"
    return render(request, template, context, status=400 if error and not scripted else 200)
