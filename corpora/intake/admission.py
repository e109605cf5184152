"""Decides which of a file's new texts join the corpus: none in another label scheme."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from django.conf import settings

from corpora.base.arrays import Array
from corpora.base.errors import Problem
from corpora.base.schemes import SCHEMES, Tallies, foreign_texts, misfits, possible_schemes, recognise
from corpora.intake.batches import FileDraft, TextDraft
from corpora.jobs.queue import scheme_changed
from corpora.models import Corpus
from corpora.parsers import ParserChoice, missing_parser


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


def open_schemes(corpus: Corpus) -> list[str]:
    """The corpus's scheme, and then any that later texts may still choose."""
    return [corpus.scheme, *corpus.rival_schemes.split()] if corpus.scheme else []


def _narrow(corpus: Corpus, found: list[str]) -> None:
    """The first text sets the corpus's scheme. Later ones only settle what a short one leaves open."""
    possible = open_schemes(corpus)
    corpus.scheme, *rivals = [key for key in possible if key in found] or possible or found
    corpus.rival_schemes = " ".join(rivals)


@contextmanager
def judging(corpus_id: int) -> Iterator[Corpus]:
    """Locks the corpus, and saves what is found out about its scheme."""
    corpus = Corpus.objects.select_for_update(no_key=True).get(pk=corpus_id)
    before = corpus.scheme
    yield corpus
    corpus.save(update_fields=["scheme", "rival_schemes", "labels"])
    if before not in ("", corpus.scheme):
        scheme_changed.send(Corpus, corpus=corpus)


def judge(corpus: Corpus, tallies: Tallies, texts: int) -> tuple[Array, str]:
    """Which texts are foreign to the corpus, and their scheme."""
    misfit, tokens = misfits(tallies, texts, set(corpus.labels))
    if len(open_schemes(corpus)) != 1:
        _narrow(corpus, possible_schemes(misfit, tokens))
    foreign = foreign_texts(corpus.scheme, misfit, tokens, corpus.labels)
    if corpus.scheme == "other":
        seen = {labels[n] for tally, labels in tallies for n in np.unique(tally[1][~foreign[tally[0]]])}
        corpus.labels = sorted(seen.union(corpus.labels))
    return foreign, recognise(misfit[foreign], tokens[foreign]) if foreign.any() else ""


class Admission:
    """Its corpus comes from `judging`."""

    def __init__(self, corpus: Corpus, choice: ParserChoice, files: list[FileDraft]) -> None:
        self._corpus, self._no_parser = corpus, missing_parser(choice, settings.MODELS_DIR)
        self._parser_scheme = "" if self._no_parser else parser_scheme(choice)
        self._settle_scheme(files)

    def _settle_scheme(self, files: list[FileDraft]) -> None:
        for file in files:
            if len(open_schemes(self._corpus)) == 1:
                return
            if not file.checksum:
                continue
            if self._parser_scheme and any(text.raw for text in file.texts):
                _narrow(self._corpus, [self._parser_scheme])
            elif file.tallies:
                _narrow(self._corpus, possible_schemes(*misfits(file.tallies, len(file.texts))))

    def admit(self, file: FileDraft, texts: list[TextDraft]) -> list[TextDraft]:
        """Those of these texts that join. Reasons go to `file`."""
        if file.checksum and not file.texts and not file.problems:
            file.report(Problem(file.name, "no text was found in this file. Check that it is the right one."))
        if not texts:
            return []
        refused = self._refused(file)
        return [text for text in texts if not refused[text.number]]

    def _refused(self, file: FileDraft) -> Array:
        corpus, raw = self._corpus, np.array([text.raw for text in file.texts])
        refused = np.zeros(len(raw), dtype=bool)
        if raw.any() and self._no_parser:
            refused |= raw
            file.problems.append(Problem(file.name, f"this text was left out. {self._no_parser}"))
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
