"""`collex backup` and `collex restore`, as real processes."""

import json
import stat

import pytest

from tests.collex_site.backup.make_fixture import FOLDER, PASSWORD, USER, within
from tests.support.server import Collex, Visitor

KEPT = sorted(FOLDER.glob("*.backup"))


@pytest.mark.parametrize("backup", KEPT, ids=lambda path: path.name)
def test_a_kept_backup_gives_the_answers_of_its_day(collex, backup):
    assert "Restored 1 corpus and 1 account" in collex.run("restore", backup).stdout
    found = within(collex, "answers")
    assert found == json.loads(backup.with_suffix(".json").read_text())
    assert found["concordance"][0][0] in next(iter(found["entry"].values()))
    assert "v-n base  attain" in found["sketches"]["default"] and found["verdicts"] == ["accept", "reject"]


def test_from_a_running_collex_to_a_database_of_its_own(collex, tmp_path):
    collex.serve("--workers", "0").stop()
    collex.run("restore", KEPT[-1])  # The demo alone is no data.
    server = collex.serve("--workers", "0")
    assert "setup" not in server.output
    Visitor(server.url).submit("/accounts/login/", username=USER, password=PASSWORD)
    backup = tmp_path / "while running.backup"
    assert "1 corpus and 1 account" in collex.run("backup", backup).stdout
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert "Stop `collex serve`" in collex.run("restore", backup, "--replace", check=False).stderr

    # A role that is no superuser, in a database that it shares.
    host = collex.python(
        "from django.db import connection as c\n"
        "c.cursor().execute('CREATE ROLE team LOGIN')\n"
        "c.cursor().execute('CREATE DATABASE team OWNER team')\n"
        "print(c.settings_dict['HOST'])"
    ).strip()
    with Collex(tmp_path / "team", DATABASE_URL=f"postgresql://team@/team?host={host}") as team:
        query = "import sys; from corpora.base import sql; print(sql.execute(sys.argv[1]))"
        team.python(query, "CREATE TABLE usage_of_others AS SELECT 7")
        team.run("restore", backup)
        assert within(team, "answers") == json.loads(KEPT[-1].with_suffix(".json").read_text())
        assert team.python(query, "TABLE usage_of_others").strip() == "[(7,)]"
    with Collex(tmp_path / "elsewhere", DATABASE_URL=f"postgresql://collex@/postgres?host={host}") as other:
        assert "Stop `collex serve`" in other.run("restore", backup, "--replace", check=False).stderr
