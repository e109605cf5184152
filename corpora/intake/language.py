"""Gives a corpus another language. What Collex has parsed is parsed again, from what is stored.

Each such text gets a later self, as a mended one does. So it stays as it is until all of it is parsed anew.
"""

from itertools import compress

import numpy as np
import orjson
from django.conf import settings
from django.db import transaction

from corpora.base import sql
from corpora.base.errors import UserError
from corpora.base.schemes import SCHEMES
from corpora.intake.admission import judging, parser_scheme
from corpora.intake.chunking import Chunker, new_text_ids, passage_of
from corpora.intake.uploads import enqueue_parsing, fixed_schemes, new_upload, use_parser
from corpora.jobs import queue
from corpora.library.field_types import understand
from corpora.library.revisions import take_turn
from corpora.library.versions import contents_of, enqueue_tidying
from corpora.models import Corpus, Job, Upload
from corpora.parallel.by_ids import parallel_ids
from corpora.parsers import ParserChoice, missing_parser
from corpora.readers import ReadOptions
from corpora.store.annotation import Annotation
from corpora.store.chunks import Parts, chunk_parts, texts_in
from corpora.store.fingerprints import parsed_paragraphs
from corpora.store.packing import unpack
from corpora.store.surface import paragraph_starts

# A text that goes on serving hands its edits over later.
_LATER_SELVES = """
    INSERT INTO corpora_text
        (id, corpus_id, file_id, number, name, metadata, written, edits, removed, first_self)
    SELECT later, corpus_id, file_id, number, name, metadata, written,
           CASE WHEN id = ANY(%s::bigint[]) THEN edits ELSE '{}' END, false, coalesce(first_self, id)
    FROM corpora_text JOIN unnest(%s::bigint[], %s::bigint[]) selves (id, later) USING (id) WHERE NOT removed
"""


@transaction.atomic
def change_language(corpus: Corpus, choice: ParserChoice) -> None:
    """A worker does the rest. The language that the corpus has already only parses its texts again."""
    corpus = take_turn(corpus)
    if corpus.chunks.filter(characters__gt=0).exists():
        if notice := missing_parser(choice, settings.MODELS_DIR):
            raise UserError(f"Nothing was changed, since the texts would have to be parsed again. {notice}")
        fits = parser_scheme(choice) in ("", *fixed_schemes(corpus))
        if not fits and corpus.chunks.filter(characters=0).exists():
            raise UserError(
                f"Nothing was changed: the annotated texts have {SCHEMES[corpus.scheme].name}, and the "
                "parser would give the others different labels. Put the two kinds in separate corpora."
            )
    corpus.jobs.filter(kind="language").delete()
    upload = new_upload(corpus, ReadOptions(choice.language), choice)
    queue.enqueue("language", corpus.pk, upload.pk, lease=queue.corpus_lease(corpus.pk))


def language_job(job: Job, progress: queue.Progress) -> None:
    upload, corpus = Upload.objects.get(pk=job.subject), job.corpus
    # Parsing that is under way is withdrawn, so the chunks stay as they are from here on.
    corpus.jobs.filter(kind="parse").delete()
    unparsed = chunk_parts(corpus.pk, parsed=False)
    raw = chunk_parts(corpus.pk, parsed=True) | unparsed
    for_parser = corpus.chunks.filter(characters__gt=0).order_by("pk").values_list("pk", flat=True)
    raw = {pk: raw[pk] for pk in for_parser if pk in raw}
    texts = corpus.texts.filter(removed=False).order_by("pk").values_list("pk", "first_self")
    latest = {first or pk: pk for pk, first in texts.iterator(5000)}.values()
    later = dict(
        zip(sorted(set(texts_in(raw.values()).tolist()).intersection(latest)), new_text_ids(), strict=False)
    )

    chunker = Chunker(upload, [])
    for done, chunk_id in enumerate(raw):
        progress(done / len(raw))
        _copy(chunk_id, later, chunker)

    served = contents_of(corpus.version_id).text_ids.tolist() if corpus.version_id else []
    unfinished = sorted(set(texts_in(unparsed.values()).tolist()).difference(served))
    choice = ParserChoice(upload.parser, upload.options["language"], upload.model)
    with judging(corpus.pk) as locked:
        sql.execute(_LATER_SELVES, [unfinished, list(later), list(later.values())])
        locked.texts.filter(pk__in=unfinished).update(removed=True)
        locked.chunks.filter(pk__in=list(unparsed)).delete()
        if later and parser_scheme(choice):
            locked.scheme, locked.rival_schemes = parser_scheme(choice), ""
        locked.language, locked.parser, locked.model = choice.language, choice.parser, choice.model
        locked.save(update_fields=["language", "parser", "model"])
    use_parser(locked, choice)  # for uploads that are not read yet
    understand(corpus.pk)  # The months have other names.
    queue.scheme_changed.send(Corpus, corpus=locked)
    enqueue_parsing(corpus, chunker.raw_chunks)
    queue.enqueue_publishing(corpus.pk)
    enqueue_tidying(corpus.pk)


def _copy(chunk_id: int, later: dict[int, int], chunker: Chunker) -> None:
    """Stores the chunk as it was before it was parsed, for the later selves of its texts."""
    query = "SELECT parts, annotation, raw, characters FROM corpora_chunk WHERE id = %s"
    for parts, packed, raw, characters in sql.execute(query, [chunk_id]):
        if packed is None:
            passages = [(later[pk], passage) for pk, passage in orjson.loads(raw) if pk in later]
        else:
            texts = np.array([later.get(pk, 0) for pk in unpack(Parts, parts).sentence_texts().tolist()])
            if not texts.any():
                continue
            annotation, texts = unpack(Annotation, packed).select(texts > 0), texts[texts > 0]
            if not paragraph_starts(annotation).any():  # It came as tokens, and keeps them.
                chunker.store_tokens(annotation, texts)
                continue
            own = parsed_paragraphs(annotation, texts)
            # A chunk never begins within a paragraph.
            ids = compress(parallel_ids(annotation), paragraph_starts(annotation))
            passages = [
                (pk, passage_of(each.strip(), next(ids))) for pk, paragraphs, _ in own for each in paragraphs
            ]
        if passages:
            chunker.store_raw(passages, characters)
