"""Distinct annotations become entries, and entries become words."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.base import limits
from corpora.base.arrays import Array, Coded, Strings, offsets, pick, run_starts, strings_of, to_numpy
from corpora.base.spelling import clean
from corpora.base.tags import UPOS, universal_tags
from corpora.store.tokens import Lexicon
from corpora.store.vocabulary import Vocabulary
from corpora.store.word_rules import Entries

Fold = Callable[[str], str]

_UNTIDY = r"[^!-~]"


def read_entries(annotations: Strings) -> tuple[Entries, list[str], list[str]]:
    """The entries, and the names of their language-specific tags and features."""
    fields, rows = pc.split_pattern(annotations, "\t").values, 5 * np.arange(len(annotations))
    written = Coded.of(pick(fields, np.concatenate([rows, rows + 1])))
    spellings = _mended(written.values, _UNTIDY, lambda text: " ".join(clean(text).split()))
    form, lemma = np.split(written.codes, 2)
    missing = to_numpy(pc.match_substring_regex(spellings, "^_?$"))
    blank = to_numpy(pc.binary_length(spellings)) == 0
    upos, xpos, feats = (Coded.of(pc.utf8_trim_whitespace(pick(fields, rows + n))) for n in (2, 3, 4))
    tags, mapped = _universal(upos, xpos)
    tags[blank[form]] = UPOS.index("PUNCT")
    lemma = np.where(missing[lemma] | blank[form], form, lemma)
    spellings, short = _with_short_ones(spellings)
    none = np.zeros((3, 0), np.int64)
    entries = Entries(
        form, short[form], short[lemma], tags, xpos.codes, feats.codes, spellings, none[:2], none, mapped
    )
    return entries, xpos.values.to_pylist(), feats.values.to_pylist()


def _with_short_ones(spellings: Strings) -> tuple[Strings, Array]:
    """Adds the beginnings of overlong spellings. Gives, for each spelling, the one that its word takes."""
    short = np.arange(len(spellings))
    long = np.flatnonzero(to_numpy(pc.utf8_length(spellings)) > limits.WORD_CHARACTERS)
    short[long] = len(spellings) + np.arange(len(long))
    cut = (text[: limits.WORD_CHARACTERS - 1] + "…" for text in pick(spellings, long).to_pylist())
    return pa.concat_arrays([spellings, strings_of(cut)]), short


def _universal(upos: Coded, xpos: Coded) -> tuple[Array, tuple[str, ...]]:
    """Another tag set in the UPOS column is mapped. An empty column is filled from XPOS."""
    readings: set[str] = set()

    def mapped(column: Coded) -> Array:
        names = column.values.to_pylist()
        tags = universal_tags([name for name in names if name not in ("", "_")])
        readings.update(f"{name}={tag}" for name, tag in tags.items() if name != tag)
        return np.array([UPOS.index(tags.get(name, "X")) for name in names], np.uint8)[column.codes]

    empty = to_numpy(pc.match_substring_regex(upos.values, "^_?$"))[upos.codes]
    tags = np.where(empty, mapped(xpos), mapped(upos)) if empty.any() else mapped(upos)
    return tags, tuple(sorted(readings))


def _mended(
    strings: Strings, pattern: str, mend: Callable[[str], str], rest: Strings | None = None
) -> Strings:
    """Python sees only the strings that match. The others stay, or are taken from `rest`."""
    odd = np.flatnonzero(to_numpy(pc.match_substring_regex(strings, pattern)))
    source = np.arange(len(strings))
    source[odd] = len(strings) + np.arange(len(odd))
    mended = strings_of(map(mend, pick(strings, odd).to_pylist()))
    return pick(pa.concat_arrays([strings if rest is None else rest, mended]), source)


def folded(spellings: Strings, fold: Fold) -> Strings:
    # Turkish lowers even the ASCII I in its own way.
    return _mended(spellings, r"[^ -~]|[I`]", fold, pc.ascii_lower(spellings))


def apply_corrections(fold: Fold, entries: Entries, corrections: Sequence[Sequence[str]]) -> Entries:
    """A correction is a lower-case lemma and its tag, then the right lemma as it is shown and its tag."""
    if not corrections:
        return entries
    words, tags, right_words, right_tags = zip(*corrections, strict=True)
    keys = Coded.of(pa.concat_arrays([strings_of(words), folded(entries.spellings, fold)]))
    which = np.full((len(keys.values), len(UPOS)), -1, np.int32)
    which[keys.codes[: len(words)], list(map(UPOS.index, tags))] = np.arange(len(words))
    step = which[keys.codes[len(words) :][entries.lemma], entries.upos]
    right_upos = np.array(list(map(UPOS.index, right_tags)), np.uint8)
    return replace(
        entries,
        lemma=np.where(step < 0, entries.lemma, len(entries.spellings) + step),
        upos=np.where(step < 0, entries.upos, right_upos[step]),
        spellings=pa.concat_arrays([entries.spellings, strings_of(right_words)]),
    )


def _sorted(strings: Strings) -> Coded:
    distinct = Coded.of(strings)
    order = to_numpy(pc.array_sort_indices(distinct.values)).astype(np.int64)
    rank = np.empty(len(order), np.int64)
    rank[order] = np.arange(len(order))
    return Coded(rank[distinct.codes], pick(distinct.values, order))


def _totals(first: Array, second: Array, counts: Array) -> Array:
    """Rows of the distinct pairs, sorted, and of their summed counts."""
    used = counts > 0
    pairs, pair = np.unique(first[used].astype(np.int64) << 32 | second[used], return_inverse=True)
    return np.stack([pairs >> 32, pairs & 0xFFFFFFFF, np.bincount(pair, counts[used]).astype(np.int64)])


def sorted_spellings(spellings: Strings, fold: Fold) -> tuple[Coded, Coded]:
    """As they are written, and each of those in lower case."""
    originals = _sorted(spellings)
    return originals, _sorted(folded(originals.values, fold))


def make_lexicon(
    language: str,
    unified: bool,
    entries: Entries,
    spellings: tuple[Coded, Coded],
    counts: Array,
    xpos_names: list[str],
    feats_names: list[str],
    deprels: list[str],
) -> Lexicon:
    """The result depends on the words alone, not on their order or on how they were cut into chunks."""
    originals, keys = spellings
    original = originals.codes[np.stack([entries.lemma, entries.form])]
    word_keys = keys.codes[original] * len(UPOS) + entries.upos
    exists = np.zeros(len(keys.values) * len(UPOS), dtype=bool)
    exists[word_keys] = True
    distinct = np.flatnonzero(exists)
    number = np.empty(len(exists), np.int32)
    number[distinct] = np.arange(len(distinct))
    words = number[word_keys]
    spelling_id, tag = np.divmod(distinct, len(UPOS))

    # A word that one unit lacks is shown as the other unit has it.
    original_id = np.zeros((2, len(distinct)), np.int32)
    for unit in range(2):
        original_id[:, words[unit]] = original[unit]
    for unit in range(2):
        word, spelling, count = _totals(words[unit], original[unit], counts)
        # On a tie the later spelling wins, which is the lower-case one.
        starts = run_starts(word)
        original_id[unit, word[starts]] = np.maximum.reduceat(count << 32 | spelling, starts) & 0xFFFFFFFF

    plain, joined = words[0][entries.particle_verbs]
    vocabulary = Vocabulary(
        language=language,
        spellings=keys.values,
        first_word=offsets(np.bincount(spelling_id, minlength=len(keys.values))).astype(np.int32),
        spelling_id=spelling_id.astype(np.int32),
        tag=tag.astype(np.uint8),
        frequency=np.stack([np.bincount(unit, counts, len(distinct)) for unit in words]).astype(np.int64),
        originals=originals.values,
        original_id=original_id,
        readings=_totals(words[1], words[0], counts).astype(np.int32),
        particle_verbs=_totals(plain, joined, plain != joined)[:2].astype(np.int32),
        unified=unified,
    )
    written_lemma = original[[0, 0]].astype(np.int32)
    for plain, joined in (entries.particle_verbs, entries.joined[:2]):
        written_lemma[1, joined] = original[0, plain]
    return Lexicon(
        lemma=words[0],
        form=words[1],
        upos=entries.upos,
        xpos=entries.xpos,
        feats=entries.feats,
        written=originals.codes[entries.written].astype(np.int32),
        spelled=original[1].astype(np.int32),
        written_lemma=written_lemma,
        verbs=entries.particle_verbs.astype(np.int32),
        joined=entries.joined.astype(np.int32),
        xpos_names=xpos_names,
        feats_names=feats_names,
        deprels=deprels,
        vocabulary=vocabulary,
    )
