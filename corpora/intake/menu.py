"""The models that users of the pages and the API may choose, and what each would cost."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from django.conf import settings

from corpora.base.errors import UserError
from corpora.base.machine import workers
from corpora.intake.admission import parser_scheme
from corpora.intake.uploads import fixed_schemes
from corpora.models import Corpus
from corpora.parsers import ParserChoice, missing_parser, model_choices
from corpora.readers import FORMATS

# Rough bytes per word. Packed files count by what is packed.
_PLAIN_BYTES = 6
_BYTES_PER_WORD = {
    "docx": 4,
    "odt": 4,
    "epub": 4,
    "rtf": 15,
    "subtitles": 12,
    "xlsx": 3,
    "pdf": 60,
    "html": 30,
    "warc": 100,
    "mediawiki": 25,
    "xml": 10,
    "tmx": 10,
    "xliff": 12,
    "vertical": 18,
    "bnc": 45,
    "tei": 45,
}
_PACKING = {".zip": 3, ".gz": 3, ".tgz": 3, ".bz2": 4, ".xz": 4}
TAGGED = ("vertical", "bnc", "tei")
_WITH_TREES = ("conllu", "conllup", "conllx")


@dataclass(frozen=True)
class MenuItem:
    key: str
    label: str
    words_per_second: int  # on one core
    notice: str = ""  # Where nothing can parse the language, the only item says so.

    def seconds_for(self, words: int) -> float:
        """With as many workers as `collex serve` starts on this machine."""
        return words / self.words_per_second / workers()


def _offers(language: str, corpus: Corpus | None) -> dict[MenuItem, ParserChoice]:
    offers, options = {}, model_choices(settings.MODELS_DIR)
    schemes = fixed_schemes(corpus) if corpus else []
    for option in options:
        choice = ParserChoice(option.parser, language, option.model)
        if language in (option.languages or [language]):
            key = f"{option.parser}:{option.model}".rstrip(":")
            offers[MenuItem(key, option.label, option.words_per_second)] = choice
    if corpus:
        own = ParserChoice(corpus.parser, language, corpus.model)
        if own not in offers.values():  # A command has named it, perhaps by a path that is nobody's business.
            offers[MenuItem("own", "This corpus's own model", options[0].words_per_second)] = own
        ordered = sorted(offers.items(), key=lambda offer: offer[1] != own)
        offers = {i: c for i, c in ordered if c == own or not schemes or parser_scheme(c) in ("", *schemes)}
    if usable := {i: c for i, c in offers.items() if not missing_parser(c, settings.MODELS_DIR)}:
        return usable
    item, choice = next(iter(offers.items()))
    return {replace(item, label="No parser", notice=missing_parser(choice, settings.MODELS_DIR)): choice}


def menu(language: str, corpus: Corpus | None = None) -> list[MenuItem]:
    """The first is the default: for a corpus, the model that it has."""
    return list(_offers(language, corpus))


def chosen(key: str, language: str, corpus: Corpus | None = None) -> ParserChoice:
    offers = _offers(language, corpus)
    for item, choice in offers.items():
        if key in ("", item.key):
            return choice
    raise UserError(f"That model is not on offer. Choose from: {', '.join(item.key for item in offers)}.")


def words_to_parse(files: Iterable[tuple[str, int]], likely_format: str, keep_tags: bool = False) -> int:
    """A guess from names and sizes. `likely_format` stands in where a name tells nothing."""
    by_suffix = {suffix: format.key for format in FORMATS.values() for suffix in format.suffixes}
    words = 0
    for name, size in files:
        path = PurePosixPath(name.lower())
        if path.suffix in _PACKING:
            size, path = size * _PACKING[path.suffix], PurePosixPath(path.stem)
        kind = by_suffix.get(path.suffix, likely_format)
        if kind not in _WITH_TREES and not (keep_tags and kind in TAGGED):
            words += size // _BYTES_PER_WORD.get(kind, _PLAIN_BYTES)
    return words
