"""Finds out which of an upload's texts the corpus has or once had: the same, or as an earlier self."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from corpora.base import sql
from corpora.intake.batches import FileDraft
from corpora.readers.archives import PACKING_IN_PATH
from corpora.store.fingerprints import Fingerprint, fingerprints
from corpora.store.packing import unpack

# How much of a text must stand in its later self. The less their names say, the more it takes.
_MOST, _NEARLY_ALL, _ALL = 0.5, 0.85, 1.0
# How much of a text may give way to other passages when its file comes again.
_REWRITTEN = 0.08
# Shorter texts, in letters, may be equal or part of one another by chance.
_TELLING = 40
# A text is looked up by a few of its runs of letters. Those that many texts have say nothing.
_RUNS_LISTED, _TEXTS_PER_RUN = 16, 50

_FILES = """
    SELECT file.id, name, checksum, opening FROM corpora_file file
    JOIN corpora_upload upload ON upload.id = upload_id WHERE corpus_id = %s AND checksum <> ''
"""
_AKIN = "corpus_id = %(corpus)s AND (file_id = ANY(%(files)s::bigint[]) OR name = ANY(%(names)s::text[]))"
_TEXTS = f"""
    SELECT id, name, number, file_id, false, first_self FROM corpora_text WHERE NOT removed AND {_AKIN}
    UNION ALL SELECT id, name, number, file_id, true, NULL FROM corpora_removedtext WHERE {_AKIN} ORDER BY id
"""

_Key = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Origin:
    """A file. Those of the upload itself have no id yet."""

    id: int | None
    name: str
    checksum: str
    opening: str

    def may_be(self, other: "Origin") -> bool:
        """Whether the paths agree as far as both go. To mend a file, people take it out of its archive."""
        shorter, longer = sorted(
            (PACKING_IN_PATH.sub("", f"/{file.name}") for file in (self, other)), key=len
        )
        return longer.endswith(shorter)

    @cached_property
    def keys(self) -> list[_Key]:
        """What it has in common with itself in another folder or archive, or under another name."""
        own_name = PACKING_IN_PATH.sub("", self.name.rpartition("/")[2])
        return [("file", own_name), *([("opening", self.opening)] if self.opening else [])]


@dataclass(slots=True, eq=False)
class Known:
    id: int
    name: str
    number: int
    file: Origin
    removed: bool = False
    first_self: int | None = None

    @property
    def is_named(self) -> bool:
        """Otherwise it is called after its file and its place there, which shifts as the file is mended."""
        rest = self.name.removeprefix(self.file.name)
        return rest == self.name or not re.fullmatch(r"([# ]\d+)?", rest)

    @property
    def is_numbered(self) -> bool:
        """Ids such as 7 or doc12 begin again in every file, and may shift when one is written anew."""
        return self.is_named and bool(re.fullmatch(r"\D{0,10}\d{1,6}", self.name))

    @property
    def keys(self) -> list[_Key]:
        """Only texts that share one are compared."""
        if not self.is_named:
            return self.file.keys
        return [("text", self.name), *(self.file.keys if self.is_numbered else ())]


@dataclass
class Matches:
    """By the ids of the upload's texts."""

    same: dict[int, Known] = field(default_factory=dict)
    within: dict[int, Known] = field(default_factory=dict)  # texts that have grown out of these
    earlier: dict[int, Known] = field(default_factory=dict)
    removed: dict[int, Known] = field(default_factory=dict)
    removed_earlier: dict[int, Known] = field(default_factory=dict)  # earlier selves that were removed
    present: list[Known] = field(default_factory=list)  # at least all that have one of their names

    def twin(self, text_id: int) -> Known | None:
        """The text that has all of this one. A twin from the same upload may have one itself."""
        found = self.same.get(text_id) or self.within.get(text_id)
        return found and (self.twin(found.id) or found)

    def removed_self(self, text_id: int) -> Known | None:
        return self.removed.get(text_id) or self.removed_earlier.get(text_id)


