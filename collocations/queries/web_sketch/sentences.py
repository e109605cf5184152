"""One row of a sketch from the web: its sentences, and how it is worded."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from pydantic import Field

from collocations.counting.columns import PairRole
from collocations.grammar.splits import is_unspaced
from collocations.queries.examples.criteria import Sentences, costs
from collocations.queries.examples.preferences import preferences_of
from collocations.queries.examples.token_flags import flags_of
from collocations.queries.hits.hits import Hits
from collocations.queries.hits.lines import Line
from collocations.queries.options import Tag
from collocations.queries.sources import Source
from collocations.queries.web_sketch.looking import look_for, sample_of
from collocations.queries.web_sketch.rows import RowName, WebWord, web_word
from collocations.queries.web_sketch.sketch import WebWordOptions
from collocations.queries.words.pairs import NoSuchPair
from corpora.base.arrays import Array
from corpora.base.options import Text
from corpora.base.tags import UPOS
from corpora.store.sentences import written

_LONGEST_GAP = 6  # tokens between the words of a wording
_PLAIN = 4  # how many times a wording that skips nothing counts for each word that is not inflected
_FUNCTION_WORDS = ("ADP", "AUX", "CCONJ", "DET", "PART")


class WebRowOptions(WebWordOptions):
    type: Text
    role: PairRole = "base"
    preposition: Text = ""
    collocate: Text
    collocate_pos: Tag = ""
    top: int = Field(default=50, ge=1, le=1000, title="show")


@dataclass(frozen=True)
class WebRow:
    headword: WebWord
    name: RowName
    collocate: str
    collocate_pos: str

    @property
    def matches(self) -> Array:
        return self.headword.rows[self.name]


@dataclass(slots=True)
class WebLine(Line):
    """Its `source` is its page's address."""

    title: str = ""
    date: str = ""


@dataclass
class WebSentences:
    word: str
    pos: str
    collocate: str
    collocate_pos: str
    wording: str
    hits: int
    sites: int
    lines: list[WebLine]


def web_row(source: Source, options: WebRowOptions) -> WebRow:
    """Without a tag, the row's word takes its commonest."""
    if sample := sample_of(source, look_for(source, options.word)):
        word = web_word(source.tables, sample, options.word, options.pos, options.unit)
        vocabulary = sample.index.tokens.lexicon.vocabulary
        column = options.type, options.role, vocabulary.key(options.preposition) or None
        names = [
            name
            for partner in vocabulary.find(options.collocate)
            if (name := RowName(*column, partner)) in word.rows
            and options.collocate_pos in ("", UPOS[vocabulary.tag[partner]])
        ]
        if names:
            name = max(names, key=lambda each: len(word.rows[each]))
            (shown,), (tag,) = vocabulary.named(np.array([name.partner]), options.unit)
            return WebRow(word, name, shown, tag)
    raise NoSuchPair(
        f"The pages that were found have no such pair of “{options.word}” and “{options.collocate}”."
    )


def wording_of(row: WebRow) -> str:
    """The commonest, but "make a decision" goes before "make decisions" and "decision was made"."""
    votes = Counter[str]()
    for own, other in row.matches.tolist():
        wording, weight = _worded(row.headword, own, other)
        votes[wording] += weight
    return max(votes, key=lambda wording: (votes[wording], len(wording)))


def _worded(headword: WebWord, own: int, other: int) -> tuple[str, int]:
    """The two words, with the function words between them. A verb that leads is its lemma."""
    index, (first, last) = headword.sample.index, sorted((own, other))
    tokens, lexicon = index.tokens, index.tokens.lexicon
    between = [
        at
        for at in (range(first + 1, last) if last - first <= _LONGEST_GAP + 1 else ())
        if UPOS[tokens.upos[at]] in _FUNCTION_WORDS and at + int(tokens.head[at]) in (first, last)
    ]
    places = [first, *between, last]
    words = lexicon.vocabulary.shown(lexicon.form[tokens.entry[places]], "form")
    lemmas = lexicon.vocabulary.shown(lexicon.words(headword.unit)[tokens.entry[places]], headword.unit)
    if UPOS[tokens.upos[first]] == "VERB":
        words[0] = lemmas[0]
    weight = _PLAIN ** sum(words[end].lower() == lemmas[end].lower() for end in (0, -1))
    if " " in headword.word:
        words[places.index(own)] = headword.word
    (sentence,) = written(index, tokens.sentence_of(np.array([first])))
    gap = "" if is_unspaced(lexicon.vocabulary.language) else " "
    for at, (before, place) in enumerate(pairwise(places), start=1):
        is_glued = sentence.ends[before - sentence.first] == sentence.starts[place - sentence.first]
        words[at] = gap * (not is_glued) + words[at]
    return "".join(words), weight if len(places) > last - first else 1


def web_sentences(source: Source, options: WebRowOptions) -> WebSentences:
    """The best examples first, but each site's best before any site's second."""
    row, preferences = web_row(source, options), preferences_of(source.corpus)
    word, index = row.headword, row.headword.sample.index
    hits, pages = (
        Hits.of_rows(row.matches[:, :: 1 if options.role == "base" else -1]),
        word.pages_of(row.matches),
    )
    lexicon = index.tokens.lexicon
    blocked = np.array(
        [each for line in preferences.blocklist for each in lexicon.vocabulary.find(line)], int
    )
    lost = costs(Sentences(index.tokens, flags_of(lexicon), hits, blocked), preferences.weights)
    sites, seen, turns = word.sites_of(pages), Counter[str](), {}
    for at in np.argsort(-(1 - lost).prod(axis=0), kind="stable").tolist():
        seen[sites[at]] += 1
        turns[at] = seen[sites[at]]
    shown, lines = sorted(turns, key=turns.__getitem__)[: options.top], []
    for at, sentence in zip(shown, written(index, index.tokens.sentence_of(hits.base[shown])), strict=True):
        pair, page = (int(hits.base[at]), int(hits.collocate[at])), word.sample.pages[pages[at]]
        marks = sentence.marks(pair)
        base, collocate = (sentence.mark_of(token, marks) for token in pair)
        about = {name: page.get(name, "") for name in ("title", "date")}
        lines.append(WebLine(sentence.text, marks, page["url"], 0, 0, base, collocate, pair, **about))
    named = word.word, word.pos, row.collocate, row.collocate_pos
    return WebSentences(*named, wording_of(row), len(hits), len(seen), lines)
