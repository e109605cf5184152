import bz2
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.base import limits
from corpora.readers import ReadOptions, preview, read, unpack
from corpora.readers.web_pages import Unwanted, web_page
from corpora.readers.wikitext import wiki_paragraphs
from tests.corpora.readers.files import pdf, read_file, warc_record, wiki_dump
from tests.support.sites import article

RAIN = "Heavy rain fell on the northern hills all through the night, and the rivers rose by the morning."
FRENCH = "Le comité a pris une décision difficile, et les juges de la cour ont rendu leur jugement hier soir."


@pytest.mark.parametrize(
    ("wikitext", "paragraphs"),
    [
        ("{{Infobox\n|a=b\n}}\n'''Rain''' is [[liquid]] [[water|drop]]s.", ["Rain is liquid drops."]),
        ("It fell.<ref name=a>{{cite|x}} Note.</ref> It rose.<ref name=a/>{{cn}}", ["It fell. It rose."]),
        ("Paris ({{IPA|pa}}) is old. It is {{convert|5|km}} wide. We left.", ["Paris is old. We left."]),
        ("So <math>x^2</math> grows. It ends.", ["It ends."]),
        ("{{lang|fr|Paris}} is old. It ends.", ["It ends."]),
        ("== Use ==\nIt is\nwet.\n* An item.\n: A reply.\nIt&nbsp;ends.", ["It is wet.", "It ends."]),
        ("[[Datei:A.JPG|mini|A [[cloud]].]]It fell.\n[[Kategorie:Wetter|Regen]]\n[[fr:Pluie]]", ["It fell."]),
        (
            "{|\n| ''A cell.\n|}\nSee [[Alien: Covenant]] or [http://a.example this].",
            ["See Alien: Covenant or this."],
        ),
        ("A [[wikt:word|word]] <small>stays</small>.<!-- No. --> __NOTOC__", ["A word stays."]),
        ("雨が降った。それは{{a}}です。終わり。", ["雨が降った。終わり。"]),
    ],
)
def test_wikitext_gives_whole_sentences(wikitext, paragraphs):
    assert list(wiki_paragraphs(wikitext)) == paragraphs


@given(
    st.lists(
        st.sampled_from([*"{}[]|'<>=*:\n. a(", "{{", "}}", "[[", "]]", "<ref>", "&#0;", "&#xd800;", "A b."])
    )
)
def test_no_wikitext_leaves_a_mark_of_ours(pieces):
    assert not {"\0", "\ufffc", "\ud800"} & set("".join(wiki_paragraphs("".join(pieces))))


def test_a_dump_gives_its_articles_with_their_addresses():
    articles = {
        "AC/DC é?": RAIN,
        "Talk:Rain": "It is wet.",
        "Copy": RAIN,
        "Pluie": FRENCH,
        "To": "#REDIRECT [[A]]",
    }
    result = read_file("dump.xml.bz2", bz2.compress(wiki_dump(articles).encode()))
    url = "https://wiki.example/wiki/AC/DC_%C3%A9%3F"
    metadata = {"url": url, "title": "AC/DC é?", "site": "wiki.example", "date": "2020-02-03"}
    assert [(text.name, text.metadata, text.paragraphs) for text in result.texts] == [(url, metadata, [RAIN])]
    assert "1 of its pages was left out. It is in French." in str(result.problems)


def test_a_dump_is_read_no_further_than_the_size_to_stop_at():
    dump = wiki_dump({f"A{n}": f"Number {n} is here." + " " * 1000 for n in range(5000)}).encode()
    [source] = unpack("dump.xml", file := io.BytesIO(dump))
    assert [list(text.paragraphs) for text in read(source, ReadOptions(most_words=10))][2:] == [
        ["Number 2 is here."]
    ]
    assert file.tell() < len(dump) / 4
    assert preview("dump.xml", io.BytesIO(dump[: limits.MB]), ReadOptions()).problems == []


def test_a_warc_file_gives_the_main_text_of_its_pages(monkeypatch):
    monkeypatch.setattr(limits, "WEB_PAGE_BYTES", 10_000)
    packed = "Content-Type: text/html\r\nContent-Encoding: gzip"
    records = [
        warc_record("https://www.a.example/", "GET / HTTP/1.1\r\n\r\n", "request"),
        warc_record(
            "https://www.a.example/", gzip.compress(article("Rain", [RAIN]).encode()), headers=packed
        ),
        warc_record("https://a.example/print", f"<p>{RAIN}"),
        warc_record("https://a.example/gone", "<p>This page is gone.", status="404 Not Found"),
        warc_record("https://a.example/a.gif", "GIF89a", headers="Content-Type: image/gif"),
        warc_record("https://a.example/bomb", gzip.compress(bytes(limits.MB)), headers=packed),
        warc_record("https://a.example/wet", "Cafés closed.", "conversion", "Content-Type: text/plain"),
        warc_record("https://a.example/cut", "<p>It was cut. It went on.")[:-15],
    ]
    result = read_file("crawl.warc.gz", b"".join(map(gzip.compress, records)))
    assert result.paragraphs == [RAIN, "Cafés closed."]
    metadata = {"url": "https://www.a.example/", "title": "Rain", "site": "a.example", "date": "2021-03-04"}
    assert result.texts[0].metadata == metadata
    assert [word in str(result.problems) for word in ("cut short", "nearly the same", "larger")] == [True] * 3


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("<p>Cafés closed.".encode("utf-16"), "text/html; charset=UTF-16"),
        ("<p>Cafés closed.".encode(), "text/html; charset=iso-8859-1"),
        ("<p>Cafés closed.".encode("cp1252"), "text/html; charset=base64"),
        (pdf(["Cafés closed."]), "application/pdf"),
    ],
)
def test_a_page_is_read_as_its_server_says_if_that_can_be(body, kind):
    headers = {"Content-Type": kind, "Last-Modified": "Tue, 03 Mar 2020 10:00:00 GMT"}
    page = web_page("http://a.example/", body, headers, ReadOptions())
    assert (page.paragraphs, page.date) == (["Cafés closed."], "2020-03-03")


def test_a_page_of_links_has_no_text():
    with pytest.raises(Unwanted, match="no running text"):
        web_page("http://a.example/", article("Index", ["Index"], ["/a", "/b"]).encode(), {}, ReadOptions())