def match_texts(corpus_id: int, drafts: list[FileDraft], go_on: Callable[[], None]) -> Matches:
    """The drafts' chunks are stored already. `go_on` raises if the work has been cancelled."""
    drafts = [draft for draft in drafts if draft.checksum]
    stored = {row[0]: Origin(*row) for row in sql.execute(_FILES, [corpus_id])}
    if not stored and len(drafts) < 2:
        return Matches()
    files = [Origin(None, draft.name, draft.checksum, draft.opening) for draft in drafts]
    new = [
        Known(text.id, text.name, text.number, file)
        for file, draft in zip(files, drafts, strict=True)
        for text in draft.texts
    ]
    known = _akin(corpus_id, stored, files, new) if stored else []
    present, removed = ([text for text in known if text.removed == state] for state in (False, True))
    matches, comparison = Matches(present=present), _Comparison(corpus_id, [*known, *new], go_on)

    def left() -> list[Known]:
        return [text for text in new if text.id not in matches.same and text.id not in matches.removed]

    matches.same = _in_equal_files(new, present)
    matches.removed = _in_equal_files(left(), removed)
    matches.same |= _in_equal_files(left(), left())
    matches.same |= comparison.same(left(), [*present, *(text for text in left() if text.is_named)])
    matches.removed |= comparison.same(left(), removed)
    # A removed text that is brought back may have an earlier self here, too.
    comparison.similar([text for text in new if text.id not in matches.same], known, matches)
    return matches


def _akin(corpus_id: int, stored: dict[int, Origin], files: list[Origin], new: list[Known]) -> list[Known]:
    keys, checksums = {key for file in files for key in file.keys}, {file.checksum for file in files}
    parameters = {
        "corpus": corpus_id,
        "files": [pk for pk, file in stored.items() if file.checksum in checksums or keys & {*file.keys}],
        "names": list({text.name for text in new if text.is_named}),
    }
    return [
        Known(pk, name, number, stored[file], *rest)
        for pk, name, number, file, *rest in sql.execute(_TEXTS, parameters)
    ]


def _in_equal_files(new: list[Known], old: list[Known]) -> dict[int, Known]:
    """This reads no chunk, and holds whatever the names are."""
    places = {(text.file.checksum, text.number): text for text in reversed(old)}
    twins = ((text, places.get((text.file.checksum, text.number), text)) for text in new)
    return {text.id: twin for text, twin in twins if twin is not text}


def _sharing_keys(new: list[Known], old: list[Known]) -> tuple[list[Known], list[Known]]:
    """Those of either list that have a key in common with a text of the other, from another file."""

    def meeting(texts: list[Known], others: list[Known]) -> list[Known]:
        only_file: dict[_Key, Origin | None] = {}
        for other in others:
            for key in other.keys:
                only_file[key] = other.file if only_file.get(key, other.file) is other.file else None
        return [t for t in texts if any(only_file.get(key, t.file) is not t.file for key in t.keys)]

    new = meeting(new, old) if old else []
    return new, meeting(old, new) if new else []


