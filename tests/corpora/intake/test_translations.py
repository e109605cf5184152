"""One upload becomes several linked corpora. The English model stands in for the other parsers."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpora.intake import parsing
from corpora.intake.language import change_language
from corpora.library.access import named
from corpora.models import Corpus, File
from corpora.parallel.links import linked_corpora
from corpora.parsers import ParserChoice, load_parser
from tests.corpora.parallel.test_linking import evidence
from tests.support.corpus import run_jobs
from tests.support.pages import found

ROWS = [
    ("Oslo lies in Norway.", "Oslo est en Norvège.", "Oslo liegt in Norwegen."),
    (
        "Marco came in 1912. He had 40 dogs with him.",
        "Marco vint en 1912 avec 40 chiens.",
        "Marco kam 1912 mit 40 Hunden.",
    ),
    ("Nobody in Bergen knows why.", "Nul à Bergen ne sait pourquoi.", "Niemand in Bergen weiß warum."),
]


@pytest.fixture(autouse=True)
def _one_parser(shared, monkeypatch):
    english = ParserChoice(model=str(shared / "models/stanza"))
    monkeypatch.setattr(parsing, "ensure_model", lambda *_: None)
    monkeypatch.setattr(parsing, "load_parser", lambda _, folder: load_parser(english, folder))


def upload(client, files, address="/new", **fields):
    sent = [
        SimpleUploadedFile(name, data if isinstance(data, bytes) else data.encode())
        for name, data in files.items()
    ]
    response = client.post(address, {"name": "trip", "language": "en", "files": sent, **fields})
    run_jobs()
    return response


def lines(column, rows=ROWS):
    return "".join(f"{row[column]}\n" for row in rows)


def test_a_table_of_three_languages(client):
    table = {"trip.tsv": "".join("\t".join(row) + "\n" for row in [("en", "fr", "de"), *ROWS[:2]])}
    shown = upload(client, table, preview="yes")
    assert found(shown, "//input[@name='translation'][@checked]/@value") == ["fr", "de"]
    assert found(shown, "//*[@id='preview']//tbody/tr[1]/td/text()") == list(ROWS[0])

    upload(client, table, visibility="public")
    english, french, german = map(named, ["trip", "trip-fr", "trip-de"])
    assert (french.language, french.public, french.owner) == ("fr", True, english.owner)
    assert english.version.sentences == 3 and evidence(english, french) == [row[:2] for row in ROWS[:2]]
    assert evidence(french, german) == [row[1:] for row in ROWS[:2]]

    table["trip.tsv"] += "\t".join(ROWS[2])
    upload(client, table, "/corpora/trip/add", offered=["fr", "de"], translation=["fr"])
    assert Corpus.objects.count() == 3 and evidence(english, french) == [row[:2] for row in ROWS]
    assert len(evidence(english, german)) == 2

    change_language(german, ParserChoice(language="nl"))
    run_jobs()
    assert evidence(french, german) == [row[1:] for row in ROWS[:2]]


def test_files_that_match_line_by_line_and_files_that_do_not(client):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("a.en", lines(0))
        files.writestr("a.fr", lines(1, [ROWS[0], ("", ""), ROWS[2]]))
        files.writestr("b.en", lines(0, ROWS[::-1]))
        files.writestr("b.fr", lines(1, ROWS[:0:-1]))
        files.writestr("b.de", lines(2, ROWS[::-1]))
    upload(client, {"all.zip": archive.getvalue()}, offered=["de", "fr"], translation=["fr"])
    english, (french,) = named("trip"), linked_corpora(None, named("trip"))
    assert [sorted(each.texts.values_list("name", flat=True)) for each in (english, french)] == [
        ["all.zip/a.en", "all.zip/b.en"],
        ["all.zip/a.fr", "all.zip/b.fr"],
    ]
    assert not File.objects.filter(upload__corpus=english).exclude(name__endswith=".en").exists()
    assert evidence(english, french)[:3] == [ROWS[0][:2], ROWS[2][:2], ROWS[2][:2]]
    assert "do not match line by line" in json.dumps(
        File.objects.get(upload__corpus=english, name="all.zip/b.en").notes
    )
