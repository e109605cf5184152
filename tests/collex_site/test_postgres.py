"""The private cluster."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command

from collex_site.servers import programs
from corpora.base.errors import UserError
from tests.support.server import Collex

pytestmark = pytest.mark.processes


USERS = "from django.contrib.auth.models import User\n"


def test_commands_start_at_once_in_an_empty_folder_with_an_awkward_path(tmp_path):
    with Collex(tmp_path / ("Wörter, 100% my own " * 8).strip()) as collex, ThreadPoolExecutor() as pool:
        code = USERS + "import sys; from django.conf import settings\n"
        code += "User.objects.create(username=sys.argv[1]); print(settings.SECRET_KEY)"
        keys = set(pool.map(lambda name: collex.python(code, name), "abc"))
        assert len(keys) == 1
        assert collex.postgres_pid() is None  # The last one out stopped it.
        assert collex.manage("shell", "-v0", "-c", "print(User.objects.count())").stdout == "3\n"


def test_commit_survives_a_crash_and_a_reused_process_id(collex):
    crash = "import os; from collex_site.servers import postgres\n"
    crash += "User.objects.create(username='kept'); os.killpg(postgres.server_pid(), 9); os._exit(0)"
    collex.python(USERS + crash)
    pid_file = collex.data_dir / "postgres/postmaster.pid"
    owner = pid_file.stat().st_uid
    with subprocess.Popen(["sleep", "600"], user=owner) as bystander:
        try:
            pid_file.write_text(
                pid_file.read_text().replace(str(collex.postgres_pid()), str(bystander.pid), 1)
            )
            assert collex.python(USERS + "print(User.objects.get())") == "kept\n"
            assert bystander.poll() is None
        finally:
            bystander.send_signal(signal.SIGKILL)

    (collex.data_dir / "postgres/PG_VERSION").write_text("7\n")
    assert "made with PostgreSQL 7" in collex.run("worker", check=False).stderr


def test_nothing_is_open_to_other_users_even_in_an_open_folder(collex):
    collex.data_dir.mkdir()
    collex.data_dir.chmod(0o755)
    show = "from django.db import connection\nc = connection.cursor()\n"
    show += "c.execute(\"SELECT current_setting('listen_addresses'), current_setting('fsync')\"); print(*c)"
    assert collex.python(show) == "('', 'on')\n"
    modes = {path.name: path.stat().st_mode & 0o077 for path in collex.data_dir.iterdir()}
    assert {"postgres", "secret-key", "run"} <= set(modes) and not any(modes.values())


def test_missing_postgres_gets_the_remedy(monkeypatch):
    monkeypatch.setattr(programs, "POSTGRES_FOLDERS", ())
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(UserError, match="apt install postgresql"):
        programs.postgres_programs()


@pytest.mark.django_db
def test_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run")  # Exits with 1 otherwise.