class _Comparison:
    def __init__(self, corpus_id: int, texts: list[Known], go_on: Callable[[], None]) -> None:
        self._corpus_id, self._go_on = corpus_id, go_on
        self._sizes = Counter((text.file, text.removed) for text in texts)

    def _fingerprints(self, texts: list[Known], *, runs: bool) -> dict[int, Fingerprint]:
        query = "SELECT id, fingerprint FROM corpora_removedtext WHERE id = ANY(%s::bigint[])"
        rows = sql.execute(query, [[text.id for text in texts if text.removed]]) if texts else []
        found = {pk: unpack(Fingerprint, packed) for pk, packed in rows if packed}
        for pk, each in fingerprints(self._corpus_id, {t.id for t in texts} - found.keys(), runs=runs):
            self._go_on()
            found[pk] = each
        return found

    def same(self, new: list[Known], old: list[Known]) -> dict[int, Known]:
        """No two texts of one file have the same twin: what a file repeats, the corpus repeats."""
        new, old = _sharing_keys(new, old)
        prints = self._fingerprints([*new, *old], runs=False)
        listed: dict[tuple[_Key, str], list[Known]] = defaultdict(list)
        for text in old:
            if own := prints.get(text.id):
                for key in text.keys:
                    for checksum in filter(None, (own.wording, own.annotation)):
                        listed[key, checksum].append(text)
        pairs: dict[Known, Known] = {}
        taken: set[tuple[Origin, Known]] = set()

        @cache
        def twins(file: Origin, key: _Key, checksum: str) -> Iterator[Known]:
            """Each is offered once, and those from a file of the same name first."""
            others = (twin for twin in listed.get((key, checksum), ()) if twin.file is not file)
            return iter(sorted(others, key=lambda twin: twin.file.name != file.name))

        for text in new:
            own = prints[text.id]
            offered = (
                twin for key in text.keys for twin in twins(text.file, key, own.annotation or own.wording)
            )
            if twin := next((t for t in offered if t.id < text.id and (text.file, t) not in taken), None):
                pairs[text] = twin
                taken.add((text.file, twin))
        # Two files of short records may share a few by chance.
        shared = Counter((text.file, twin.file) for text, twin in pairs.items())

        def is_no_chance(text: Known, twin: Known) -> bool:
            twice = 2 * shared[text.file, twin.file]
            if (text.is_named and text.name == twin.name) or twice > self._sizes[twin.file, twin.removed]:
                return True
            is_telling = prints[text.id].letters >= _TELLING or twice > self._sizes[text.file, False]
            return text.file.name == twin.file.name and is_telling

        return {text.id: twin for text, twin in pairs.items() if is_no_chance(text, twin)}

    def _is_record(self, text: Known) -> bool:
        """Whether it is one of its file's many texts, with no name of its own."""
        return not text.is_named and self._sizes[text.file, text.removed] > 1

    def similar(self, new: list[Known], old: list[Known], matches: Matches) -> None:
        kept = {*matches.same.values()}
        new, old = _sharing_keys(new, [text for text in old if not (text in kept and self._is_record(text))])
        prints, kept_of = self._fingerprints([*new, *old], runs=True), Counter(text.file for text in kept)
        found = []
        for text, other in _likely_pairs(new, [text for text in old if text.id in prints], prints):
            own, others = prints[text.id], prints[other.id]
            if (text.is_named or other.is_named) and text.name != other.name:
                continue
            share, same_file = others.share_in(own), text.file.name == other.file.name
            file_is_back = 2 * kept_of[other.file] >= self._sizes[other.file, other.removed]
            is_later = other not in kept and share >= self._needed(text, other, others, file_is_back)
            # Texts with the same menus or signature have much in common, but each has passages of its own.
            if is_later and not (text.is_named and same_file and file_is_back):
                lost = others.passages_not_in(own)
                is_later = lost <= _REWRITTEN * (same_file or file_is_back) or not own.passages_not_in(others)
            if own.letters < others.letters and not (same_file and is_later) and self._are_whole(text, other):
                if own.letters >= _TELLING and own.share_in(others) == _ALL:
                    matches.within[text.id] = other
                is_later &= text.is_named or text.file.may_be(other.file)
            if is_later:
                found.append((other.removed, -share, -others.letters, text.id, other))
        taken = {*matches.removed.values()}
        for *_, text_id, other in sorted(found, key=lambda each: each[:-1]):
            if other not in taken and text_id not in matches.earlier and text_id not in matches.within:
                (matches.removed_earlier if other.removed else matches.earlier).setdefault(text_id, other)
                taken.add(other)

    def _are_whole(self, text: Known, other: Known) -> bool:
        """Whether the text can be a shorter copy of the other, which would then count for both."""
        return not (other.removed or self._is_record(text) or self._is_record(other))

    def _needed(self, text: Known, earlier: Known, earliers: Fingerprint, file_is_back: bool) -> float:
        """`file_is_back` if half of the texts of the earlier one's file have come again unchanged."""
        may_be = text.file.may_be(earlier.file)
        if self._is_record(earlier) or earlier.is_numbered:
            if file_is_back:
                return _MOST
            if may_be:
                return _NEARLY_ALL
            return _ALL if earlier.is_numbered and earliers.letters >= _TELLING else float("inf")
        if text.file.name == earlier.file.name:
            return _MOST
        return _NEARLY_ALL if may_be or text.is_named else _ALL


def _likely_pairs(
    new: Iterable[Known], old: Iterable[Known], prints: dict[int, Fingerprint]
) -> Iterator[tuple[Known, Known]]:
    """Comparing every record of a file with every other would take too long."""

    def marks(text: Known, most: int | None = None) -> list[int | str]:
        own = prints[text.id]
        return [own.first_paragraph, *np.sort(own.long_runs)[:most].tolist(), *own.short_runs[:most].tolist()]

    listed: dict[_Key, dict[int | str, list[Known]]] = defaultdict(lambda: defaultdict(list))
    for text in old:
        for key in text.keys:
            for mark in marks(text, _RUNS_LISTED):
                listed[key][mark].append(text)
    for text in new:
        lists = [listed[key][mark] for key in text.keys for mark in listed[key].keys() & marks(text)]
        others = {other for some in lists if len(some) <= _TEXTS_PER_RUN for other in some}
        yield from ((text, other) for other in sorted(others, key=lambda other: other.id))
