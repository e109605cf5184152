"""Web pages, subtitles, e-books and notes give their words, and what is left out is accounted for."""

import io
import json
import textwrap
from fnmatch import fnmatchcase
from html import escape

import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.base.errors import UserError
from corpora.readers import ReadOptions, preview
from tests.corpora.readers.files import epub, odt, pdf, read_file

QUICK = settings(max_examples=40, derandomize=True, deadline=None)
WORDS = st.lists(
    st.sampled_from(["rain", "café", "fell", "дождь", "it’s", "R&D", "42"]), min_size=1, max_size=9
)
SENTENCES = st.lists(WORDS.map(lambda words: f"The {' '.join(words)} came."), min_size=1, max_size=8)
STORY = "The ferry stayed in port for a third day, and the islanders began to run short of bread and milk."
MENU = '<nav><a href="/">Home</a></nav>'


def left_out(result):
    return result.sources[0].left_out.paragraphs


@pytest.mark.parametrize(
    ("name", "words", "metadata"),
    [
        ("subtitles.srt", "The council made a difficult decision.|Heavy rain fell.|It did.", {}),
        ("ebook.txt", "The council made a difficult decision—and it was very wise.", {"title": "A Bridge"}),
        (
            "news-page.html",
            "Story 0|The council made a difficult decision about the old bridge.",
            {"title": "News 0"},
        ),
        (
            "scraped.csv",
            'Research & development *|It\'s a good result.|Fish & chips taste "great" here.|We loved it.',
            {},
        ),
        (
            "notes.md",
            "A heading|The council made a difficult decision about the old bridge.",
            {"title": "Notes", "date": "2020-01-01"},
        ),
        (
            "two-columns.pdf",
            "The council * after a long debate. Nobody *. Heavy rain caused serious damage *.",
            {},
        ),
        ("wrapped.txt", "* decision-making is * like-minded neighbours, * low- to middle incomes.", {}),
        ("words-in-attributes.xml", "Heavy rain fell.", {"title": "Story"}),
    ],
)
def test_reported_inputs(shared, name, words, metadata):
    result = read_file(name, (shared / "inputs" / name).read_bytes())
    assert fnmatchcase("|".join(result.paragraphs), words)
    assert (result.texts[0].metadata, result.problems) == (metadata, [])


SITE = f"""<body class="has-sidebar"><div id="top"><a href="/">Island News</a> Since 1902</div>
<ul><li><a href="/a">Ferry</a><li><a href="/b">Sport</a></ul>
<div class="consent">We value your privacy, and store small files on your device.<button>Accept</button></div>
<article><header><h1>Ferry halted</h1></header><p>{STORY}<p>See <a href="/t">the timetable</a> for more.
<ul><li>No bread<li>No milk</ul></article>
<aside><p>Our paper has been printed on the island for a century.</aside><footer>Printed here.</footer>"""


def test_page_gives_its_article_and_the_switch_gives_all():
    result, everything = read_file("a.html", SITE), read_file("a.html", SITE, keep_boilerplate=True)
    assert result.paragraphs == ["Ferry halted", STORY, "See the timetable for more.", "No bread", "No milk"]
    assert sorted(result.paragraphs + left_out(result)) == sorted(everything.paragraphs)
    assert result.sources[0].left_out.words == sum(len(each.split()) for each in left_out(result))
    assert not left_out(everything)


@pytest.mark.parametrize(
    "body",
    [
        "<p>Closed today.</p>",
        "<div>Fog<br>on the quay<br>at dawn</div><div>Gulls<br>Ropes</div>",
        "<h2>To buy</h2><ul><li>Bread<li>Milk</ul>",
        "<table><tr><td>Monday<td>No ferry</table>",
        "".join(f"<article><h2>Poem {n}</h2><p>Fog {n}<br>Gulls {n}</article>" for n in range(4)),
        "".join(f'<div class="text"><h2>Chapter {n}</h2><p>{STORY} {n}.</div>' for n in range(4)),
        f'<article><p>{STORY}</article><div class="comments"><p>We have no eggs either.</div>',
        f'<div class="with-sidebar"><main><p>{STORY}</main></div>',
        f'<div class="layout no-sidebar"><div><p>{STORY}</div><p>Yes.</div>',
        f"<form><p>{STORY}</form>",
        f"<title>Ferry halted | Island News</title><header><h1>Ferry halted</h1></header><p>{STORY}",
        f'<main><p>{STORY}<section id="cookies-and-menus"><h2>Cookies</h2><p>We bake them.</section></main>',
        f'<main><p>{STORY} 1.<div class="menu"><p>{STORY * 7}</div><p>{STORY} 2.</main>',
    ],
    ids=lambda body: body[:25],
)
def test_real_text_is_not_taken_for_boilerplate(body):
    everything = read_file("a.html", body, keep_boilerplate=True).paragraphs
    assert read_file("a.html", body).paragraphs == everything
    assert read_file("a.html", f"{MENU}{body}<footer>Printed here.</footer>").paragraphs == everything


