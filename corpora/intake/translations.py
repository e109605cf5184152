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
from corpora.parsers import ParserChoice, language_code
from corpora.readers import ReadOptions, Source, unpack
from corpora.readers.file_languages import named_language, translations_among
from corpora.readers.formats import MULTILINGUAL, recognised
from corpora.readers.previews import Preview, look_into
from corpora.readers.streaming import lines

_FILES_OPENED, _MEMBERS_LISTED, _BYTES_LISTED = 5, 50_000, 32 * MB
_LINES_COMPARED, _LONGEST_LINE = 500, 300


def found_translations(inputs: Sequence[Input], options: ReadOptions) -> list[str]:
    """The other languages: those in the first files, and those that the files are named after."""
    names = [given.name for given in inputs[_FILES_OPENED:]]
    inside: dict[str, None] = {}
    for given in inputs[:_FILES_OPENED]:
        before = len(names)
        for source in islice(_first_sources(given), _MEMBERS_LISTED):
            names.append(source.name)
            if len(names) - before <= _FILES_OPENED:
                inside |= dict.fromkeys(_languages_in(source, options))
        names += [given.name] * (len(names) == before)  # It may not have arrived yet.
    found = inside | dict.fromkeys(translations_among(names, options.language))
    return [language for language in found if language != options.language]


def _languages_in(source: Source, options: ReadOptions) -> list[str]:
    start = Preview(source.name, options)
    with suppress(UserError):
        if recognised(source, options) in MULTILINGUAL:
            look_into(source, start)
    return start.languages if options.language in start.languages else []


def _first_sources(given: Input) -> Iterator[Source]:
    """Unlike a zip file, a tar file must be read through to get to its next member."""
    is_quick = given.size < _BYTES_LISTED or given.name.lower().endswith(".zip")
    return islice(_sources([given]), None if is_quick else 1)


def matching_lines(inputs: Sequence[Input], options: ReadOptions) -> tuple[set[str], dict[str, str]]:
    """The plain files whose lines translate another's. And those that begin so, with what is amiss."""
    groups: defaultdict[str, dict[str, tuple[str, Array]]] = defaultdict(dict)
    for source in _sources(inputs) if options.languages and options.format in ("", "moses") else ():
        language, rest = named_language(source.name, options.languages)
        with suppress(UserError):
            if language and recognised(source, options) in ("text", "moses"):
                own = replace(options, language=language)
                lengths = np.fromiter((len(line.strip()) for line in lines(source, own)), np.int32)
                groups[rest][language] = source.name, np.trim_zeros(lengths, "b")
    matching, unmatched = set(), {}
    for group in groups.values():
        if options.language in group and len(group) > 1:
            name, (lengths, *others) = group[options.language][0], (each for _, each in group.values())
            if all(len(each) == len(lengths) for each in others):
                if options.format or all(_go_together(lengths, each) for each in others):
                    matching.add(name)
            elif options.format or _go_together(lengths, others[0]):
                counts = " and ".join(f"{len(each):,}" for each in (lengths, *others))
                unmatched[name] = (
                    f"this file and its translation have {counts} lines, so they do not match line by line. "
                    "Collex aligns their sentences itself."
                )
    return matching, unmatched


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
    return next(
        (other for other in linked if not sender or (role_of(sender, other) or 0) >= Role.EDITOR), None
    )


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


def in_languages(options: ReadOptions, others: Iterable[str]) -> ReadOptions:
    """`others` are all that the upload has, also those that nobody wants: no corpus may take their files."""
    languages = tuple(dict.fromkeys([options.language, *others]))
    return replace(options, languages=languages) if len(languages) > 1 else options


def typed_translations(typed: Iterable[str]) -> dict[str, str]:
    """By language, the model or "", from values such as `fr` and `fr=spacy:fr_core_news_md`."""
    return {language_code(each.partition("=")[0]): each.partition("=")[2] for each in typed}
