import re
from pathlib import Path

import pytest

from collex_site.cli import COMMANDS
from collocations.queries.catalogue import QUERIES
from collocations.saved_views.reading import SETTINGS

ROOT = Path(__file__).parents[1]
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text("utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / name if name else page
        assert target.is_file(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_every_page_command_and_setting_is_listed():
    readme, contents, commands, api, sketches = (
        (ROOT / f"{name}.md").read_text("utf-8")
        for name in ("README", "docs/contents", "docs/commands", "docs/api", "docs/sketches")
    )
    pages = [page.name for page in MANUAL if page.stem != "contents"]
    assert [name for name in pages if f"(docs/{name})" not in readme or f"({name})" not in contents] == []
    assert {*COMMANDS, *QUERIES} - set(re.findall(r"`collex ([\w-]+)", commands)) == set()
    assert [query.path for query in QUERIES.values() if f"`{query.path}`" not in api] == []
    assert [name for name in SETTINGS if f"| `{name}` |" not in sketches] == []
