"""Which text translates which, where their sentences have no ids to say so."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from functools import partial

from corpora.parallel.sides import PlacedText, Side, Texts
from corpora.readers.file_languages import named_language

_Key = Callable[[Side, PlacedText], str]


def matching_texts(sides: tuple[Side, Side], field: str, taken: Container[PlacedText]) -> list[Texts]:
    """By a field of their metadata, or else by their names: first with their folders, then without."""
    languages = {side.corpus.language for side in sides}

    def by_path(_: Side, text: PlacedText) -> str:
        return named_language(text.name, languages)[1]

    def by_name(side: Side, text: PlacedText) -> str:
        return by_path(side, text).rpartition("/")[2]

    def as_the_only_one(side: Side, _: PlacedText) -> str:
        return "only" if len(side.texts) == 1 else ""

    keys: list[_Key] = [_by_field(sides, field)] if field else [by_path, by_name, as_the_only_one]
    left = [[text for text in side.texts.values() if text not in taken] for side in sides]
    found: list[Texts] = []
    for key in keys:
        one, other = (_unique(texts, partial(key, side)) for side, texts in zip(sides, left, strict=True))
        found += [(text, other[name]) for name, text in one.items() if name in other]
        matched = {text for texts in found for text in texts}
        left = [[text for text in texts if text not in matched] for texts in left]
    return found


def _by_field(sides: Iterable[Side], field: str) -> _Key:
    texts = (side.corpus.texts.filter(metadata__has_key=field) for side in sides)
    values = {pk: metadata[field] for each in texts for pk, metadata in each.values_list("pk", "metadata")}
    return lambda _, text: values.get(text.id, "").casefold()


def _unique(texts: Iterable[PlacedText], key: Callable[[PlacedText], str]) -> dict[str, PlacedText]:
    """A guess among several texts with the same key would do more harm than no link."""
    keyed = defaultdict(list)
    for text in texts:
        keyed[key(text)].append(text)
    return {name: some[0] for name, some in keyed.items() if name and len(some) == 1}
