"""What the columns of an annotated file hold, where the file does not say."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice, pairwise

from corpora.base.tags import UPOS, is_known_tag
from corpora.readers.items import ReadOptions
from corpora.readers.source import Source

CONLLU_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
COLUMN_ROLES = {
    "id": "Word number",
    "form": "Word",
    "lemma": "Lemma",
    "lempos": "Lemma with a suffix, as in rain-n",
    "upos": "Universal or coarse tag",
    "xpos": "Tag",
    "feats": "Features",
    "head": "Head's number",
    "deprel": "Relation",
    "deps": "Enhanced relations",
    "misc": "Other annotation",
    "skip": "Leave out",
}
_ALIASES = {
    "word": "form", "token": "form", "ref": "id", "tag": "xpos", "pos": "xpos", "postag": "xpos",
    "xpostag": "xpos", "cpostag": "upos", "upostag": "upos", "msd": "feats", "dephead": "head",
    "_": "skip", "-": "skip", "": "skip",
}  # fmt: skip
_ROWS_JUDGED = 2000
_LEMPOS = re.compile(r".+-[a-z]")
UNKNOWN_LEMMAS = frozenset({"<unknown>", "@card@", "@ord@", "[number]"})
_RELATIONS = frozenset({"root", "punct", "det", "amod", "nsubj", "obj", "dobj", "case", "nmod", "nk", "sb"})


def named_columns(names: Sequence[str]) -> tuple[str, ...]:
    """The roles of columns that a file's header names."""
    roles = (_ALIASES.get(name, name) for name in (name.strip().rstrip("/").lower() for name in names))
    return tuple(role if role in COLUMN_ROLES else "skip" for role in roles)


def settle_columns(
    source: Source, options: ReadOptions, declared: Sequence[str], rows: list[list[str]]
) -> tuple[str, ...]:
    """The user's choice, else the file's header, else what the first rows suggest."""
    for name in options.columns:
        if name.strip().lower() not in COLUMN_ROLES | _ALIASES:
            raise source.unreadable(f"“{name}” is no kind of column. Choose from: {', '.join(COLUMN_ROLES)}.")
    columns = named_columns(options.columns or declared) or guess_columns(rows)
    if "form" not in columns:
        raise source.unreadable("no column holds the words. Name the columns, with “form” among them.")
    source.found["columns"] = columns
    return columns


def _share(values: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(count for value, count in Counter(values).items() if test(value)) / len(values)


def _counts_words(values: Sequence[str]) -> bool:
    if 2 * sum(map(str.isdecimal, values)) < len(values):
        return False
    numbers = [int(value) if value.isdecimal() and len(value) < 7 else -1 for value in values]
    steps = sum(after in (before + 1, 1) for before, after in pairwise([0, *numbers]))
    return steps >= 0.8 * len(values) and (len(set(numbers)) > 1 or len(values) == 1)


def _lemma_likeness(forms: Sequence[str], values: Sequence[str]) -> float:
    lowered = zip(map(str.lower, forms), map(str.lower, values), strict=True)
    pairs = [pair for pair in lowered if pair[0][:1].isalpha() and pair[1] not in UNKNOWN_LEMMAS]
    alike = sum(form[:2] == value[:2] or value[:3] in form for form, value in pairs if value)
    if not pairs or alike < 0.5 * len(pairs):
        return 0
    # A column of the words in small letters is a lemma column only for want of a better one.
    return 0.1 if all(form == value for form, value in pairs) else alike / len(pairs)


def guess_columns(rows: list[list[str]]) -> tuple[str, ...]:
    # On a tie, the wider rows are the whole ones.
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    if width == 1:
        return ("form",)
    cells = list(islice(zip(*[row for row in rows if len(row) == width][:_ROWS_JUDGED], strict=True), 100))
    roles = ["skip"] * width

    def assign(role: str, score: Callable[[Sequence[str]], float], least: float) -> None:
        scores = {n: score(column) for n, column in enumerate(cells) if roles[n] == "skip"}
        if scores and scores[best := max(scores, key=scores.__getitem__)] >= least:
            roles[best] = role

    def is_head(values: Sequence[str]) -> bool:
        return "0" in values and _share(values, str.isdecimal) >= 0.9

    def is_tag(values: Sequence[str]) -> float:
        return _share(values, lambda value: not value.islower() and is_known_tag(value))

    def is_label(values: Sequence[str]) -> float:
        """High for a column with few distinct values, as tags and relations have."""
        return _share(values, lambda value: value[:1].isalpha()) - len(set(values)) / (len(values) + 20)

    first = int(_counts_words(cells[0]))
    roles[: first + 1] = ["id"] * first + ["form"]
    assign("head", is_head, 1)
    if not first:
        assign("id", _counts_words, 1)
    assign("upos", lambda values: _share(values, UPOS.__contains__), 0.9)
    assign("xpos", is_tag, 0.6)
    assign("lempos", lambda values: _share(values, _LEMPOS.fullmatch), 0.8)
    assign("lemma", lambda values: _lemma_likeness(cells[first], values), 0.1)
    if "head" in roles:
        assign("deprel", lambda values: _share(values, lambda value: value.lower() in _RELATIONS), 0.15)
        after = [n for n in range(roles.index("head"), len(cells)) if roles[n] == "skip"]
        if "deprel" not in roles and (labels := [n for n in after if is_label(cells[n]) > 0]):
            roles[labels[0]] = "deprel"
    assign("misc", lambda values: _share(values, lambda value: "SpaceAfter=" in value), 0.01)
    assign("feats", lambda values: _share(values, lambda value: "=" in value), 0.2)
    if "upos" not in roles and "xpos" not in roles:
        assign("xpos", is_label, 0.4)
    return tuple(roles)
