"""The stated limits. docs/limits.md lists them, and docs/team.md those for readers."""

MB = 1024**2
GB = 1024**3

UPLOAD_BYTES = 100 * GB
# What one user may have sent without adding it to a corpus, and for how long it is kept.
WAITING_BYTES = 2 * UPLOAD_BYTES
WAITING_FILES = 50_000
WAITING_DAYS = 3
# One request of a resumable upload.
PIECE_BYTES = 64 * MB
# All that one upload unpacks to, counted as it is read: sizes in an archive's headers can lie.
UNPACKED_BYTES = 500 * GB
# Text shrinks to about a tenth at best, and annotated text to about a fiftieth.
UNPACK_RATIO = 500
# Up to this size, an upload may unpack at any ratio.
UNPACK_ALLOWANCE_BYTES = 100 * MB
ARCHIVE_MEMBERS = 1_000_000
# Layers of packing: corpus.tar.gz has two.
ARCHIVE_NESTING = 6

# Terms and n-grams are looked for in so many tokens, and the commonest are then counted in all.
SEARCHED_FOR_SEQUENCES = 5_000_000
MOST_SEQUENCES = 200_000

# Readers add a word to the queue for senses only while it has fewer than this.
QUEUED_SENSES_FOR_READERS = 3

# A DOCX, PDF, XLSX, HTML or JSON file, which is read as a whole.
DOCUMENT_BYTES = 512 * MB
# Markdown, subtitles, or RTF without its pictures. Their libraries need many times as much memory.
MARKUP_BYTES = 32 * MB
# A line of JSON Lines or of an annotated file, or a table's cell. Plain text has no such limit.
LINE_BYTES = 64 * MB
XML_DEPTH = 256
# Old pages leave many tags unclosed.
HTML_DEPTH = 5_000
XML_ENTITY_CHARACTERS = 1_000
# For one PDF, which is read in a process of its own.
PDF_MEMORY_BYTES = 2 * GB
PDF_PAGE_SECONDS = 30
PDF_SECONDS = 600
TABLE_ROWS = 2_000_000
TABLE_COLUMNS = 1_000

# One page from the web, unpacked, and a sitemap.
WEB_PAGE_BYTES = 10 * MB
WEB_SITEMAP_BYTES = 50 * MB
WEB_PAGE_SECONDS = 30
WEB_SERVICE_SECONDS = 15
WEB_REDIRECTS = 5
# The least time from one request to the next, for a host and for a search service.
WEB_PAUSE = 0.25
WEB_SERVICE_PAUSE = 1.0
WEB_HOSTS_AT_ONCE = 32
# One harvest, or one look at a feed.
HARVEST_PAGES = 10_000
HARVEST_WORDS = 20_000_000
HARVEST_SEARCHES = 100
HARVEST_HOURS = 6
HARVESTS_AT_ONCE = 200  # in one corpus, with its feeds
# A look on the web: its pages, the sentences of each, the forms that are sought, and the looks of a corpus.
LOOK_PAGES, LOOK_SENTENCES, LOOK_FORMS, LOOKS_KEPT = 100, 20, 6, 100

ANONYMOUS_BODY_BYTES = 1 * MB
# As sent: a Cyrillic letter takes 6 characters, a Chinese one 9, and a rare one 12.
ADDRESS_CHARACTERS = 100_000
ADDRESS_TOO_LONG = (
    f"An address can hold {ADDRESS_CHARACTERS:,} characters, and a letter outside A to Z takes up to 12. "
    "Shorten the query, or choose fewer values."
)
# A client that sends or takes no byte for so long is dropped.
STALLED_SECONDS = 30

# Positions are kept in 32 bits.
CORPUS_TOKENS = 4_000_000_000
COMBINED_CORPORA = 50
PARAGRAPH_CHARACTERS = 5_000
# In an annotated file. Heads are stored as 16-bit offsets.
SENTENCE_WORDS = 30_000
# Words become keys, and PostgreSQL indexes at most 2,704 bytes.
WORD_CHARACTERS = 100
NAME_CHARACTERS = 500
METADATA_FIELDS = 100
METADATA_CHARACTERS = 500
# Further problems in the same file are counted, not listed.
PROBLEMS_PER_FILE = 100

# The bounds that an owner may set on a reader's lines from one query.
READER_LINES = range(20, 100_001)
# While there is one: the sentences on each side of a line, and how many a query may give of any one text.
READER_CONTEXT = 3
SENTENCES_OF_ANY_TEXT = 50  # or half of them, if that is more
# The processor time for a visitor who is not signed in, and how much of it returns each second.
VISITOR_SECONDS = 120
VISITOR_REFILL = 0.25
VISITOR_REQUESTS_AT_ONCE = 6  # in one web process, which leaves half its threads to others
# Any sentence can be opened by its position, so each costs as much as some twenty sketches.
OPENED_SENTENCE_SECONDS = 0.1
# How long a proxy or a browser may keep a learner's page, and so how long withdrawing it can take.
CACHED_SECONDS = 60
