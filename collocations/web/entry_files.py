"""Entries as a file, for the pages and the API."""

from typing import Literal

from django.http import HttpResponseBase

from collocations.entries.exports.formats import FORMATS, Chosen, chosen_entries
from collocations.entries.languages import languages_of
from collocations.entries.sheets import entry_sheet
from corpora.models import Corpus
from corpora.web.downloads import attachment, download


class Exporting(Chosen):
    format: Literal["dmlex-json", "dmlex-xml", "tei", "nvh", "docx", "csv", "xlsx"] = "dmlex-json"


def entry_file(corpus: Corpus, chosen: Exporting) -> HttpResponseBase:
    name, found = chosen_entries(corpus, chosen)
    if kind := FORMATS.get(chosen.format):
        return attachment(kind.write(corpus, found), f"{name}.{kind.suffix}", kind.content_type)
    return download(chosen.format, entry_sheet(name, found, languages_of(corpus, found)))
