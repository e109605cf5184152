"""Decides which of a file's texts join the corpus: none twice, and none in another label scheme."""

import numpy as np

from corpora.errors import Problem
from corpora.intake.batches import FileDraft, TextDraft
from corpora.models import Corpus, Text
from corpora.parsers import ParserChoice
from corpora.schemes import SCHEMES, Tallies, foreign_texts, misfits, possible_schemes, recognise
from corpora.store.arrays import Array


def parser_scheme(choice: ParserChoice) -> str:
    """Empty where only the parser's output can tell."""
    if choice.parser == "stanza":
        return "ud2"
    return "spacy" if choice.language == "en" and (choice.model or "en_core").startswith("en_core") else ""


def parser_refusal(corpus: Corpus, scheme: str) -> str:
    own = {"ud2": "Parse it with Stanza", "spacy": "Parse it with spaCy"}.get(
        corpus.scheme, "Annotate it as the other texts were annotated"
    )
    return (
        f"the parser would label this text with {SCHEMES[scheme].name}, but the corpus has "
        f"{SCHEMES[corpus.scheme].name}. {own}, or put it in a new corpus."
    )


def judge(corpus: Corpus, tallies: Tallies, texts: int) -> tuple[Array, str]:
    """Which texts are foreign to the corpus, and their scheme. The first text sets the corpus's scheme."""
    misfit, tokens = misfits(tallies, texts, set(corpus.labels))
    corpus.scheme = corpus.scheme or recognise(misfit, tokens)
    foreign = foreign_texts(corpus.scheme, misfit, tokens, corpus.labels)
    if corpus.scheme == "other":
        seen = {labels[n] for tally, labels in tallies for n in np.unique(tally[1][~foreign[tally[0]]])}
        corpus.labels = sorted(seen.union(corpus.labels))
    return foreign, recognise(misfit[foreign], tokens[foreign]) if foreign.any() else ""


class Admission:
    """Changes `corpus.scheme` and `corpus.labels`; the caller saves them."""

    def __init__(self, corpus: Corpus, choice: ParserChoice, files: list[FileDraft]) -> None:
        self._corpus, self._parser_scheme = corpus, parser_scheme(choice)
        corpus.scheme = corpus.scheme or self._first_scheme(files)
        checksums = [file.checksum for file in files]
        self._present: dict[str, tuple[str, set[int]]] = {}
        earlier = Text.objects.filter(corpus=corpus, removed=False, file__checksum__in=checksums)
        for checksum, name, number in earlier.values_list(
            "file__checksum", "file__name", "number"
        ).iterator():
            self._present.setdefault(checksum, (name, set()))[1].add(number)

    def _first_scheme(self, files: list[FileDraft]) -> str:
        """That of the first file. The files after it only settle what a short one leaves open."""
        possible: list[str] = []
        for file in files:
            if not file.checksum:
                continue
            if self._parser_scheme and any(text.raw for text in file.texts):
                found = [self._parser_scheme]
            elif file.tallies:
                found = possible_schemes(*misfits(file.tallies, len(file.texts)))
            else:
                continue
            possible = [key for key in possible if key in found] or possible or found
            if len(possible) == 1:
                break
        return possible[0] if possible else ""

    def admit(self, file: FileDraft) -> tuple[list[TextDraft], bool]:
        """The texts that join, and whether others are in the corpus already. Reasons go to `file`."""
        if not file.checksum:
            return [], False
        if not file.texts and not file.problems:
            file.report(Problem(file.name, "no text was found in this file. Check that it is the right one."))
        twin, present = self._present.setdefault(file.checksum, (file.name, set()))
        texts = [text for text in file.texts if text.number not in present]
        if repeated := len(texts) < len(file.texts):
            file.problems = [
                Problem(file.name, f"this is in the corpus already, as {twin}. It is counted once.")
            ]
            file.unlisted = 0
        if texts:
            refused = self._refused(file)
            texts = [text for text in texts if not refused[text.number]]
        present.update(text.number for text in texts)
        return texts, repeated

    def _refused(self, file: FileDraft) -> Array:
        corpus, raw = self._corpus, np.array([text.raw for text in file.texts])
        refused = np.zeros(len(raw), dtype=bool)
        if raw.any() and self._parser_scheme not in ("", corpus.scheme):
            refused |= raw
            file.problems.append(Problem(file.name, parser_refusal(corpus, self._parser_scheme)))
        if file.tallies:
            foreign, scheme = judge(corpus, file.tallies, len(raw))
            if (foreign := foreign & ~raw).any():
                refused |= foreign
                file.problems.append(Problem(file.name, self._refusal(file, foreign, scheme)))
        return refused

    def _refusal(self, file: FileDraft, foreign: Array, scheme: str) -> str:
        which = "this file has"
        if not foreign.all():
            names = ", ".join(file.texts[number].name for number in np.flatnonzero(foreign)[:3])
            which = f"{foreign.sum():,} of its {len(foreign):,} texts, such as {names}, have"
        found = "other labels" if scheme == self._corpus.scheme else SCHEMES[scheme].name
        return (
            f"{which} {found}, but the corpus has {SCHEMES[self._corpus.scheme].name}. "
            "They were left out. Put them in a new corpus, or annotate them like the other texts."
        )
