"""Links the sentences that have the same `# parallel_id`."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby

import numpy as np
import pyarrow.compute as pc

from corpora.base.arrays import Array, pick, to_numpy
from corpora.library.versions import contents_of
from corpora.parallel.links import LINK
from corpora.parallel.sides import PlacedText, Side, Texts
from corpora.store.annotation import Annotation
from corpora.store.chunks import read_chunks

_COMMENT = r"^#\s*parallel_id\s*=\s*"
# In Universal Dependencies, the parts of a sentence end in /part1, and rival translations in /alt1.
_FIRST_OR_PART = re.compile(r"/(?:alt1(?:part\d+)?|part\d+)$")

_Run = tuple[PlacedText, int, int]  # with its start and its end in that text


def links_by_ids(side: Side, other: Side) -> dict[Texts, Array]:
    runs = list(_runs(side))
    other_runs = list(_runs(other)) if runs else []
    repeated = {
        name for some in (runs, other_runs) for name, n in Counter(name for name, _ in some).items() if n > 1
    }
    translations, found = _by_key(other_runs, repeated), defaultdict(list)
    for key, (text, *places) in _by_key(runs, repeated).items():
        if key in translations:
            other_text, *other_places = translations[key]
            found[text, other_text].append((*places, *other_places, 1))
    return {texts: np.array(links, LINK) for texts, links in found.items()}


def _by_key(runs: list[tuple[str, _Run]], repeated: set[str]) -> dict[Hashable, _Run]:
    """Ids may start anew in each text. Then the text's name, and the order, tell them apart."""
    keyed: dict[Hashable, _Run] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for name, run in runs:
        if name in repeated:
            seen[within := (name, run[0].name)] += 1
            keyed[within, seen[within]] = run
        else:
            keyed[name] = run
    return keyed


def _runs(side: Side) -> Iterator[tuple[str, _Run]]:
    texts, end = side.texts, 0
    for (text_id, name), run in groupby(_ids(side)):
        start, end = end, end + sum(1 for _ in run)
        if name and (text := texts.get(text_id)):
            yield name, (text, start - text.start, end - text.start)


def _ids(side: Side) -> Iterator[tuple[int, str]]:
    """Each sentence's text, and its id if it has one."""
    contents = contents_of(side.version.pk)
    for annotation, sentence_texts in read_chunks(contents.chunk_ids.tolist(), contents.text_ids):
        yield from zip(sentence_texts.tolist(), parallel_ids(annotation), strict=True)


def parallel_ids(annotation: Annotation) -> list[str]:
    """Each sentence's, or "". The parts of one segment have the same."""
    notes, ids = annotation.notes, [""] * len(annotation.sentence_lengths)
    at = np.flatnonzero(to_numpy(pc.match_substring_regex(notes.line, _COMMENT)))
    names = pc.replace_substring_regex(pick(notes.line, at), _COMMENT, "").to_pylist()
    for sentence, name in zip(notes.sentence[at].tolist(), names, strict=True):
        ids[sentence] = _FIRST_OR_PART.sub("", name.strip())
    return ids


def with_parallel_id(conllu: str, name: str) -> str:
    """For the sentences that the parser has made of one segment."""
    sentences = conllu.split("\n\n")[:-1]
    parts = [f"/part{number}" for number in range(1, len(sentences) + 1)] if len(sentences) > 1 else [""]
    return "".join(
        f"# parallel_id = {name}{part}\n{each}\n\n" for part, each in zip(parts, sentences, strict=False)
    )
