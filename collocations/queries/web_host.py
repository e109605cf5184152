"""A web host fills its own cache for large corpora, since the workers may be on other machines."""

import logging
import threading
import time
from contextlib import closing, suppress
from uuid import UUID

from django.conf import settings
from django.db import Error, connection

from collocations.databases.tables import tables_of
from collocations.models import Build
from collocations.queries import preparing
from corpora.base.errors import UserError
from corpora.library.versions import segment_keys
from corpora.models import Job
from corpora.store import patience
from corpora.store.cache import SWEEP_SECONDS

logger = logging.getLogger(__name__)

Stage = tuple[UUID, bool]  # a build, and whether it is the survey


def catch_up(tried: set[Stage]) -> None:
    """Workers on this host go first, and so do those that store the thesaurus for all hosts."""
    served = Build.objects.filter(retired=None, version__tokens__gt=patience.LARGE_TOKENS)
    for is_survey in (False, True):
        for build in served.order_by("-pk"):
            if (build.key, is_survey) in tried:
                continue
            kinds = preparing.KINDS if is_survey else preparing.KINDS[:-1] * settings.WORKERS_HERE
            if Job.objects.filter(corpus=build.corpus_id, state=Job.State.OPEN, kind__in=kinds).exists():
                continue
            tried.add((build.key, is_survey))
            tables = tables_of(build.key)
            if is_survey:
                preparing.take_steps(tables, preparing.survey_steps(tables, for_all_hosts=False))
            else:
                by_segment = (preparing.segment_steps(tables, key) for key in segment_keys(build.version))
                preparing.take_steps(tables, preparing.word_steps(tables), *by_segment)


def start_catching_up() -> None:
    """For each web process, after its fork. One makes each folder, and the others then map it."""

    def run() -> None:
        tried: set[Stage] = set()
        while True:
            try:
                # Others report a database that is down, and a build that has gone needs no cache.
                with suppress(Error, UserError), closing(connection):
                    catch_up(tried)
            except Exception:
                logger.exception("The cache could not be prepared")
            time.sleep(SWEEP_SECONDS)

    threading.Thread(target=run, name="cache-catch-up", daemon=True).start()
