"""Rules that were replaced or deleted can be had back."""

import shlex

import pytest
from click.testing import CliRunner

from collex_site.commands.build import build
from tests.collocations.editor.test_databases import API, PAGES, send, start_of

pytestmark = pytest.mark.usefixtures("builds_only")

TYPES = [{"key": "mine", "label": "by hand", "rules": ["NOUN amod> ADJ"]}]


def test_building_over_hand_written_rules_keeps_them(editor):
    def run(*arguments):
        result = CliRunner().invoke(build, arguments, catch_exceptions=False)
        assert result.exit_code == 0
        return result.stderr

    def draft():
        return editor.get(f"{API}/databases/house style").json()["draft"]

    send(editor, "POST", "/databases", name="house style", types=TYPES, where={"genre": ["law"]})
    written = draft()
    told = run("test", "house style", "--grammar", "classic")
    assert draft()["preset"] == "classic"
    way_back = shlex.split(told.partition("To have them back: collex build")[2].splitlines()[0])
    assert "kept" not in run(*way_back) + run(*way_back)
    assert draft() == written

    send(editor, "DELETE", "/databases/house style")
    assert editor.get(PAGES).text.count('<option value="house style~') == 1
    assert start_of(editor.get(f"{PAGES}/new", {"copy": "house style~1"}))["draft"] == written
