"""Gives a corpus another language. What Collex has parsed is parsed again, from what is stored.

Each such text gets a later self, as a mended one does. So it stays as it is until all of it is parsed anew.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import orjson
from django.conf import settings
from django.db import transaction
from django.db.models import Q

from corpora.base import sql
from corpora.base.arrays import offsets
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.intake.admission import open_schemes, parser_scheme
from corpora.intake.chunking import Passage, store_raw
from corpora.intake.uploads import enqueue_parsing
from corpora.jobs import queue
from corpora.library.revisions import take_turn
from corpora.library.versions import contents_of
from corpora.models import Corpus, Job, Upload
from corpora.parsers import ParserChoice, missing_parser
from corpora.store.annotation import Annotation
from corpora.store.chunks import Parts
from corpora.store.fingerprints import paragraphs_of
from corpora.store.packing import unpack
from corpora.store.surface import paragraph_starts

_LATER_SELVES = """
    WITH latest AS MATERIALIZED (
        SELECT *, nextval(pg_get_serial_sequence('corpora_text', 'id')) AS new_id FROM (
            SELECT * FROM corpora_text WHERE id = ANY(%s::bigint[]) AND NOT removed ORDER BY id FOR SHARE) texts
    ), made AS (
        INSERT INTO corpora_text (id, corpus_id, file_id, number, name, metadata, written, removed, first_self)
        SELECT new_id, corpus_id, file_id, number, name, '{}', '{}', false, coalesce(first_self, id) FROM latest)
    SELECT id, new_id FROM latest
"""
