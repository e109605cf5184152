"""The language in a file's name, by which it finds its translation: report.en.txt, en/report.txt."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable

from corpora.parsers.language_codes import known_language
from corpora.readers.archives import PACKING_IN_PATH

_TAGS = r"[A-Za-z]{2,3}[-_](?:[A-Z]{2}|Han[st])", r"[A-Za-z]{2,12}"  # en-GB, and en or English
_PLACES = r"\.(?P<tag>%s)$", r"(?:^|[._ (-]+)(?P<tag>%s)\)?(?=\.\w+$|$)", r"^(?P<tag>%s)[._-]"
_IN_NAME = [re.compile(place % tag) for place in _PLACES for tag in _TAGS]


def named_language(path: str, among: Container[str] | None = None) -> tuple[str, str]:
    """The language or "", and the rest of the path, which is the same for a translation."""
    *folders, name = PACKING_IN_PATH.sub("", path).split("/")

    def wanted(tag: str) -> str:
        code = known_language(tag) if re.fullmatch("|".join(_TAGS), tag) else ""
        return code if among is None or code in among else ""

    def found(language: str, name: str) -> tuple[str, str]:
        others = [folder for folder in folders if not (language and wanted(folder) == language)]
        return language, "/".join([*others, re.sub(r"\.[A-Za-z]\w{1,5}$", "", name)]).casefold()

    in_folder = next(filter(None, map(wanted, reversed(folders))), "")
    for place in _IN_NAME:
        if (tag := place.search(name)) and (language := wanted(tag["tag"])) and in_folder in ("", language):
            # A language in the suffix's place leaves no other suffix to take off.
            return found(language, name[: tag.start()] + (name[tag.end() :] or ".txt"))
    return found(in_folder, name)


def translations_among(paths: Iterable[str], language: str) -> list[str]:
    """The other languages in which the files of this one come again."""
    by_rest: defaultdict[str, set[str]] = defaultdict(set)
    for path in paths:
        code, rest = named_language(path)
        by_rest[rest].add(code)
    shared = [codes - {""} for codes in by_rest.values() if language in codes and codes - {"", language}]
    # Among many files, two may end in "en" and "es" by chance.
    return sorted(set().union(*shared) - {language}) if 10 * len(shared) >= len(by_rest) else []