def test_every_post_of_a_forum_is_kept():
    said = ["Is the ferry running in this fog?", "Not before noon.", STORY, "Thanks!"]
    posts = "<h1>Fog</h1>" + "".join(
        f'<div class="post"><div class="user"><a href="/u">pilot</a><br>Posts: {len(each)}</div>'
        f'<div class="body">{each}</div><div class="actions"><a href="#">Reply</a></div></div>'
        for each in said
    )
    paragraphs = read_file("a.html", f'{MENU}<div id="content">{posts}</div>').paragraphs
    assert [each for each in paragraphs if each in said] == said


def test_short_page_keeps_its_heading_and_not_its_cookie_notice():
    page = f'<div class="page has-sidebar">{MENU}<div class="cookie-banner">We store small files here.</div>'
    page += '<div class="text-with-menu"><h1>Notice</h1><p>Closed today.</div></div>'
    assert read_file("a.html", page).paragraphs == ["Notice", "Closed today."]


def test_marks_of_notes_and_wikis_are_no_words():
    page = """<h2>Fog<span class="mw-editsection">[edit]</span></h2><p>It<sup><a href="#n">[1]</a></sup>
    lay<sup class="reference">[2]</sup> on 2 km<sup>2</sup> of <a class="reference" href="#s">sea</a>."""
    assert read_file("a.html", page).paragraphs == ["Fog", "It lay on 2 km2 of sea."]


def test_marks_of_markdowns_dialects_are_no_words():
    text = '# Fog {#fog}\n\n> [!NOTE]\n> It cost $5, or $6.\n\n$$\nx^2\n$$\n\n{{< figure src="a" >}}\n'
    assert read_file("a.md", text).paragraphs == ["Fog", "It cost $5, or $6."]


def test_preview_shows_what_is_left_out_at_the_end_too():
    shown = preview("a.html", io.BytesIO(f"{'<p>It rained.' * 30}{MENU}".encode()), ReadOptions())
    assert (len(shown.paragraphs), shown.left_out.paragraphs) == (10, ["Home"])


BOOK = """The Project Gutenberg EBook of Fog, by A. Nonymous

Title: Fog
       and Other Weather
Author: A. Nonymous

*** START OF THIS PROJECT GUTENBERG EBOOK FOG AND
OTHER WEATHER ***

Produced by volunteers

It was _so very_ thick--we stayed in.

[Illustration: The quay]

End of the Project Gutenberg EBook of Fog

*** END OF THIS PROJECT GUTENBERG EBOOK FOG ***

Terms of use follow.
"""


def test_gutenberg_books_lose_their_header_and_licence():
    result = read_file("a.txt", BOOK * 2)
    assert result.paragraphs == ["It was so very thick—we stayed in."] * 2
    assert result.texts[0].metadata == {"title": "Fog and Other Weather", "author": "A. Nonymous"}
    assert "Terms of use follow." in read_file("a.txt", BOOK, keep_boilerplate=True).paragraphs
    page = "".join(f"<p>{part}</p>" for part in BOOK.replace("_", "").split("\n\n"))
    for name, data in (("a.html", page), ("a.epub", epub(page))):
        assert read_file(name, data).paragraphs == result.paragraphs[:1]


def test_underscores_that_are_no_italics_stay():
    text = "Fill in ___ or _ with file_name_here, as @_me_ says at example.org/_a_/b."
    assert read_file("a.txt", text).paragraphs == [text]


def test_epub_is_one_text_in_the_order_of_its_spine():
    data = epub(
        "<h1>Contents</h1><ol><li><a href='#'>Fog</a></li></ol>",
        '<h1>Fog</h1><p>It <span epub:type="pagebreak">7</span>lay thick.<a epub:type="noteref">1</a></p>',
        '<p><a id="x"/>It lifted.</p>',
        metadata="<dc:title>Weather</dc:title><dc:creator>A</dc:creator><dc:creator>B</dc:creator>",
        properties=["nav"],
    )
    result = read_file("a.epub", data)
    assert [(text.metadata, text.paragraphs) for text in result.texts] == [
        ({"title": "Weather", "author": "A; B"}, ["Fog", "It lay thick.", "It lifted."])
    ]
    assert left_out(result) == ["Contents", "Fog"]


def test_protected_epub_is_refused_unless_only_its_fonts_are():
    locked = '<encryption><CipherReference URI="OPS/{}"/></encryption>'
    assert read_file("a.epub", epub("Fog.", encryption=locked.format("a.otf"))).paragraphs == ["Fog."]
    with pytest.raises(UserError, match="copy-protected"):
        read_file("a.epub", epub("Fog.", encryption=locked.format("part%200.xhtml")))


