"""Files become raw texts or CoNLL-U: `unpack` finds the files in an upload, and `read` reads one."""

from corpora.readers.archives import unpack
from corpora.readers.formats import FORMATS, Format, read
from corpora.readers.items import Conllu, RawText, ReadOptions, Unreadable
from corpora.readers.paragraphs import PARAGRAPH_STYLES
from corpora.readers.source import Source

__all__ = [
    "FORMATS",
    "PARAGRAPH_STYLES",
    "Conllu",
    "Format",
    "RawText",
    "ReadOptions",
    "Source",
    "Unreadable",
    "read",
    "unpack",
]
