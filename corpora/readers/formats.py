"""The formats that Collex reads, and the one way in to their readers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from corpora.base import limits
from corpora.base.errors import Problem
from corpora.readers import (
    aligned,
    conll,
    conllu,
    epub,
    markdown,
    office,
    opendocument,
    pdf,
    plain,
    records,
    rtf,
    subtitles,
    tables,
    translation_memories,
    vertical,
    web,
    web_archives,
    xml_text,
    xml_tokens,
)
from corpora.readers.file_languages import named_language
from corpora.readers.items import Boilerplate, Item, RawText, ReadOptions, Segment
from corpora.readers.paragraphs import PARAGRAPH_STYLES
from corpora.readers.recognition import recognise
from corpora.readers.source import Source, count_words


@dataclass(frozen=True)
class Format:
    key: str
    label: str
    suffixes: tuple[str, ...]
    reader: Callable[[Source, ReadOptions], Iterator[Item]]


FORMATS = {
    format.key: format
    for format in (
        Format("text", "Plain text", (".txt", ".text"), plain.read_text),
        Format(
            "markdown", "Markdown", (".md", ".markdown", ".mdown", ".rmd", ".qmd"), markdown.read_markdown
        ),
        Format("docx", "Word document", (".docx",), office.read_docx),
        Format("odt", "OpenDocument text", (".odt", ".ott"), opendocument.read_odt),
        Format("rtf", "Rich Text Format", (), rtf.read_rtf),
        Format("epub", "EPUB", (".epub",), epub.read_epub),
        Format("pdf", "PDF", (".pdf",), pdf.read_pdf),
        Format("html", "HTML", (".html", ".htm", ".xhtml"), web.read_html),
        Format("warc", "WARC web archive", (".warc", ".wet"), web_archives.read_warc),
        Format("mediawiki", "MediaWiki dump", (), web_archives.read_wiki_dump),
        Format("subtitles", "Subtitles", (".srt", ".vtt", ".ass", ".ssa"), subtitles.read_subtitles),
        Format("xml", "XML or TEI, running text", (".xml", ".tei"), xml_text.read_xml),
        Format("csv", "CSV or TSV", (".csv", ".tsv"), tables.read_csv),
        Format("xlsx", "Excel workbook", (".xlsx", ".xlsm"), tables.read_xlsx),
        Format("jsonl", "JSON Lines or JSON", (".jsonl", ".ndjson", ".json"), records.read_json),
        Format("tmx", "TMX translation memory", (".tmx",), translation_memories.read_tmx),
        Format("xliff", "XLIFF", (".xlf", ".xliff", ".sdlxliff", ".mxliff"), translation_memories.read_xliff),
        Format("moses", "Line by line with a translation", (), aligned.read_lines),
        Format("leipzig", "Leipzig sentences", (), plain.read_leipzig),
        Format("conllu", "CoNLL-U", (".conllu",), conllu.read_conllu),
        Format("conllup", "CoNLL-U Plus", (".conllup", ".cupt"), conll.read_conll),
        Format("conllx", "CoNLL-X and similar columns", (".conll", ".conllx", ".conll09"), conll.read_conll),
        Format("vertical", "Vertical text", (".vert", ".vrt", ".vertical", ".tt"), vertical.read_vertical),
        Format("bnc", "BNC XML", (), xml_tokens.read_xml_tokens),
        Format("tei", "TEI with tokens", (), xml_tokens.read_xml_tokens),
    )
}
MULTILINGUAL = ("tmx", "xliff", "csv", "xlsx")  # Such a file may hold several languages.
_BY_SUFFIX = {suffix: format.key for format in FORMATS.values() for suffix in format.suffixes}
_ALL_LEFT_OUT = (
    "the file holds nothing but boilerplate, such as menus or code. "
    "To have it, tick “Keep everything”, or use --keep-boilerplate."
)
_NO_TEXT = {
    "": "the file holds no text. Check that it is the right one.",
    "xml": 'no text stands between its tags. If its words are in attributes, write them as <word form="…"/>.',
    "subtitles": "the file holds no text with times before it. If it is not subtitles, choose its format.",
}


def recognised(source: Source, options: ReadOptions) -> str | Problem:
    return recognise(source, options, _BY_SUFFIX.get(source.suffix, ""))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """The file's texts, and what had to be skipped. Raises UserError if the file cannot be read on."""
    for kind, value, known in (
        ("format", options.format, FORMATS),
        ("paragraph style", options.paragraphs, PARAGRAPH_STYLES),
    ):
        if value and value not in known:
            raise source.unreadable(f"there is no {kind} “{value}”. Choose from: {', '.join(known)}.")
    key, is_own = recognised(source, options), _has_own_name(source, options)
    if not is_own and key not in MULTILINGUAL:
        return
    if isinstance(key, Problem):
        yield key
        return
    source.found["format"] = key
    texts = problems = 0
    for item in FORMATS[key].reader(source, options):
        if isinstance(item, Problem):
            problems += 1
            if problems > limits.PROBLEMS_PER_FILE:
                continue
        elif isinstance(item, RawText):
            paragraphs = _wanted(item.paragraphs, source, options)
            if (first := next(paragraphs, None)) is None:
                continue
            item = replace(item, paragraphs=chain([first], paragraphs))
        if not (is_own or source.languages):
            return
        texts += not isinstance(item, Problem)
        yield item
        if 0 < options.most_words <= source.words:
            break
    if problems > limits.PROBLEMS_PER_FILE:
        more = problems - limits.PROBLEMS_PER_FILE
        yield Problem(source.name, f"{more:,} more places were skipped. Check the file's format.")
    if not texts and not problems and not (options.languages and (source.languages or not is_own)):
        yield Problem(
            source.name, _ALL_LEFT_OUT if source.left_out.words else _NO_TEXT.get(key, _NO_TEXT[""])
        )


def _has_own_name(source: Source, options: ReadOptions) -> bool:
    """Whether it is for this corpus, of those that share an upload."""
    if not options.languages:
        return True
    return (named_language(source.name, options.languages)[0] or options.languages[0]) == options.language


def _wanted(paragraphs: Iterable[str], source: Source, options: ReadOptions) -> Iterator[str]:
    for paragraph in paragraphs:
        if isinstance(paragraph, Boilerplate) and not options.keep_boilerplate:
            source.left_out.add(paragraph)
        else:
            source.words += count_words(paragraph) if options.most_words else 0
            yield paragraph if isinstance(paragraph, Segment) else str(paragraph)
