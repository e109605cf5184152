"""An installation whose jobs can be held at known points, so that a fault strikes where a test wants it."""

import fcntl
import random
import subprocess
from contextlib import contextmanager, suppress

import psutil
import psycopg
import pytest

from collex_site.folders import socket_folder
from tests.support.server import Collex, wait_for
from tests.support.tiny_model import SENTENCES

_draw = random.Random(1)
# Three chunks.
TEXT = "\n\n".join(" ".join(_draw.choices(SENTENCES, k=6)) for _ in range(430))

# Each gate is a trigger that sleeps while the gate is shut. By then the job has written most of its rows.
_GATES = {
    "reading": "AFTER INSERT ON corpora_file FOR EACH ROW",
    "parsing": "AFTER UPDATE OF annotation ON corpora_chunk FOR EACH ROW",
    "indexing": "AFTER UPDATE OF vocabulary ON corpora_version FOR EACH ROW",
    "building": "AFTER UPDATE OF summary ON collocations_build FOR EACH ROW",
    "thesaurus": "AFTER INSERT ON comparing_thesaurus FOR EACH ROW",
}
_WAIT = """
    CREATE TABLE shut (gate text);
    CREATE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF TG_NAME = 'parsing' THEN  -- It holds a corpus's second chunk alone.
            IF (SELECT count(*) FROM corpora_chunk WHERE corpus_id = NEW.corpus_id AND id < NEW.id) <> 1
            THEN RETURN NULL; END IF;
        END IF;
        WHILE EXISTS (SELECT FROM shut WHERE gate = TG_NAME) LOOP PERFORM pg_sleep(0.05); END LOOP;
        RETURN NULL;
    END $$
"""
_TABLES = """
    SELECT texts, sentences, version.tokens, pairs, md5(vocabulary), md5(summary), (
        SELECT md5(string_agg(md5(frequent) || md5(rare), '' ORDER BY unit, first_slot))
        FROM collocations_block JOIN collocations_build_layers USING (layer_id) WHERE build_id = build.id)
    FROM corpora_corpus corpus
    JOIN collocations_database base ON base.corpus_id = corpus.id
    JOIN collocations_build build ON build.id = base.build_id AND build.version_id = corpus.version_id
    JOIN corpora_version version ON version.id = build.version_id
    WHERE corpus.name = %s
"""
_OF_CORPUS = "corpus_id = (SELECT id FROM corpora_corpus WHERE name = %s)"


class Gated(Collex):
    """Its PostgreSQL stays up between commands."""

    def __enter__(self):
        (self.data_dir / "run").mkdir(parents=True, exist_ok=True)
        self._share = (self.data_dir / "run/postgres-users.lock").open("w")
        fcntl.flock(self._share, fcntl.LOCK_SH)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("COLLEX_DATA_DIR", str(self.data_dir))
            self._host = str(socket_folder("postgres"))
        return self

    def __exit__(self, *arguments):
        self._share.close()
        super().__exit__(*arguments)

    def install_gates(self):
        self.sql(_WAIT)
        for name, moment in _GATES.items():
            self.sql(f"CREATE TRIGGER {name} {moment} EXECUTE FUNCTION wait_at_gate()")

    def ask(self, query, *values):
        """None if PostgreSQL is down."""
        with (
            suppress(psycopg.OperationalError),
            psycopg.connect(host=self._host, dbname="postgres", user="collex", autocommit=True) as client,
        ):
            cursor = client.execute(query, values or None)
            return cursor.fetchall() if cursor.description is not None else []
        return None

    def sql(self, query, *values):
        """Waits for PostgreSQL."""
        return wait_for(lambda: (rows := self.ask(query, *values)) is not None and [rows], what=query)[0]

    def shut(self, gate=None):
        """Opens the other gates."""
        self.sql("WITH opened AS (DELETE FROM shut) INSERT INTO shut VALUES (%s)", gate)

    def held(self, gate):
        """Waits until a job stands at the gate, and returns its backend's process id."""
        table = _GATES[gate].split(" ON ")[1].split()[0]
        query = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND strpos(query, %s) > 0"
        return wait_for(lambda: self.sql(query, table), what=f"a job that is {gate}")[0][0]

    def hang_up(self, backend):
        """A backend notices a killed client only between statements, and a gate is one long statement."""
        self.sql("SELECT pg_terminate_backend(%s, 60000)", backend)

    def jobs(self, corpus, columns, condition="essential"):
        return self.sql(f"SELECT {columns} FROM corpora_job WHERE {_OF_CORPUS} AND {condition}", corpus)

    def parsed(self, corpus):
        """The finished chunks, each with the moment at which it was finished."""
        query = f"SELECT id, parse_ended FROM corpora_chunk WHERE {_OF_CORPUS} AND annotation IS NOT NULL"
        return set(self.sql(query, corpus))

    def tables(self, corpus):
        """Waits until no work is left, and returns the corpus's size and checksums of its tables."""
        wait_for(lambda: not self.jobs(corpus, "id", "essential AND state = 'open'"), what="the jobs' end")
        assert self.jobs(corpus, "kind, state, message") == []
        (found,) = self.sql(_TABLES, corpus)
        return found


def kill(*processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def kill_worker(collex):
    """The processes that run jobs, as the system kills them when memory runs out."""
    kill(*wait_for(psutil.Process(collex.pid("worker")).children, what="a worker process"))


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir(parents=True, exist_ok=True)
    command = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=700", "tmpfs", folder]
    if subprocess.run(command, capture_output=True).returncode:
        pytest.skip("A full disk needs the right to mount a tmpfs, which root has on Linux.")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder, leaving=0):
    """Returns the file that takes up the room."""
    with (path := folder / "filler").open("wb", buffering=0) as file:
        for size in (1 << 20, 1 << 10):
            with suppress(OSError):
                while True:
                    file.write(bytes(size))
        file.truncate(file.tell() - leaving)
    return path
