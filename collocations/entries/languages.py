"""The languages into which a dictionary translates."""

from collections.abc import Iterable

from collocations.entries.entry import Entry
from collocations.entries.models import Draft
from collocations.entries.translations import open_languages
from corpora.base import sql
from corpora.models import Corpus

_STORED = """
    SELECT jsonb_object_keys(translations) FROM entries_remarks WHERE corpus_id = %(corpus)s
    UNION SELECT jsonb_object_keys(translations) FROM entries_example
    WHERE NOT removed AND translations <> '{}'
        AND candidate_id IN (SELECT id FROM entries_candidate WHERE corpus_id = %(corpus)s)
"""


def languages_of(corpus: Corpus, found: Iterable[Entry]) -> list[str]:
    """A stream of entries cannot be gone through twice, so it is taken for the whole dictionary."""
    if isinstance(found, list):
        return sorted({language for entry in found for language in entry.languages})
    sources = Draft.objects.filter(corpus=corpus).values_list("translated_from", flat=True).distinct()
    named = [*sql.execute(_STORED, {"corpus": corpus.pk}), *open_languages(corpus, sources)]
    return sorted({language for language, *_ in named})
