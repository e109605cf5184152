"""The typical wording of a collocation: the commonest stretch of the corpus that joins its words."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from uuid import UUID

import numpy as np

from collocations.databases.tables import Tables
from corpora.base.arrays import Array, run_starts
from corpora.base.word_classes import tagged
from corpora.library.versions import token_index
from corpora.store.cache import derived, stored
from corpora.store.entry_patterns import featured
from corpora.store.sentences import written_stretches
from corpora.store.whole_words import rest_of_word

SAMPLED_HITS = 100
_GAP = 3  # the most other tokens within a stretch, and one more for each word past the second
_REACH = 4  # how far outside the words a preposition may stand
_PARTICLE_REACH = 10
_PARTICLE_LABELS, _SUBJECT_LABELS = ("compound:prt", "prt", "svp", "expl:pv"), ("nsubj", "sb")
# The least share of the hits: for a stretch with only function words in it, and for any other.
_PLAIN_SHARE, _FIXED_SHARE = 0.08, 0.3
_PLAIN_HITS = 4  # So many are enough too.
_FEW_HITS = 6  # Among so few, one stretch is enough if it holds nothing but articles and the like.
# The least share for a preposition beside the stretch: with a verb (take care of), and without.
_PREPOSITION_SHARES = 0.75, 0.9
# A stretch in which verbs or nouns look as in a dictionary counts so many times.
_CITED_VERBS, _CITED_NOUNS = 3, 5
_CITED_SHARE = 0.15  # The verbs' dictionary form needs this share of the stretch's hits.

FUNCTION, VERB, NOUN, INFLECTED, ARTICLE, ADPOSITION, REFLEXIVE, PUNCTUATION, HYPHEN, PHRASAL, CLAUSAL = (
    1 << bit for bit in range(11)
)


@dataclass(frozen=True)
class Kinds:
    """Per entry of a lexicon."""

    flags: Array
    skeleton: Array  # the spelling of its form; for a verb, of its lemma


@dataclass(frozen=True)
class Stretches:
    """The hits whose words stand close enough together."""

    group: Array
    first: Array
    length: Array
    low: Array  # the sentence's first token
    high: Array  # and one past its last

    def __getitem__(self, rows: Array) -> "Stretches":
        return Stretches(*(each[rows] for each in vars(self).values()))


def wordings_of(tables: Tables, hits: Array, group: Array, samples: Array) -> list[str | None]:
    """`hits` are rows of token positions. `samples` has a row for each group, with those of its pairs."""
    wordings: list[str | None] = [None] * len(samples)
    tokens, kinds = tables.index.tokens, kinds_of(tables.version_key)
    sizes, own = np.bincount(group, minlength=len(samples)), np.ascontiguousarray(hits.T)
    found, rows, extra = _stretches(tables, kinds, own, group, samples)
    if not len(rows):
        return wordings
    # One row for each place within a stretch, and one column for each hit.
    places = np.arange(int(found.length.max()))[:, None]
    at, inside = found.first + places, places < found.length
    entry = tokens.entry.take(at, mode="clip")
    flags = kinds.flags.take(entry) * inside
    own = own.take(rows, axis=1)
    own_flags = kinds.flags.take(tokens.entry.take(own))
    content = (inside & (flags & FUNCTION == 0)).sum(axis=0) - (own_flags & FUNCTION == 0).sum(axis=0)
    clausal = (flags & CLAUSAL > 0).sum(axis=0) > (own_flags & CLAUSAL > 0).sum(axis=0)
    # A hyphen joins words, unless it is a dash. Any other punctuation parts them.
    parts = (flags & HYPHEN == 0) | tables.index.spaced.take(at, mode="clip")
    broken = ((flags & PUNCTUATION > 0) & parts).any(axis=0)

    skeleton, _ = _tally(found.group, kinds.skeleton.take(entry), inside)
    variant, same = _tally(
        found.group, tokens.lexicon.vocabulary.spelling_id.take(tokens.lexicon.form.take(entry)), inside
    )
    total = sizes.take(found.group)
    typical = ~broken & np.where(
        content <= extra,
        ((skeleton > 1) | ((total <= _FEW_HITS) & ~clausal))
        & (skeleton >= np.minimum(_PLAIN_SHARE * total, _PLAIN_HITS)),
        (skeleton > 2) & (skeleton >= _FIXED_SHARE * total),
    )
    inflected = own_flags * (own_flags & INFLECTED > 0)
    # With its subject, a verb needs the form that it has.
    subject = _labelled(tables.version_key, _SUBJECT_LABELS).take(tokens.deprel.take(own)).any(axis=0)
    cited = ~subject & ~(inflected & VERB).any(axis=0) & (variant >= _CITED_SHARE * skeleton)
    score = skeleton * np.where(cited, _CITED_VERBS, 1)
    score = score * np.where((inflected & NOUN).any(axis=0), 1, _CITED_NOUNS)
    score = score + variant / (total + 1) - found.length / 1000

    best = _best_in_groups(found.group, score, typical)
    chosen = found[np.flatnonzero(np.isin(same, same[best]))]
    has_verb = np.bincount(found.group, (own_flags & VERB).any(axis=0)) > 0
    chosen = _with_fringes(tables, kinds, chosen, np.where(has_verb, *_PREPOSITION_SHARES), len(own) == 2)
    # "à" says more than "au", and "company" more than "company's".
    cut = rest_of_word(tables.index, chosen.first)[0]
    cut += rest_of_word(tables.index, chosen.first + chosen.length - 1)[1]
    chosen = chosen[_best_in_groups(chosen.group, -cut, cut >= 0)]
    texts = written_stretches(tables.index, chosen.first, chosen.length)
    for number, text in zip(chosen.group.tolist(), texts, strict=True):
        wordings[number] = text
    return wordings


def _tally(group: Array, values: Array, inside: Array | bool = True) -> tuple[Array, Array]:
    """For each column of `values`: how many in its group are the same, and a number that those share."""
    weights = _weights(len(values) + 1)
    keys = (((values + 1) * inside).astype(np.uint64) * weights[1:, None]).sum(axis=0)
    _, same, counts = np.unique(
        keys + group.astype(np.uint64) * weights[0], return_inverse=True, return_counts=True
    )
    return counts.take(same), same


@lru_cache(64)
def _weights(size: int) -> Array:
    return np.random.default_rng(0).integers(1 << 63, size=size, dtype=np.uint64) | np.uint64(1)


def _best_in_groups(group: Array, score: Array, allowed: Array) -> Array:
    """The first of each group's allowed rows with the highest score. The groups are ascending."""
    rows = np.flatnonzero(allowed)
    top = np.full(int(group.max(initial=0)) + 1, -np.inf)
    np.maximum.at(top, group.take(rows), score.take(rows).astype(float))
    rows = rows[score.take(rows) == top.take(group.take(rows))]
    return rows.take(run_starts(group.take(rows)))