def test_odt_reads_as_with_tracked_changes_accepted():
    body = """<text:tracked-changes><text:p>Gone</text:p></text:tracked-changes>
    <text:table-of-content><text:index-body><text:p>Fog 1</text:p></text:index-body></text:table-of-content>
    <text:h>Fog</text:h><text:p>It<text:s/>l<text:span>ay</text:span><text:note><text:note-citation>1
    </text:note-citation><text:note-body><text:p>A note.</text:p></text:note-body></text:note>
    thick<office:annotation><text:p>Really?</text:p></office:annotation><draw:frame><svg:desc>Quay</svg:desc>
    </draw:frame>.</text:p><table:table-cell><text:p>Cell</text:p></table:table-cell>"""
    (text,) = read_file("a.odt", odt(body, "Weather")).texts
    assert (text.metadata, text.paragraphs) == (
        {"title": "Weather"},
        ["Fog", "It lay thick.", "A note.", "Cell"],
    )


def test_rtf_font_may_have_its_own_code_page():
    data = rb"{\rtf1\ansicpg1252{\fonttbl{\f0 A;}{\f1\fnil\fcharset204 B;}}\f0 \'e9 {\f1 \'e4\'e0}}"
    assert read_file("a.rtf", data).paragraphs == ["é да"]


def test_rtf_has_notes_cells_and_links_as_words_whatever_its_name():
    data = (
        rb"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Arial;}}{\info{\title \'c4\'e0}}{\header Page}"
        rb"See {\field{\*\fldinst{HYPERLINK "
        rb'"http://example.org"}}{\fldrslt{\ul this}}}{\footnote\pard A {\i note}.}{\v no}{\deleted no}.\par '
        rb"{\pict " + b"0f" * 99 + rb"}Left\cell \u-10179?\u-8704? " + b"\xe4\xe0" + rb"\cell\row}"
    )
    (text,) = read_file("a.doc", data).texts
    assert (text.metadata, text.paragraphs) == ({"title": "Да"}, ["See this.", "Left", "😀 да", "A note."])


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Fog: notes'\ntags: [a, no]\n---",
        "---\ntitle: Fog: notes\ntags: a, no\n---",
        '+++\ntitle = "Fog: notes"\ntags = ["a", "no"]\n+++',
    ],
)
def test_markdown_gives_what_is_shown(front):
    body = "Fog\n===\n\n    It *lay*\nthick[^1] ![quay](a.png) on [it][q].\n\n- [x] Done\n\n"
    body += "[^1]: A note.\n\n[q]: /q"
    (text,) = read_file("a.md", f"{front}\n{body}\n\n~~~\nx = 1\n~~~").texts
    assert text.metadata == {"title": "Fog: notes", "tags": "a, no"}
    assert text.paragraphs == ["Fog", "It lay thick on it.", "Done", "A note."]


@pytest.mark.parametrize(
    ("field", "paragraphs"),
    [
        ("<p>Fog &amp;amp; rain</p><p>Gulls</p>", ["Fog & rain", "Gulls"]),
        ("&lt;b&gt;Fog&lt;/b&gt; lay&nbsp;thick.", ["Fog lay thick."]),
        ("<i>Fog</i> lay thick.\n\nIt lifted.", ["Fog lay thick.", "It lifted."]),
        ("**Fog** lay [here](https://example.org), d**n it.", ["Fog lay here, d**n it."]),
        ("\x1b[32m<b>Fog</b>\0.\x1b[0m", ["Fog."]),
        (f"<html>{MENU}<p>{STORY}</html>", [STORY]),
        ("If a<b and c>d, see ?x=1&copy=2 <unclear>.", ["If a<b and c>d, see ?x=1&copy=2 <unclear>."]),
    ],
)
def test_markup_in_a_field(field, paragraphs):
    (text,) = read_file("a.jsonl", json.dumps({"text": field, "by": "A &amp; B"})).texts
    assert (text.paragraphs, text.metadata) == (paragraphs, {"by": "A & B"})


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "layout",
    [
        "# Exported today, by hand\n# rows, in all: 1\n# ok\n{}",
        "#exported\n#today\n#by\n#hand\n#again\n{}",
        "```csv\n{}```\n",
        "Here it is, as asked:\n\n```\n{}```\nAsk, if you need more.\n",
    ],
)
def test_comments_and_fences_around_a_table(layout, delimiter):
    result = read_file("a.csv", layout.format(f'id{delimiter}text\na{delimiter}"Fog, then rain."\n'))
    assert [(text.name, text.paragraphs) for text in result.texts] == [("a", ["Fog, then rain."])]
    assert not result.problems


def subtitles(*cues, kind="srt", pause=100):
    file = pysubs2.SSAFile()
    for number, cue in enumerate(cues):
        start = 1000 + number * (1000 + pause)
        file.append(pysubs2.SSAEvent(start, start + 1000, cue.replace("\n", r"\N")))
    return file.to_string(kind, fps=25)


