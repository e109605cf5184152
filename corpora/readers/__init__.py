"""Files become raw texts or CoNLL-U: `unpack` finds the files in an upload, and `read` reads one."""

from corpora.readers.archives import unpack
from corpora.readers.columns import COLUMN_ROLES
from corpora.readers.formats import FORMATS, Format, read
from corpora.readers.items import Conllu, RawText, ReadOptions, Unreadable
from corpora.readers.language import language_warning
from corpora.readers.paragraphs import PARAGRAPH_STYLES
from corpora.readers.previews import Preview, preview
from corpora.readers.source import Source
from corpora.readers.tables import Table, read_table

__all__ = [
    "COLUMN_ROLES",
    "FORMATS",
    "PARAGRAPH_STYLES",
    "Conllu",
    "Format",
    "Preview",
    "RawText",
    "ReadOptions",
    "Source",
    "Table",
    "Unreadable",
    "language_warning",
    "preview",
    "read",
    "read_table",
    "unpack",
]
