"""Counting a whole dictionary's decisions without reading each of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from django.utils import timezone

from collocations.entries.decisions import Decision, Judged, decisions, headword_condition
from collocations.entries.dictionary import batches, entry_sizes
from corpora.base import sql
from corpora.library.corrections import Corrected, Word, corrected
from corpora.models import Corpus

# Most candidates were judged by the same few people in the same few ways.
_HISTORIES = """
    WITH judged AS (
        SELECT word, pos, array_agg(
            ARRAY[username, verdict, (comment <> '')::text, settles::text] ORDER BY judgement.id
        ) AS history
        FROM entries_candidate candidate
        JOIN entries_judgement judgement ON candidate_id = candidate.id
        JOIN auth_user ON auth_user.id = user_id
        WHERE corpus_id = %s {} GROUP BY candidate.id
    ), counted AS (SELECT history, word, pos, count(*) FROM judged GROUP BY 1, 2, 3)
    SELECT history, array_agg(word), array_agg(pos), array_agg(count) FROM counted GROUP BY history
"""
_WITH_CORRECTED_WORDS = """
    WITH wrong AS (SELECT * FROM unnest(%s::text[], %s::text[]))
    SELECT DISTINCT word, pos FROM entries_candidate WHERE corpus_id = %s {} AND (
        (word, pos) IN (TABLE wrong) OR (collocate, collocate_pos) IN (TABLE wrong)
        OR chain <> '[]' AND EXISTS (
            SELECT FROM jsonb_array_elements(chain) link
            WHERE (link->>0, link->>1) IN (TABLE wrong) OR (link->>4, link->>5) IN (TABLE wrong)
        )
    )
"""


class Tally(NamedTuple):
    """Candidates that are decided alike. The decision stands for them all, but for its texts and times."""

    decision: Decision
    counts: Mapping[Word, int]  # per headword


def tallies(corpus: Corpus, headwords: Sequence[Word] | None = None) -> Iterator[Tally]:
    correct, now = corrected(corpus), timezone.now()
    merged = _with_corrected_words(corpus, headwords, correct)
    condition, words = headword_condition(correct, headwords)
    for history, *columns in sql.execute(_HISTORIES.format(condition), [corpus.pk, *words]):
        decision = Decision()
        for user, verdict, commented, settles in history:
            decision.add(Judged(0, user, verdict, "…" * (commented == "true"), now), settles == "true")
        rows = zip(*columns, strict=True)
        if counts := {(word, pos): count for word, pos, count in rows if correct((word, pos)) not in merged}:
            yield Tally(decision, counts)
    # Where a correction may have made one candidate of two, only their whole histories tell the outcome.
    sizes = entry_sizes(corpus, correct) if merged else {}
    for batch in batches(corpus, {word: sizes.get(word, 0) for word in merged}):
        for key, decision in decisions(corpus, batch, correct).items():
            yield Tally(decision, {key.headword: 1})


def _with_corrected_words(corpus: Corpus, headwords: Sequence[Word] | None, correct: Corrected) -> set[Word]:
    if not correct.mapping:
        return set()
    condition, words = headword_condition(correct, headwords)
    wrong = map(list, zip(*correct.mapping, strict=True))
    return set(
        map(correct, sql.execute(_WITH_CORRECTED_WORDS.format(condition), [*wrong, corpus.pk, *words]))
    )