@pytest.mark.parametrize("kind", ["srt", "vtt", "ass", "ssa", "microdvd", "mpl2", "ttml"])
@settings(QUICK, max_examples=15)
@given(SENTENCES, st.integers(8, 60))
def test_sentences_come_whole_however_cues_divide_them(kind, sentences, width):
    cues = [line for sentence in sentences for line in textwrap.wrap(sentence, width)]
    assert read_file("film", subtitles(*cues, kind=kind)).paragraphs == sentences


@pytest.mark.parametrize(
    ("cues", "paragraphs"),
    [
        (["We waited...", "...for the ferry."], ["We waited for the ferry."]),
        (["Ask Mr.", "Nobody."], ["Ask Mr. Nobody."]),
        (["- Is it - Yes", "- Now? - Later."], ["Is it - Yes", "Now?", "Later."]),
        (["[gulls\ncrying]", "PILOT: Go (SIGHS) now.", "♪ La la ♪"], ["Go now.", "La la"]),
        (["Sing.", "♪ Fog lies ♪", "♪ Gulls cry ♪", "Stop."], ["Sing.", "Fog lies", "Gulls cry", "Stop."]),
        (["Vi ventede -", "- på færgen."], ["Vi ventede på færgen."]),
        (["No.", "No.", "No.", "Subtitles from www.example.org"], ["No."] * 3),
        (["今天下雨了", "我们不出门"], ["今天下雨了", "我们不出门"]),
        (
            ["so we", "so we\nwaited for", "waited for", "waited for\nthe ferry"],
            ["so we waited for the ferry"],
        ),
    ],
)
def test_conventions_of_subtitles(cues, paragraphs):
    assert read_file("a.srt", subtitles(*cues)).paragraphs == paragraphs


def test_webvtt_has_names_notes_voices_and_times_inside_cues():
    data = (
        "WEBVTT\n\nNOTE by hand\n\nfirst\n00:01.000 --> 00:02.000 align:start\n"
        "<v Pilot>Fog<00:01.200><c> &amp;</c><00:01.500><c> rain</c>\n\nNOTE check\n\n"
        "second\n00:02.000 --> 00:03.000\n<v Pilot>came in.\n<v Mate>Yes.\n"
    )
    assert read_file("a.vtt", data).paragraphs == ["Fog & rain came in.", "Yes."]


@pytest.mark.parametrize("count", [2, 3])
def test_pdf_that_goes_across_its_columns_is_read_down_them(count):
    lines = textwrap.wrap(text := " ".join([STORY] * 4), 32)
    depth = -(-len(lines) // count)
    heading = "A Long Heading That Runs Across All Of The Columns Of This Page, From Left To Right, In Full."
    page = [heading, *("|".join(lines[at::depth]) for at in range(depth))]
    assert " ".join(read_file("a.pdf", pdf(page)).paragraphs) == f"{heading} {text}"


def test_table_in_a_pdf_is_read_by_row():
    text = " ".join(read_file("a.pdf", pdf(["Monday|Fog", "Tuesday|Rain", "Friday|Sun"])).paragraphs)
    assert text == "Monday Fog Tuesday Rain Friday Sun"


@pytest.mark.parametrize(
    "data",
    [
        '<s>\n<t word="Fog"/>\n<t word="("/><t word="so"/><t word=")"/>\n<t word="lay"/>\n<t word="."/></s>',
        '<s><w form="Fog"/><w form="("/><w form="so"/><w form=")"/><w form="lay"/><pc form="."/></s>',
    ],
)
def test_words_in_attributes(data):
    assert read_file("a.xml", data).paragraphs == ["Fog (so) lay."]


def _rtf(text):
    return "".join(sign if sign.isascii() else f"\\u{ord(sign)}?" for sign in text)


WRITERS = {
    "a.md": lambda parts: "\n\n".join(part.replace("The", "**The**") for part in parts),
    "a.html": lambda parts: MENU + "".join(f"<p>{escape(part)}</p>" for part in parts),
    "a.epub": lambda parts: epub(*(f"<p>{escape(part)}</p>" for part in parts)),
    "a.odt": lambda parts: odt("".join(f"<text:p>{escape(part)}</text:p>" for part in parts)),
    "a.rtf": lambda parts: "{\\rtf1 " + "\\par ".join(map(_rtf, parts)) + "}",
    "a.json": lambda parts: json.dumps({"text": "<br>\n<br>".join(map(escape, parts))}),
}


@QUICK
@given(SENTENCES)
def test_the_same_paragraphs_come_from_every_kind_of_file(sentences):
    for name, write in WRITERS.items():
        assert read_file(name, write(sentences)).paragraphs == sentences, name