def _stretches(
    tables: Tables, kinds: Kinds, own: Array, group: Array, samples: Array
) -> tuple[Stretches, Array, Array]:
    """Widened to their prepositions and particles. Also their hits, and how many content words that added."""
    tokens, longest = tables.index.tokens, 2 * len(own) - 2 + _GAP
    first, last = own.min(axis=0), own.max(axis=0)
    rows = np.flatnonzero(last - first < longest)
    first, last, group, own = first.take(rows), last.take(rows), group.take(rows), own.take(rows, axis=1)
    sentence = tables.sentence_of(first)
    low, high = tokens.sentence_starts.take(sentence), tokens.sentence_starts.take(sentence + 1)
    extra, spelling = np.zeros(len(rows), np.int64), tokens.lexicon.vocabulary.spelling_id

    for wanted in _split_spellings(tables).take(samples).T:
        some = np.flatnonzero(wanted.take(group) >= 0)
        # Between the words is likeliest, then before them, as in German, and then after them.
        steps = np.append(np.arange(1, longest), -np.arange(1, _REACH + 1))[:, None]
        at = np.vstack([np.where(steps < (last - first)[some], first[some] + steps, -1), last[some] + 1])
        entry = tokens.entry.take(at, mode="clip")
        holds = spelling.take(tokens.lexicon.lemma.take(entry)) == wanted.take(group[some])
        holds &= (at >= low[some]) & (at < high[some])
        place, seen = (holds.argmax(axis=0), np.arange(len(some))), holds.any(axis=0)
        first[some] = np.where(seen, np.minimum(first[some], at[place]), first[some])
        # A preposition that the stretch lacks stands too far away.
        last[some] = np.where(seen, np.maximum(last[some], at[place]), first[some] + longest + 1)
        extra[some] += kinds.flags.take(entry[place]) & FUNCTION == 0

    slot, some = np.nonzero(kinds.flags.take(tokens.entry.take(own)) & PHRASAL)
    steps = np.arange(-_PARTICLE_REACH, _PARTICLE_REACH + 1)[:, None]
    at = (own[slot, some] + steps).clip(0, len(tokens) - 1)
    holds = (at + tokens.head.take(at) == own[slot, some]) & (steps != 0)
    holds &= _labelled(tables.version_key, _PARTICLE_LABELS).take(tokens.deprel.take(at))
    step, verb = np.nonzero(holds)
    particle = at[step, verb]
    np.minimum.at(first, some[verb], particle)
    np.maximum.at(last, some[verb], particle)
    np.add.at(extra, some[verb], kinds.flags.take(tokens.entry.take(particle)) & FUNCTION == 0)

    near = np.flatnonzero(last - first <= longest)
    return Stretches(group, first, last - first + 1, low, high)[near], rows.take(near), extra.take(near)


