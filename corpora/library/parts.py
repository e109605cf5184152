"""The texts that a corpus reads: its own, or those of its parts if it is a combination."""

from django.db.models import QuerySet

from corpora.base import sql
from corpora.base.errors import UserError
from corpora.models import Corpus, CorpusPart, Text

PART_FIELD = "corpus"

# A text's metadata as the combination spells it, and its part's name.
_IN_PART = f"""
    CASE WHEN part.respelled = '{{}}' THEN metadata ELSE (
        SELECT coalesce(jsonb_object_agg(coalesce(part.respelled ->> key, key), value), '{{}}')
        FROM jsonb_each(metadata)
    ) END || jsonb_build_object('{PART_FIELD}', part.name)
"""
# Queries read it in place of the table. Its parameter is `corpus`.
TEXTS = f"""(
    SELECT id, name, removed, replaced, first_self, metadata FROM corpora_text WHERE corpus_id = %(corpus)s
    UNION ALL SELECT text.id, text.name, removed, replaced, first_self, {_IN_PART}
    FROM corpora_corpuspart part JOIN corpora_text text USING (corpus_id) WHERE combination_id = %(corpus)s
) texts"""


def parts_of(corpus: Corpus) -> list[CorpusPart]:
    """In the order of their texts."""
    return list(corpus.parts.select_related("corpus").order_by("pk")) if corpus.combined else []


def texts_of(corpus: Corpus) -> QuerySet[Text]:
    """Those that have not been removed."""
    if not corpus.combined:
        return corpus.texts.filter(removed=False)
    return Text.objects.filter(corpus__in=corpus.parts.values("corpus"), removed=False)


def metadata_column(corpus: Corpus) -> str:
    """As SQL, for a query on `texts_of`."""
    if not corpus.combined:
        return "metadata"
    return (
        f"(SELECT {_IN_PART} FROM corpora_corpuspart part "
        f"WHERE combination_id = {corpus.pk:d} AND part.corpus_id = corpora_text.corpus_id)"
    )


def combinations_of(corpus_id: int) -> list[Corpus]:
    """Those that have it as a part. None of them can be deleted until the transaction ends."""
    query = (
        "SELECT whole.id FROM corpora_corpus whole JOIN corpora_corpuspart ON combination_id = whole.id "
        "WHERE corpus_id = %s ORDER BY 1 FOR KEY SHARE OF whole"
    )
    ids = [pk for (pk,) in sql.execute(query, [corpus_id])]
    return list(Corpus.objects.filter(pk__in=ids).order_by("pk")) if ids else []


def check_own_texts(corpus: Corpus) -> None:
    """For whatever changes texts, or gives them away whole."""
    if corpus.combined:
        raise UserError(
            f"“{corpus.title}” combines other corpora, and has no texts of its own. "
            "Do this in one of its parts."
        )


def check_combined(corpus: Corpus) -> None:
    if not corpus.combined:
        raise UserError(
            f"“{corpus.title}” has texts of its own, and no parts. A combination needs a new name."
        )
