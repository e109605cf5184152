"""A corpus's candidates for terms, each with its variants and counts. No reference is needed yet."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow.compute as pc

from collocations.databases.tables import Tables
from collocations.queries.lists.sequences import (
    Finder,
    Passage,
    Sequences,
    commonest_sequences,
    count,
    cut_words,
    in_sample,
    joined,
    sampled_share,
    spellings_of,
)
from collocations.queries.lists.word_counts import form_counts
from collocations.queries.terms.abbreviations import abbreviations
from collocations.queries.terms.names import like_names
from collocations.queries.terms.noun_phrases import TAGS, Found, noun_phrases
from corpora.base.arrays import Array, Coded, distinct, offsets, pick, run_starts, spans
from corpora.base.tags import UPOS
from corpora.base.word_classes import tagged
from corpora.store.cache import stored
from corpora.store.vocabulary import Unit

_NAME, _VERB = TAGS.index("PROPN"), TAGS.index("VERB")
_TAG_VOTES = np.array([4, 1, 4, 4])  # Parsers take whatever a heading has for a name.
_NAMED = 0.75  # Headings give capitals to anything, so a name has them in more than this share of its uses.
_UNINFLECTED = 8  # A variant whose head is as in a dictionary counts so often: blade tip, but human rights.


@dataclass(frozen=True)
class Candidates:
    variants: Sequences  # term by term, the natural form first
    variant_frequency: Array
    is_abbreviation: Array
    is_cited: Array  # Its head is as in a dictionary.
    ends_in_name: Array
    starts: Array  # From here on, all is per term. This leads into the variants, and has one past the end.
    head: Array  # a token of the natural form, as a position
    tag: Array  # a place in TAGS
    frequency: Array
    texts: Array
    as_phrase: Array  # about how many of its uses the trees have as one: not so in "low-income countries"
    as_whole: Array  # the share of its uses in which it is not part of a longer phrase
    as_name: Array
    among_names: Array  # their share of its surroundings, which is high in addresses and bibliographies
    as_formula: Array  # the share with its usual neighbour, summed over both sides: in accordance with
    longer: Array  # rows of a term, a longer one, and how often that contains it

    def __len__(self) -> int:
        return len(self.tag)

    def totals(self, values: Array) -> Array:
        """Sums what is given per variant."""
        return np.diff(offsets(values)[self.starts])

    def variants_of(self, terms: Array) -> tuple[Array, Array]:
        """Their rows, and how many each term has."""
        sizes = self.starts[terms + 1] - self.starts[terms]
        return spans(self.starts[terms], sizes), sizes

    def shown(self, tables: Tables, variants: Array) -> list[str]:
        """Word by word, the usual capitals would give "united Nations"."""
        sequences = self.variants.take(variants)
        both = sequences.shown(tables), sequences.written(tables), self.ends_in_name[variants].tolist()
        return list(map(_with_capitals, *both))

    def term_of(self, variants: Array) -> Array:
        return self.starts.searchsorted(variants, "right") - 1


def _with_capitals(usual: str, written: str, is_name: bool) -> str:
    if " " not in usual or written.lower() != usual.lower() or written.isupper():
        return usual
    return written if is_name else min(usual, written, key=lambda each: sum(map(str.isupper, each)))


@stored("terms", format=6)
def candidates_of(tables: Tables, unit: Unit) -> Candidates:
    """By form, each variant is a term of its own."""
    is_lexical = 2 * form_counts(tables, *TAGS, "X") >= form_counts(tables)
    is_lexical &= spellings_of(tables.version_key).is_word
    names = like_names(tables)
    passages = in_sample(tables, partial(noun_phrases, tables, is_lexical, names))
    found = Found(*map(np.concatenate, zip(*passages, strict=True)))
    kept, variant = commonest_sequences(found.key)
    found, seen = Found(*(each.take(kept) for each in found)), np.bincount(variant)

    by_tag = np.zeros((len(seen), len(TAGS)), np.int64)
    np.add.at(by_tag.reshape(-1), variant * len(TAGS) + found.tag, 1)
    tag = (by_tag * _TAG_VOTES).argmax(axis=1)
    use = _typical_uses(tables, found, variant, tag)
    variants = Sequences.at(tables, found.first[use], found.length[use])
    head = variants.first + found.head[use]

    term, is_abbreviation = np.arange(len(tag)), np.zeros(len(tag), bool)
    if unit == "lemma":
        term = _gathered(tables, variants, tag)
        renamed = np.arange(term.max(initial=-1) + 1)
        for short, long in abbreviations(tables, variants, variant, found.first, found.length).items():
            renamed[term[short]] = term[long]
        is_abbreviation = renamed[term] != term
        term = np.unique(renamed[term], return_inverse=True)[1]
    frequency, texts = count(tables, variants.text, term)

    lexicon, entry = tables.index.tokens.lexicon, tables.index.tokens.entry[head]
    spelling = lexicon.vocabulary.spelling_id
    is_cited = (spelling[lexicon.form[entry]] == spelling[lexicon.lemma[entry]]) & (tag != _NAME)
    # A plural adjective after a singular belongs to another noun: (sources d')énergie renouvelables.
    last = tables.index.tokens.entry[variants.first + variants.length - 1]
    is_plural = np.array(["Number=Plur" in each for each in lexicon.feats_names])[lexicon.feats[last]]
    is_cited &= ~(is_plural & tagged(lexicon.upos[last], "ADJ") & (variants.length == 2))
    order = np.lexsort(
        (variants.first, -frequency * np.where(is_cited, _UNINFLECTED, 1), is_abbreviation, term)
    )
    starts = offsets(np.bincount(term))
    natural, variants = order[starts[:-1]], variants.take(order)
    total = np.bincount(term, frequency).astype(np.int64)
    votes = np.column_stack([np.bincount(term, each) for each in by_tag.T]) * _TAG_VOTES
    of_use, seen = term.take(variant), np.bincount(term, seen)
    return Candidates(
        variants=variants,
        variant_frequency=frequency[order],
        is_abbreviation=is_abbreviation[order],
        is_cited=is_cited[order],
        ends_in_name=names[last[order]],
        starts=starts,
        head=head[natural],
        tag=votes.argmax(axis=1),
        frequency=total,
        texts=texts,
        as_phrase=np.minimum(seen / sampled_share(tables), total),
        as_whole=np.minimum(np.bincount(of_use, found.is_whole) / sampled_share(tables) / total, 1),
        as_name=np.bincount(of_use, found.is_name & ~is_abbreviation.take(variant)) / seen,
        among_names=np.bincount(of_use, found.names_around) / seen,
        as_formula=sum(_repeats(of_use, each) for each in (found.before, found.after)) / seen,
        longer=_containing(tables, variants, term[order], frequency[order]),
    )


def _typical_uses(tables: Tables, found: Found, variant: Array, tag: Array) -> Array:
    """Per variant, a use with its usual tag and, if possible, whole words and the usual capitals."""
    is_name = np.bincount(variant, found.is_name) > _NAMED * np.bincount(variant)
    is_whole = ~cut_words(tables, found.first, found.first + found.length - 1)
    merit = 8 * (found.tag == tag.take(variant)) + 4 * is_whole + 2 * (found.is_name == is_name.take(variant))
    merit += tables.index.tokens.upos.take(found.first) != UPOS.index("PROPN")
    best = np.zeros(len(tag), np.int64)
    np.maximum.at(best, variant, merit << 32 | np.arange(len(variant)))
    return best & 0xFFFFFFFF


def _gathered(tables: Tables, variants: Sequences, tag: Array) -> Array:
    """Variants of one term have the same lemmas, apart from hyphens and spaces. A verb is not its noun."""
    lexicon, positions = tables.index.tokens.lexicon, spans(variants.first, variants.length)
    entry, vocabulary = lexicon.alone(tables.index.tokens.entry.take(positions)), tables.vocabulary
    # "higher education" is not "high education".
    is_graded = np.array(["Degree=Cmp" in each or "Degree=Sup" in each for each in lexicon.feats_names])
    words = np.where(is_graded[lexicon.feats[entry]], lexicon.form[entry], lexicon.lemma[entry])
    lemmas = joined(pick(vocabulary.spellings, vocabulary.spelling_id[words]), variants.length)
    letters = Coded.of(pc.replace_substring_regex(lemmas, "[-‐‑ ]", "")).codes
    return 2 * letters.astype(np.int64) + (tag == _VERB)


def _repeats(term: Array, neighbour: Array) -> Array:
    """Per term, how often its commonest neighbour comes again."""
    keys = np.sort(term << 32 | neighbour)
    runs = run_starts(keys)
    return np.maximum.reduceat(np.diff(runs, append=len(keys)), run_starts(keys[runs] >> 32)) - 1


def _containing(tables: Tables, variants: Sequences, term: Array, frequency: Array) -> Array:
    inner, last = Finder(variants.text, tables).find(Passage.of(tables, variants.first, variants.length))
    found = distinct(term[inner] << 32 | np.arange(len(term)).repeat(variants.length)[last])
    inner, variant = np.divmod(found[found >> 32 != term[found & 0xFFFFFFFF]], 1 << 32)
    starts = run_starts(inner << 32 | term[variant])
    return np.stack([inner[starts], term[variant[starts]], np.add.reduceat(frequency[variant], starts)])