def _with_fringes(
    tables: Tables, kinds: Kinds, found: Stretches, least_share: Array, is_pair: bool
) -> Stretches:
    """Adds the article, reflexive or preposition that a stretch mostly has, and drops the other hits."""
    tokens = tables.index.tokens
    for side, kind in [(-1, ARTICLE), (-1, REFLEXIVE), (-1, ADPOSITION), *[(1, ADPOSITION)] * is_pair]:
        at = found.first - 1 if side < 0 else found.first + found.length
        entry = tokens.entry.take(at, mode="clip")
        fits = (kinds.flags.take(entry) & kind > 0) & (at >= found.low) & (at < found.high)
        if kind != ADPOSITION:
            head = tokens.head.take(at, mode="clip")
            fits &= (head >= 0) & (head <= found.length)
        word = np.where(fits, kinds.skeleton.take(entry), -1)
        count, _ = _tally(found.group, word[None])
        total = np.bincount(found.group).take(found.group)
        if kind == ADPOSITION:
            usual = (count >= 5) & (count >= least_share.take(found.group) * total)
        else:  # Articles compete with each other, and the commonest stands for all.
            usual = np.bincount(found.group, fits).take(found.group) >= 0.6 * total
        best = _best_in_groups(found.group, count, fits & usual)
        added = np.full(int(found.group.max(initial=0)) + 1, -1)
        added[found.group[best]] = word[best]
        added = added.take(found.group)
        grows = added >= 0
        found = replace(found, first=found.first - grows * (side < 0), length=found.length + grows)
        found = found[np.flatnonzero(~grows | (word == added))]
    return found


@derived
def _split_spellings(tables: Tables) -> Array:
    """Per sample, the spelling of its preposition's first word. Without one, as for a case, -1."""
    vocabulary, frequency = tables.vocabulary, tables.vocabulary.frequency[0]
    found = (vocabulary.find((each.preposition or "").partition(" ")[0]) for each in tables.samples)
    spellings = [vocabulary.spelling_id[words.start] if frequency[words].any() else -1 for words in found]
    return np.array(spellings, np.int64)


@derived
def _labelled(version_key: UUID, labels: tuple[str, ...]) -> Array:
    return np.array([name.startswith(labels) for name in token_index(version_key).tokens.lexicon.deprels])


@stored("word-kinds", format=1)
def kinds_of(version_key: UUID) -> Kinds:
    lexicon = token_index(version_key).tokens.lexicon
    has_tag = partial(tagged, lexicon.upos)

    vocabulary, article = lexicon.vocabulary, has_tag("DET") & featured(lexicon, "PronType=Art|Definite=")
    plain, joined = vocabulary.particle_verbs
    without_particle = np.arange(len(vocabulary))
    without_particle[joined] = plain
    form, lemma = vocabulary.spelling_id[lexicon.form], vocabulary.spelling_id[lexicon.lemma]
    cited = (form == lemma) | (form == vocabulary.spelling_id[without_particle[lexicon.lemma]])
    conditions = {
        FUNCTION: has_tag("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"),
        VERB: has_tag("VERB"),
        NOUN: has_tag("NOUN"),
        INFLECTED: ~cited | (has_tag("VERB") & featured(lexicon, "VerbForm=Part")),
        ARTICLE: article if article.any() else has_tag("DET"),
        ADPOSITION: has_tag("ADP"),
        REFLEXIVE: has_tag("PRON") & featured(lexicon, "Reflex=Yes"),
        PUNCTUATION: has_tag("PUNCT"),
        HYPHEN: np.isin(form, vocabulary.spelling_id[[*vocabulary.find("-"), *vocabulary.find("‐")]]),
        CLAUSAL: has_tag("AUX", "SCONJ") | (has_tag("PRON") & ~featured(lexicon, "Poss=Yes|Reflex=Yes")),
        PHRASAL: np.isin(lexicon.lemma, joined),
    }
    flags = np.zeros(len(form), np.uint16)
    for flag, holds in conditions.items():
        flags[holds] |= flag
    return Kinds(flags, np.where(has_tag("VERB"), lemma, form).astype(np.int32))
