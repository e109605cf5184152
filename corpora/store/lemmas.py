"""A lemma is a dictionary form, so the marks that a treebank has put inside it go."""

import re
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.base.arrays import pick, strings_of, to_numpy
from corpora.base.tags import UPOS
from corpora.store.word_rules import Entries, Morphemes, WordRules, word_rules

_ALTERNATIVES = re.compile(r"\|?([^|]*\w[^|]*)\|.*")
_MORPHEME_BORDER = re.compile(r"(?<=.)\+(?=[^+])")
_PREDICATES = [UPOS.index(tag) for tag in ("VERB", "ADJ", "AUX")]


def dictionary_form(rules: WordRules, lemma: str, form: str = "", xpos: str = "", upos: int = -1) -> str:
    """A mark that is written in the text, as in C# and C++, is part of the word."""
    if "|" not in form and (first := _ALTERNATIVES.fullmatch(lemma)):
        lemma = first[1].strip()
    if rules.homonym_number and not re.search(rules.homonym_number, form):
        lemma = re.sub(rules.homonym_number, "", lemma) or lemma
    if rules.space_mark and form and rules.space_mark not in form:
        lemma = lemma.replace(rules.space_mark, " ").strip() or lemma
    lemma = rules.usual_spellings.get(lemma, lemma)
    for mark in rules.compound_marks:
        if mark in lemma and mark not in form:
            lemma = _closed_up(lemma, form, mark)
    return _stem(rules.morphemes, lemma, form, xpos, upos) if rules.morphemes else lemma


def _closed_up(lemma: str, form: str, mark: str) -> str:
    """The mark may stand for a hyphen: EU#maa is EU-maa."""

    def joint(part: re.Match[str]) -> str:
        return part[1] + "-" * bool(re.search(re.escape(part[1]) + "[-‐‑–]", form, re.IGNORECASE))

    return re.sub(rf"([^{re.escape(mark)}]+){re.escape(mark)}(?=\w)", joint, lemma)


def _stem(rules: Morphemes, lemma: str, form: str, xpos: str, upos: int) -> str:
    if lemma == form and ("+" in form or not xpos):
        return lemma
    pieces, tags = _MORPHEME_BORDER.split(lemma), xpos.split("+")
    if len(pieces) == len(tags) and xpos not in ("", "_"):
        size = 1 + len(list(takewhile(lambda tag: not re.match(rules.ending, tag), tags[1:])))
        size -= size > 1 and pieces[size - 1] in rules.plurals
        inflects = bool(re.match(rules.predicate, tags[size - 1]))
    else:
        # A lemma that is its stem already, or whose tags do not tell its pieces apart.
        size = 1 + (len(pieces) > 1 and pieces[1] in rules.verb_suffixes)
        by_tag = re.match(rules.predicate, tags[0]) if len(tags) > 1 else upos in _PREDICATES
        inflects = size > 1 or bool(by_tag and (len(pieces) > 1 or lemma != form))
    stem = "".join(pieces[:size])
    return stem + rules.citation * (inflects and not stem.endswith(rules.citation))


def with_dictionary_forms(language: str, entries: Entries, xpos_names: list[str]) -> Entries:
    rules, spellings = word_rules(language), entries.spellings
    marks = "." if rules.morphemes else f"[{re.escape('|' + rules.compound_marks + rules.space_mark)}]"
    marks += f"|{rules.homonym_number}" * bool(rules.homonym_number)
    marks += f"|^({'|'.join(rules.usual_spellings)})$" * bool(rules.usual_spellings)
    rows = np.flatnonzero(to_numpy(pc.match_substring_regex(spellings, marks))[entries.lemma])
    if not len(rows):
        return entries
    lemmas, forms = (pick(spellings, column[rows]).to_pylist() for column in (entries.lemma, entries.form))
    tags = (xpos_names[tag] for tag in entries.xpos[rows].tolist())
    described = zip(lemmas, forms, tags, entries.upos[rows].tolist(), strict=True)
    spellings = pa.concat_arrays([spellings, strings_of(dictionary_form(rules, *each) for each in described)])
    lemma = entries.lemma.copy()
    lemma[rows] = len(entries.spellings) + np.arange(len(rows))
    # The marked spellings go, or they would stay in the vocabulary.
    used, codes = np.unique(np.concatenate([entries.written, entries.form, lemma]), return_inverse=True)
    written, form, lemma = np.split(codes, 3)
    return replace(entries, written=written, form=form, lemma=lemma, spellings=pick(spellings, used))


def tagged_by_stem(language: str, entries: Entries, xpos_names: list[str]) -> Entries:
    """A treebank may tag a word by its ending, and so make an adverb of a noun in some case."""
    if not (rules := word_rules(language).morphemes):
        return entries
    tags = np.full(len(xpos_names), -1)
    for upos, pattern in rules.stem_tags.items():
        tags[[bool(re.match(pattern, name)) for name in xpos_names]] = UPOS.index(upos)
    tag = tags[entries.xpos]
    changes = (tag >= 0) & np.isin(entries.upos, [UPOS.index(each) for each in rules.ending_tags])
    return replace(entries, upos=np.where(changes, tag, entries.upos).astype(np.uint8))
