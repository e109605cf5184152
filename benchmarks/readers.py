"""Every reader, on the academic corpus saved in its format."""

import csv
import io
import json
import lzma
import re
import textwrap
import timeit
from collections.abc import Iterator
from html import escape
from itertools import count, islice
from statistics import median

from benchmarks.harness import heading, report, shared_folder
from corpora.readers import FORMATS
from tests.corpora.readers.files import docx, epub, odt, pdf, read_file, run, xlsx, zipped

TEXTS, LINES = 150, 300_000
TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body>{}</body></text></TEI>'


def _raw(texts: list[str]) -> Iterator[tuple[str, str | bytes]]:
    paragraphs = [paragraph for text in texts for paragraph in text.split("\n\n")]
    marked = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    csv.writer(table := io.StringIO()).writerows([["text"], *zip(paragraphs)])
    plain = "\n\n".join(paragraphs).encode("ascii", "ignore").decode().translate(dict.fromkeys(b"()\\"))
    lines = [line for paragraph in plain.split("\n\n") for line in textwrap.wrap(paragraph, 90)]
    yield "a.txt", "\n\n".join(paragraphs)
    yield "a.jsonl", "\n".join(json.dumps({"text": text}) for text in texts)
    yield "a.csv", table.getvalue()
    yield "a.xlsx", xlsx([["text"], *zip(paragraphs)])
    yield "a-sentences.txt", "".join(f"{number}\t{text}\n" for number, text in enumerate(paragraphs, start=1))
    yield "a.html", f"<html><body>{marked}</body></html>"
    pages = [f"<nav><a href='/'>Home</a></nav><article><p>{escape(text)}</p></article>" for text in texts]
    yield "site.zip", zipped({f"{n}.html": page.replace("\n\n", "<p>") for n, page in enumerate(pages)})
    yield "a.md", "\n\n".join(paragraphs)
    yield "a.epub", epub(*(f"<p>{escape(text)}".replace("\n\n", "<p>") for text in texts))
    yield "a.odt", odt("".join(f"<text:p>{escape(paragraph)}</text:p>" for paragraph in paragraphs))
    yield "a.rtf", "{\\rtf1 " + re.sub("[{}]", "", plain).replace("\n\n", "\\par ") + "}"
    times = (f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}" for n in count())
    yield (
        "a.srt",
        "".join(f"1\n{at},000 --> {at},900\n{line}\n\n" for at, line in zip(times, lines, strict=False)),
    )
    yield "a.xml", f"<doc>{marked}</doc>"
    yield "tei.xml", TEI.format(marked)
    yield "a.docx", docx("".join(f"<w:p>{run(escape(paragraph))}</w:p>" for paragraph in paragraphs))
    yield "a.pdf", pdf(*(lines[at : at + 60] for at in range(0, len(lines), 60)))


def _annotated(sentences: list[list[list[str]]]) -> Iterator[tuple[str, str]]:
    def joined(word: str, sentence: str = "{}\n") -> str:
        quote = escape if sentence.startswith("<") else str
        return "".join(
            sentence.format("".join(word.format(*map(quote, row)) for row in rows)) for rows in sentences
        )

    yield "a.conllu", joined("{0}\t{1}\t{2}\t{3}\t{4}\t{5}\t{6}\t{7}\t{8}\t{9}\n")
    yield (
        "a.conllup",
        "# global.columns = ID FORM LEMMA UPOS HEAD DEPREL\n" + joined("{0}\t{1}\t{2}\t{3}\t{6}\t{7}\n"),
    )
    yield "a.conll", joined("{0}\t{1}\t{2}\t{4}\t{4}\t_\t{6}\t{7}\t_\t_\n")
    yield "a.vert", joined("{1}\t{4}\t{2}\n", "<s>\n{}</s>\n")
    yield "trees.vert", joined("{1}\t{0}\t{2}\t{3}\t{6}\t{7}\n", "<s>\n{}</s>\n")
    linked = '<w xml:id="w{0}" lemma="{2}" pos="{3}">{1}</w> <link ana="ud-syn:{7}" target="#w{6} #w{0}"/>'
    yield "trees.xml", TEI.format(joined(linked, '<s xml:id="w0">{}</s>'))
    yield "tokens.xml", TEI.format(joined('<w lemma="{2}" pos="{3}">{1}</w> ', "<s>{}</s>"))
    yield (
        "bnc.xml",
        "<bncDoc><wtext>" + joined('<w c5="NN1" hw="{2}">{1} </w>', '<s n="1">{}</s>') + "</wtext></bncDoc>",
    )


def _rate(name: str, data: str | bytes, words: int) -> tuple[str, float]:
    result = read_file(name, data)  # loads the reader's libraries
    seconds = median(timeit.repeat(lambda: read_file(name, data), "gc.enable()", number=1, repeat=3))
    return FORMATS[result.format].label, words / seconds


def measure(conllu_tokens_per_second: float) -> None:
    heading("Readers: words or tokens per second / the tokens per second of parse_incr")
    with lzma.open(shared_folder() / "data/academic.jsonl.xz", "rt", encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in islice(file, TEXTS)]
    with lzma.open(shared_folder() / "data/academic.conllu.xz", "rt", encoding="utf-8") as file:
        blocks = "".join(islice(file, LINES)).split("\n\n")[:-1]
    sentences = [[line.split("\t") for line in block.split("\n") if line[0] != "#"] for block in blocks]
    words, tokens = sum(len(text.split()) for text in texts), sum(map(len, sentences))
    for files, size in ((_raw(texts), words), (_annotated(sentences), tokens)):
        for name, data in files:
            label, rate = _rate(name, data, size)
            report(f"{label} ({name})", rate / conllu_tokens_per_second, f"{rate:,.0f} per second")
