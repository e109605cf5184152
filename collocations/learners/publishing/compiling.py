"""Makes the pages of an edition from the finished entries."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from collocations.databases.tables import NotBuilt
from collocations.entries import entry as team
from collocations.entries.dictionary import batches, entry_sizes, numbered
from collocations.entries.headwords import headword_list
from collocations.entries.models import Example
from collocations.entries.patterns import is_pattern
from collocations.entries.style import Style, style_of
from collocations.learners.levels.levels import Levels, levels_of
from collocations.learners.look_up import source_for_learners
from collocations.learners.publishing.contents import Collocation, Copier, Entry, Mention, Page
from collocations.learners.publishing.finding import Listed, plain
from corpora.base.collation import sort_key
from corpora.base.spelling import clean, fold
from corpora.jobs.queue import Progress
from corpora.library.corrections import Word, corrected
from corpora.models import Corpus
from corpora.store.vocabulary import Vocabulary

_RARE_READING = 0.02  # of a form's uses. Such a lemma is a slip of the parser.
_COPYING = 0.85  # of the time


@dataclass
class Compiled:
    style: Style
    levels: Levels | None  # A corpus without texts has none.
    entries: int = 0
    empty: list[str] = field(default_factory=list)  # headwords that are done, and have nothing checked
    words: list[Listed] = field(default_factory=list)
    pages: list[bytes] = field(default_factory=list)


def finished(corpus: Corpus) -> dict[Word, str]:
    return {(each.word, each.pos): each.headword for each in headword_list(corpus) if each.status == "done"}


def quoting_removed_texts(corpus: Corpus) -> list[tuple[Word, str]]:
    """Finished entries keep such examples, so whoever publishes should know."""
    names = set(map(clean, corpus.removed_texts.values_list("name", flat=True)))
    names -= set(corpus.texts.filter(removed=False, name__in=names).values_list("name", flat=True))
    examples = Example.objects.filter(candidate__corpus=corpus, source__in=names, typed=False)
    quoting = set(map(corrected(corpus), examples.values_list("candidate__word", "candidate__pos")))
    return [each for each in finished(corpus).items() if each[0] in quoting] if quoting else []


def compile_entries(corpus: Corpus, progress: Progress) -> Compiled:
    levels = None
    with suppress(NotBuilt):
        levels = levels_of(source_for_learners(corpus, None))
    made, done = Compiled(style_of(corpus), levels), finished(corpus)
    copier = Copier(levels, made.style.examples != "none")

    printed: set[Word] = set()
    headed: dict[str, bytes] = {}  # packed, since a whole dictionary is large
    mentions: defaultdict[str, dict[tuple[str, str], int]] = defaultdict(dict)
    shown: dict[str, str] = {}
    for word, run in groupby(_checked(corpus, done), lambda each: each.word):
        entries = list(map(copier.entry, numbered(list(run))))
        headed[word] = Page(word=entries[0].headword, entries=entries).packed()
        shown[word] = entries[0].headword
        progress(_COPYING * len(printed) / len(done))
        for entry in entries:
            printed.add((word, entry.pos))
            for each in entry.collocations:
                for key, collocate in _collocates(entry, each, corpus.language).items():
                    shown.setdefault(key, collocate)
                    mentions[key].setdefault((entry.headword, each.wording), each.level)
    made.entries = len(printed)
    made.empty = [headword for word, headword in done.items() if word not in printed]

    inflections = _inflections(levels.tables.vocabulary, shown) if levels else {}
    alphabet = sort_key(corpus.language)
    for word in sorted(shown, key=lambda each: (alphabet(each), each)):
        progress(_COPYING + (1 - _COPYING) * len(made.pages) / len(shown))
        page = Page.unpacked(headed[word]) if word in headed else Page(word=shown[word])
        for entry in page.entries:
            for part in (entry, *entry.senses, *entry.collocations):
                part.see = [each for each in part.see if (each.word, each.pos) in printed]
        page.mentions = [
            Mention(headword=headword, wording=wording, level=level)
            for (headword, wording), level in mentions[word].items()
        ]
        keys = dict.fromkeys(plain(each, corpus.language) for each in (page.word, *_forms(inflections, word)))
        made.words.append(Listed(page.word, word in headed, list(keys)))
        made.pages.append(page.packed())
    return made


def _checked(corpus: Corpus, wanted: Collection[Word]) -> Iterator[team.Entry]:
    """Those that have something to print without their drafts, in the language's order."""
    correct = corrected(corpus)
    sizes = {word: size for word, size in entry_sizes(corpus, correct).items() if word in wanted}
    for batch in batches(corpus, sizes):
        found = team.entries(corpus, batch, correct, drafts=False)
        for entry in (found[word].in_print for word in batch if word in found):
            said = (each.note or each.translations for each in (entry, *entry.senses))
            if entry.collocations or any(said) or any(sense.definition for sense in entry.senses):
                yield entry


def _collocates(entry: Entry, each: Collocation, language: str) -> dict[str, str]:
    """As they are written, by their lower-case spellings."""
    if is_pattern(each.key):
        return {}
    found = {word: word for word, _ in each.key.words}
    if fold(each.collocate, language) in found:
        found[fold(each.collocate, language)] = each.collocate
    return {key: word for key, word in found.items() if key and key != entry.word}


def _inflections(vocabulary: Vocabulary, words: Collection[str]) -> dict[str, list[str]]:
    """The forms that the corpus has of these words, and of the words in these phrases."""
    spellings = {*words, *(piece for word in words for piece in word.split())}
    wanted = np.array([lemma for each in spellings for lemma in vocabulary.find(each)], np.int64)
    forms, lemmas, counts = vocabulary.readings
    spelling = vocabulary.spelling_id[forms]
    kept = np.isin(lemmas, wanted) & (counts >= _RARE_READING * np.bincount(spelling, counts)[spelling])
    found = defaultdict(list)
    for lemma, form in zip(vocabulary.keys(lemmas[kept]), vocabulary.keys(forms[kept]), strict=True):
        found[lemma].append(form)
    return found


def _forms(inflections: dict[str, list[str]], word: str) -> Iterator[str]:
    """In a phrase, any one word may be inflected."""
    pieces = word.split()
    yield from inflections.get(word, ())
    for at, piece in enumerate(pieces if pieces[1:] else ()):
        yield from (" ".join([*pieces[:at], form, *pieces[at + 1 :]]) for form in inflections.get(piece, ()))
