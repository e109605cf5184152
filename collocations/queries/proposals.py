"""Rules made from two words of a parsed sentence."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from corpora.base.errors import UserError
from corpora.base.tags import UPOS, tag_name
from corpora.store.tokens import Tokens

NOUNS = "NOUN|PROPN"
_WRITABLE_LABEL = re.compile(r"\w[\w:.-]*")
_COLLAPSED = re.compile(r"(prepc?)_.+")
_SHORT_TAGS = {NOUNS: "n", "VERB": "v"}


@dataclass(frozen=True)
class Proposal:
    """A rule, and the key and label for a type that would hold it."""

    rule: str
    meaning: str
    key: str
    label: str
    split: bool


def proposals(sentence: Tokens, base: int, collocate: int) -> list[Proposal]:
    """Rules that find this pair, the likeliest first. Positions count from the start of the sentence."""
    if base == collocate or not (0 <= base < len(sentence) and 0 <= collocate < len(sentence)):
        raise UserError("Choose two different words of the sentence.")
    tags = [NOUNS if UPOS[tag] in ("NOUN", "PROPN") else UPOS[tag] for tag in sentence.upos.tolist()]
    labels = [sentence.lexicon.deprels[label] for label in sentence.deprel.tolist()]
    heads = (np.arange(len(sentence)) + sentence.head).tolist()
    ends = [_SHORT_TAGS.get(tags[at], tags[at].lower()) for at in (collocate, base)]

    def proposal(parts: list[str], meaning: str, link: str, split: bool = False) -> Proposal:
        key = re.sub(r"\W", "-", f"{ends[0]}-{link}-{ends[1]}")[:60]
        names = [tag_name(tags[at].partition("|")[0]) for at in (collocate, base)]
        return Proposal(" ".join(parts), meaning, key, f"{names[0]} + {names[1]} ({link[:60]})", split)

    if not (path := _path(heads, base, collocate)):
        window = _window(tags, base, collocate)
        return [proposal([tags[base], window, tags[collocate]], "at this distance", "near")]
    parts, dependents = [tags[base]], []
    for here, there in pairwise(path):
        dependents.append(here if heads[here] == there else there)
        label = labels[dependents[-1]] if _WRITABLE_LABEL.fullmatch(labels[dependents[-1]]) else "*"
        parts += [f"<{label}" if dependents[-1] == here else f"{label}>", tags[there]]
    link = "-".join(labels[dependent] for dependent in dependents)
    plain = proposal(parts, "this relation" if len(path) == 2 else "this path", link)

    def through_preposition(at: int, every: str, only: str, word: str) -> list[Proposal]:
        return [
            proposal([*parts[:at], every, *parts[at + 1 :]], "one column for each preposition", "prep", True),
            proposal([*parts[:at], only, *parts[at + 1 :]], f"only with “{word}”", word),
        ]

    for step, word in enumerate(path):
        # Some schemes have the preposition on the path, some under its noun, and some in the label.
        if tags[word] == "ADP" and word not in (base, collocate):
            lemma = _lemma(sentence, word)
            return [*through_preposition(2 * step, "{ADP}", f"ADP[lemma={_value(lemma)}]", lemma), plain]
        cases = [at for at, head in enumerate(heads) if (head, labels[at], tags[at]) == (word, "case", "ADP")]
        if word in dependents and cases and cases[0] not in path:
            lemma = _lemma(sentence, cases[0])
            every, only = (
                f"{tags[word]}[has case> {case}]" for case in ("{ADP}", f"ADP[lemma={_value(lemma)}]")
            )
            return [*through_preposition(2 * step, every, only, lemma), plain]
    for step, dependent in enumerate(dependents):
        if collapsed := _COLLAPSED.fullmatch(labels[dependent]):
            edge = parts[2 * step + 1]
            every = edge.replace(collapsed[0], f"{collapsed[1]}_{{}}")
            return through_preposition(2 * step + 1, every, edge, collapsed[0].partition("_")[2])
    return [plain]


def for_lemmas(rule: str, base: str | None, collocate: str | None) -> str:
    """A proposed rule, held to these lemmas."""
    first, last = ("" if lemma is None else f"[lemma={_value(lemma)}]" for lemma in (base, collocate))
    return re.sub("^[A-Z|]+", lambda tags: tags[0] + first, rule) + last


def _path(heads: list[int], base: int, collocate: int) -> list[int]:
    """Up from the base and down to the collocate. Empty if no edges join them."""

    def ancestors(word: int) -> dict[int, int]:
        depths: dict[int, int] = {}
        while word not in depths:
            depths[word], word = len(depths), heads[word]
        return depths

    up, down = ancestors(base), ancestors(collocate)
    for word, depth in up.items():
        if word in down:
            return [*list(up)[: depth + 1], *reversed(list(down)[: down[word]])]
    return []


def _window(tags: list[str], base: int, collocate: int) -> str:
    if "PUNCT" in (tags[base], tags[collocate]):
        raise UserError("Distances skip punctuation. Choose two words.")
    first, last = sorted((base, collocate))
    distance = sum(tag != "PUNCT" for tag in tags[first:last])
    return f"{distance if collocate > base else -distance:+d}"


def _lemma(sentence: Tokens, word: int) -> str:
    return sentence.lexicon.vocabulary.keys(sentence.lexicon.lemma[sentence.entry[[word]]])[0]


def _value(lemma: str) -> str:
    return lemma if lemma.isalpha() else f"“{lemma}”" if '"' in lemma else f'"{lemma}"'
