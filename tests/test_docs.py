import re
from pathlib import Path

import pytest

from collex_site.cli import COMMANDS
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
    readme, commands, sketches = (
        (ROOT / name).read_text("utf-8") for name in ("README.md", "docs/commands.md", "docs/sketches.md")
    )
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == []
    assert [name for name in COMMANDS if f"`collex {name}" not in commands] == []
    assert [name for name in SETTINGS if f"| `{name}` |" not in sketches] == []
