"""Which collocations the imported dictionaries have, whatever the team has made of them since."""

from collections.abc import Sequence

from collocations.entries.decisions import headword_condition
from collocations.entries.keys import Key
from corpora.base import sql
from corpora.library.corrections import Corrected, Word
from corpora.models import Corpus

_PRINTED = """
    SELECT word, pos, type, role, preposition, collocate, collocate_pos, chain
    FROM entries_candidate candidate JOIN entries_printed ON candidate_id = candidate.id
    WHERE corpus_id = %s {}
"""


def printed_keys(corpus: Corpus, headwords: Sequence[Word], correct: Corrected) -> set[Key]:
    condition, words = headword_condition(correct, headwords)
    rows = sql.execute(_PRINTED.format(condition), [corpus.pk, *words], prepare=True)
    return {Key.of(row).corrected(correct) for row in rows}
