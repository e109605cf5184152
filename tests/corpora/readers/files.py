"""Small files in every format, and short ways to read them."""

import io
import tarfile
import zipfile
from dataclasses import dataclass, field

import conllu
import openpyxl

from corpora.base.errors import Problem
from corpora.readers import Conllu, RawText, ReadOptions, read, unpack


@dataclass
class Result:
    texts: list = field(default_factory=list)
    blocks: list = field(default_factory=list)
    problems: list = field(default_factory=list)
    sources: list = field(default_factory=list)

    @property
    def paragraphs(self):
        return [paragraph for text in self.texts for paragraph in text.paragraphs]

    @property
    def conllu(self):
        return b"".join(block.data for block in self.blocks).decode()

    @property
    def sentences(self):
        return conllu.parse(self.conllu)

    @property
    def format(self):
        return self.sources[0].found["format"]

    def column(self, name):
        return [[word[name] for word in sentence] for sentence in self.sentences]


def read_file(name, data, **options):
    result = Result()
    for source in unpack(name, io.BytesIO(data.encode() if isinstance(data, str) else data)):
        if isinstance(source, Problem):
            result.problems.append(source)
            continue
        result.sources.append(source)
        for item in read(source, ReadOptions(**options)):
            if isinstance(item, RawText):
                result.texts.append(RawText(item.name, item.metadata, list(item.paragraphs)))
            else:
                (result.blocks if isinstance(item, Conllu) else result.problems).append(item)
    return result


def tabbed(text):
    """Spaces become tabs, except in comments and tags."""
    lines = [line.strip() for line in text.strip().split("\n")]
    return "".join((line if line[:1] in "#<" else "\t".join(line.split())) + "\n" for line in lines)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(
                name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name), data, method
            )
    return file.getvalue()


def tarred(members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, data in members.items():
            member = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


def word_part(body, root="document"):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><w:{root} '
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        f'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">{body}</w:{root}>'
    )


def docx(body, **parts):
    parts = {f"word/{name}.xml": word_part(content, name) for name, content in parts.items()}
    main = word_part(f"<w:body>{body}</w:body>")
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": main, **parts})


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def xlsx(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def odt(body, title=""):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:body><office:text>{body}</office:text></office:body>",
            "meta.xml": f"<office:meta><dc:title>{title}</dc:title></office:meta>",
        },
        zipfile.ZIP_STORED,
    )


def epub(*chapters, metadata="", properties=(), **parts):
    """The chapters are stored and listed in the reverse of their order."""
    marks = dict(enumerate(properties))
    items = [
        f'<item id="c{n}" href="part%20{n}.xhtml" media-type="application/xhtml+xml" '
        f'properties="{marks.get(n, "")}"/>'
        for n in range(len(chapters))
    ]
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
            "OPS/book.opf": f"<package><metadata>{metadata}</metadata><manifest>{''.join(items[::-1])}"
            f"</manifest><spine>{spine}</spine></package>",
            **{
                f"OPS/part {n}.xhtml": f"<html><head><title/><script/></head><body>{chapter}</body></html>"
                for n, chapter in [*enumerate(chapters)][::-1]
            },
            **{f"META-INF/{name}.xml": part for name, part in parts.items()},
        },
        zipfile.ZIP_STORED,
    )


def pdf(*pages):
    """Each page is a list of lines, or None for a page that holds only a picture. Bars divide columns."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        content = "q 99 0 0 99 9 9 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
        if lines is not None:
            content = "BT /F1 10 Tf 12 TL 50 780 Td " + " ".join(map(_pdf_line, lines)) + " ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F1 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    ending = f"xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + ending).encode("cp1252")


def _pdf_line(line):
    columns = [f"({text}) Tj 180 0 Td" for text in line.split("|")]
    return f"{' '.join(columns)} {-180 * len(columns)} -12 Td"


CONLLU = tabbed("""
    # newdoc id = weather
    1 Heavy heavy ADJ JJ _ 2 amod _ _
    2 rain rain NOUN NN _ 3 nsubj _ _
    3 fell fall VERB VBD _ 0 root _ SpaceAfter=No
    4 . . PUNCT . _ 3 punct _ _

    1 Cafés café NOUN NNS _ 2 nsubj _ _
    2 closed close VERB VBD _ 0 root _ SpaceAfter=No
    3 . . PUNCT . _ 2 punct _ _
""") + "\n"  # fmt: skip
WORDS = [line.split("\t") for line in CONLLU.split("\n")[1:-1]]
SENTENCES = ["Heavy rain fell.", "Cafés closed."]


def columns(*numbers, separator="\t"):
    """The two sentences above, with only these of CoNLL-U's columns."""
    return "".join(separator.join(word[n] for n in numbers if word[0]) + "\n" for word in WORDS)


