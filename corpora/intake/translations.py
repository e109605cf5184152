"""An upload that holds translations. Each language goes to a corpus of its own, and those are linked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, count, islice

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction

from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.limits import MB
from corpora.intake.batches import Input
from corpora.library.access import role_of
from corpora.library.catalogue import LONGEST_NAME, create_corpus
from corpora.models import Corpus, Membership, Role
from corpora.parallel.linking import link
from corpora.parallel.links import linked_corpora
from corpora.parsers import ParserChoice
from corpora.readers import ReadOptions, Source, unpack
from corpora.readers.file_languages import named_language, translations_among
from corpora.readers.formats import recognised
from corpora.readers.streaming import lines

_FILES_OPENED, _MEMBERS_LISTED, _BYTES_LISTED = 5, 50_000, 32 * MB
_LINES_COMPARED, _LONGEST_LINE = 500, 300


def named_translations(inputs: Sequence[Input], language: str) -> list[str]:
    """By the names of the files, and of those in the first archives."""
    names = [given.name for given in inputs[_FILES_OPENED:]]
    for given in inputs[:_FILES_OPENED]:
        names += _listed(given) or [given.name]
    return translations_among(names, language)


def _listed(given: Input) -> list[str]:
    names = []
    with suppress(UserError, OSError), given.open() as file:
        is_zip = file.read(2) == b"PK"  # Any other archive must be read through to get to its next member.
        for source in islice(unpack(given.name, file), _MEMBERS_LISTED):
            if isinstance(source, Source):
                names.append(source.name)
            if not is_zip and given.size > _BYTES_LISTED and len(names) > 1:
                break
    return names


def matching_lines(inputs: Sequence[Input], options: ReadOptions) -> dict[str, str]:
    """The plain files that look as if their lines translated another's; each with what is amiss, or ""."""
    groups: defaultdict[str, dict[str, tuple[str, Array]]] = defaultdict(dict)
    for source in _sources(inputs) if options.languages and options.format in ("", "lines") else ():
        language, rest = named_language(source.name, options.languages)
        with suppress(UserError):
            if language and recognised(source, options) in ("text", "lines"):
                own = replace(options, language=language)
                lengths = np.fromiter((len(line.strip()) for line in lines(source, own)), np.int32)
                groups[rest][language] = source.name, np.trim_zeros(lengths, "b")
    found = {}
    for group in groups.values():
        if options.language in group and len(group) > 1:
            name, (lengths, *others) = group[options.language][0], (each for _, each in group.values())
            if all(len(each) == len(lengths) for each in others):
                if options.format or all(_go_together(lengths, each) for each in others):
                    found[name] = ""
            elif options.format or _go_together(lengths, others[0]):
                counts = " and ".join(f"{len(each):,}" for each in (lengths, *others))
                found[name] = (
                    f"this file and its translation have {counts} lines, so they do not match line by line. "
                    "Collex aligns their sentences itself."
                )
    return found


def _go_together(lengths: Array, others: Array) -> bool:
    """Whether the first lines are sentences, and long where the others are."""
    size = min(len(lengths), len(others), _LINES_COMPARED)
    both = np.stack([lengths[:size], others[:size]])
    both = both[:, both.all(axis=0)]  # Empty lines between paragraphs would go together anyway.
    if not both.size or np.median(both) > _LONGEST_LINE:
        return False
    return both.shape[1] < 5 or bool(both.std(axis=1).all() and np.corrcoef(both)[0, 1] > 0.75)


def _sources(inputs: Iterable[Input]) -> Iterator[Source]:
    for given in inputs:
        with suppress(UserError, OSError), given.open() as file:  # Reading them will say what is wrong.
            yield from (source for source in unpack(given.name, file) if isinstance(source, Source))


def present_translation(corpus: Corpus, language: str, sender: User | None) -> Corpus | None:
    """The linked corpus to which `sender` may add texts in this language. None stands for a command."""
    linked = (other for other in linked_corpora(sender, corpus) if other.language == language)
    return next((other for other in linked if not sender or (role_of(sender, other) or 0) >= Role.EDITOR), None)


@transaction.atomic
def new_translation(corpus: Corpus, choice: ParserChoice, sender: User | None) -> Corpus:
    """It is called after `corpus`, and open to the same people."""
    stem = f"{corpus.title[: LONGEST_NAME - 15]}-{choice.language}"
    for number in count(1):
        with suppress(UserError):  # The name is taken.
            other = create_corpus(f"{stem}-{number}" if number > 1 else stem, choice, sender)
            break
    for name in ("owner", "public", "reader_lines", "visitor_budget"):
        setattr(other, name, getattr(corpus, name))
    other.save()
    members = corpus.memberships.values("user_id", "role")
    Membership.objects.bulk_create(Membership(corpus=other, **member) for member in members)
    return other


def link_all(corpora: Sequence[Corpus]) -> None:
    for corpus, other in combinations(corpora, 2):
        link(corpus, other)
