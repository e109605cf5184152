"""Writes the kept backup of this version: `python -m tests.collex_site.backup.make_fixture`.

Later versions must restore it, so once a version is released its backup is never written again.
Beside it goes what that installation answered.
"""

import json
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.support.server import Collex

FOLDER = Path(__file__).with_name("kept")
USER, PASSWORD = "lexicographer", "the password in the backup"
API = "/api/v1/corpora/demo"
ROW = {"word": "decision", "type": "v-n", "role": "base", "collocate": "make"}


def _client():
    from django.test import Client

    client = Client(SERVER_NAME="localhost")
    assert client.login(username=USER, password=PASSWORD)

    def call(method, path, **fields):
        options = {} if method == "get" else {"content_type": "application/json"}
        response = getattr(client, method)(API + path, fields, **options)
        assert response.status_code < 300, response.content
        return json.loads(response.getvalue())

    return call


def fill():
    """The demo, with what a lexicographer might have done to it."""
    from django.contrib.auth.models import User

    from corpora import demo
    from tests.support.corpus import run_jobs

    demo.install()
    User.objects.create_superuser(USER, None, PASSWORD)
    call = _client()
    call("post", "/corrections", word="reach", pos="VERB", to_word="attain")
    call("post", "/databases", name="classic", preset="classic", skip_repeats=True)
    run_jobs()
    line = call("get", "/concordance", **ROW, order="corpus")["lines"][0]
    call("post", "/judgements", **ROW, verdict="accept", comment="The plainest verb.")
    call("post", "/examples", **ROW, text=line["text"], marks=line["marks"], source=line["source"])
    call("post", "/judgements", **ROW | {"collocate": "attain"}, verdict="reject")
    call("put", "/views/short", top=5, measure="t-score")


def answers():
    """Only facts of the data, which no later ranking or layout may change."""
    call = _client()

    def counts(database):
        sketch = call("get", "/sketch", word="decision", database=database, measure="t-score", top=1000)
        return {
            f"{column['type']} {column['role']} {column.get('preposition') or ''} {item['word']}": item[
                "cofreq"
            ]
            for column in sketch["columns"]
            for item in column["items"]
        }

    senses = call("get", "/entries", word="decision", pos="NOUN")[0]["senses"]
    collocations = [each for sense in senses for group in sense["groups"] for each in group["collocations"]]
    lines = call("get", "/concordance", **ROW, order="corpus")["lines"]
    return {
        "sketches": {database: counts(database) for database in ("default", "classic")},
        "concordance": [[line["text"], line["marks"], line["source"]] for line in lines],
        "entry": {each["wording"]: [quote["text"] for quote in each["examples"]] for each in collocations},
        "verdicts": sorted(each["decision"]["verdict"] for each in call("get", "/decisions")),
        "corrections": [
            [each["word"], each["to_word"], each["user"]] for each in call("get", "/corrections")
        ],
        "views": [[each["name"], each["top"]] for each in call("get", "/views")],
    }


def within(collex, function):
    """Calls a function of this module in that installation, and returns its result."""
    code = f"import sys; sys.path.insert(0, {str(FOLDER.parents[3])!r})\n"
    code += f"from tests.collex_site.backup import make_fixture as m; print(m.json.dumps(m.{function}()))"
    return json.loads(collex.python(code))


def main():
    path = FOLDER / f"collex-{version('collex')}.backup"
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, Collex(folder) as collex:
        collex.environment.pop("DATABASE_URL", None)
        within(collex, "fill")
        sys.stdout.write(collex.run("backup", path).stdout)
        path.with_suffix(".json").write_text(json.dumps(within(collex, "answers"), indent=1) + "\n")


if __name__ == "__main__":
    main()