def _tokens(template):
    sentences = [WORDS[:4], WORDS[5:8]]
    space = {"_": " ", "SpaceAfter=No": ""}
    return "".join(f"<s>{''.join(template.format(*w, space[w[9]]) for w in s)}</s>\n" for s in sentences)


def warc_record(url, body, kind="response", headers="Content-Type: text/html", status="200 OK"):
    body = body.encode() if isinstance(body, str) else body
    if kind == "response":
        body, headers = (
            f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body,
            "Content-Type: application/http",
        )
    fields = f"WARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2021-03-04T05:06:07Z\r\n{headers}"
    return f"WARC/1.0\r\n{fields}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body + b"\r\n\r\n"


def wiki_dump(articles, base="https://wiki.example/wiki/Main_Page"):
    """`articles` maps titles to wikitext. A title with a colon is in another namespace."""
    pages = (
        f"<page><title>{title}</title><ns>{int(':' in title)}</ns>\n<revision><timestamp>2020-02-03T04:05:06Z"
        f"</timestamp><text>{text.replace('&', '&amp;').replace('<', '&lt;')}</text></revision></page>\n"
        for title, text in articles.items()
    )
    return f"<mediawiki>\n<siteinfo><base>{base}</base></siteinfo>\n{''.join(pages)}</mediawiki>\n"


# The same two sentences in every format: the key, and a file's name and content.
SAMPLES = {
    "text": ("a.txt", "\n".join(SENTENCES) + "\n"),
    "docx": ("a.docx", docx("".join(f"<w:p>{run(sentence)}</w:p>" for sentence in SENTENCES))),
    "markdown": ("a.md", "---\nlang: en\n---\n**{}**\n\n{}\n".format(*SENTENCES)),
    "odt": ("a.odt", odt("<text:p>{}</text:p><text:p>{}</text:p>".format(*SENTENCES))),
    "rtf": ("a.rtf", rb"{\rtf1\ansi Heavy {\i rain} fell.\par Caf\'e9s closed.}"),
    "epub": ("a.epub", epub(*(f"<p>{sentence}</p>" for sentence in SENTENCES))),
    "subtitles": (
        "a.srt",
        "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n2\n00:00:02,000 --> 00:00:03,000\n{}\n".format(*SENTENCES),
    ),
    "pdf": ("a.pdf", pdf(SENTENCES)),
    "html": ("a.html", "<!DOCTYPE html>\n<html><body><p>{}\n<p>{}</body></html>\n".format(*SENTENCES)),
    "warc": ("a.warc", warc_record("https://a.example/", "<p>{}<p>{}".format(*SENTENCES))),
    "mediawiki": ("a.xml", wiki_dump({"Rain": "[[Rain|{}]]\n\n{}".format(*SENTENCES)})),
    "xml": ("a.xml", '<?xml version="1.0"?>\n<text><p>{}</p>\n<p>{}</p></text>\n'.format(*SENTENCES)),
    "csv": ("a.csv", "id,text\na,{}\nb,{}\n".format(*SENTENCES)),
    "xlsx": ("a.xlsx", xlsx([["id", "text"], ["a", SENTENCES[0]], ["b", SENTENCES[1]]])),
    "jsonl": ("a.jsonl", '{{"text": "{}"}}\n{{"text": "{}"}}\n'.format(*SENTENCES)),
    "tmx": (
        "a.tmx",
        "<tmx>" + "".join(f'<tu><tuv lang="en"><seg>{s}</seg></tuv></tu>' for s in SENTENCES) + "</tmx>",
    ),
    "xliff": (
        "a.xlf",
        '<xliff srcLang="en">'
        + "".join(f"<segment><source>{s}</source></segment>" for s in SENTENCES)
        + "</xliff>",
    ),
    "moses": ("a.en", "\n".join(SENTENCES) + "\n"),
    "leipzig": ("eng_news_10K-sentences.txt", "1\t{}\n2\t{}\n".format(*SENTENCES)),
    "conllu": ("a.conllu", CONLLU),
    "conllup": (
        "a.conllup",
        "# global.columns = ID FORM UPOS LEMMA HEAD DEPREL\n" + columns(0, 1, 3, 2, 6, 7),
    ),
    "conllx": ("a.conll", columns(0, 1, 2, 4, 4, 5, 6, 7, 6, 7)),
    "vertical": ("a.vert", '<doc id="a">\n' + columns(1, 4, 2) + "</doc>\n"),
    "bnc": ("a.xml", "<bncDoc><wtext>" + _tokens('<w c5="{4}" hw="{2}">{1}{10}</w>') + "</wtext></bncDoc>"),
    "tei": ("a.xml", "<TEI><text>" + _tokens('<w pos="{3}" lemma="{2}">{1}</w>{10}') + "</text></TEI>"),
}
