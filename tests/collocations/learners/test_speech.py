"""Whatever a learner reads goes through gettext, and has been translated."""

import re
import tomllib

import pytest
from babel.messages import extract, pofile
from django.template import engines
from django.test import Client
from jinja2 import nodes
from lxml import html

from collocations.learners.speech import CATALOGUES
from tests.support.server import ROOT


@pytest.fixture(scope="module")
def texts():
    found = set()
    for mapping in tomllib.loads((CATALOGUES / "sources.toml").read_text())["mappings"]:
        for pattern in mapping["pattern"]:
            folder, _, suffix = pattern.partition("**")
            for path in (ROOT / folder).rglob(f"*{suffix}"):
                found |= {each[1] for each in extract.extract_from_file(mapping["method"], path)}
    return found


@pytest.mark.parametrize("path", sorted(CATALOGUES.glob("*.po")), ids=lambda path: path.stem)
def test_a_catalogue_has_every_text(path, texts):
    with path.open("rb") as file:
        catalogue = pofile.read_po(file)
    assert {each.id for each in catalogue if each.id and each.string} == texts, (
        "Run make texts, and translate."
    )
    assert list(catalogue.check()) == []


def test_no_template_has_words_of_its_own():
    written = {}
    for path in ROOT.glob("templates/learners/*.html"):
        parsed = engines["jinja2"].env.parse(path.read_text("utf-8"))
        page = html.document_fromstring(
            "<p>" + " ".join(each.data for each in parsed.find_all(nodes.TemplateData))
        )
        shown = page.xpath(
            "//text()[not(parent::style)] | //@aria-label | //@placeholder | //@title | //@alt"
        )
        written[path.name] = re.findall(r"\b[^\W\d]{2,}\b(?!=)", " ".join(shown))
    assert "dictionary.html" in written and not any(written.values()), written


def test_the_address_chooses_the_language(db):
    pages = {lang: Client().get("/dictionaries/none/", {"lang": lang}).text for lang in ("de", "xx")}
    assert '<html lang="de"' in pages["de"] and "Seite nicht gefunden" in pages["de"]
    assert '<html lang="en"' in pages["xx"] and "Page not found" in pages["xx"]
