from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from django.db import connection, transaction

from corpora.jobs import queue
from corpora.jobs.running import others_wait
from tests.corpora.harvest.test_harvests import new_corpus


def test_a_turn_sees_work_that_was_queued_after_it_began(transactional_db):
    corpus = new_corpus()

    def enqueue():
        with closing(connection):
            queue.enqueue("tidy", corpus.pk)

    with transaction.atomic(), ThreadPoolExecutor(1) as other:
        assert not others_wait()
        other.submit(enqueue).result()
        assert others_wait()
