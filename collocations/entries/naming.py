"""From the words in a request to the stored candidate."""

from typing import Annotated, Any

import numpy as np
import orjson
from pydantic import BaseModel, Field

from collocations.counting.columns import PairRole
from collocations.counting.pairs import COFREQ
from collocations.databases.match_index import evenly
from collocations.databases.tables import Tables, open_tables
from collocations.entries.decisions import rows_of
from collocations.entries.keys import Key
from collocations.entries.models import Candidate, Draft
from collocations.entries.patterns import find_pattern, is_pattern
from collocations.entries.twins import own_candidate, twins_of, under_key
from collocations.grammar import CollocationType
from collocations.models import DEFAULT_DATABASE
from collocations.queries.citations.citations import cite
from collocations.queries.citations.rows import cite_headword
from collocations.queries.longer.chains import Chain, FoundChain, Pair, find_chain
from collocations.queries.options import RowOptions, Tag
from collocations.queries.phrases.lookup import look_up, named_row
from collocations.queries.sources import Source
from collocations.queries.web_sketch.sentences import WebRowOptions, web_row, wording_of
from collocations.queries.wordings.wordings import SAMPLED_HITS
from collocations.queries.words.headword import Headword
from collocations.queries.words.lookup import readings
from collocations.queries.words.pairs import NoSuchPair, Row
from collocations.queries.words.wanted_columns import in_column
from corpora.base.errors import UserError
from corpora.base.options import Count, Text
from corpora.base.spelling import clean, fold
from corpora.library.corrections import Word, corrected
from corpora.models import Corpus
from corpora.store.vocabulary import Unit

LONGER, OTHER = "longer collocations", "other collocations"
_LAST = 1000  # ranks after any type

Spelling = Annotated[Text, Field(min_length=1, max_length=200)]


class Named(BaseModel):
    """A row of a sketch. `role` is that of the headword `word`. Tags that are left out are looked up."""

    word: Spelling
    pos: Tag = ""
    type: Text
    role: PairRole = "base"
    preposition: Text = ""
    collocate: Spelling
    collocate_pos: Tag = ""
    chain: list[tuple[Spelling, Tag, Text, Text, Spelling, Tag]] = Field(
        [],
        max_length=6,
        description="The further pairs of a longer collocation: "
        "each a base, its tag, the type, the preposition, the collocate and its tag.",
    )
    database: Text = DEFAULT_DATABASE
    unit: Unit = "lemma"
    sense: Count = Field(0, description="The number of the sense under which you have seen it, if any.")
    sense_label: str | None = Field(
        None, description="That sense's label, by which it is found if the numbers have changed."
    )
    web: Text = Field("", description="For a row from the web: the word that was looked for there.")


def _in_lower_case(pair: Pair, language: str) -> Pair:
    words = {name: fold(getattr(pair, name), language) for name in ("base", "preposition", "collocate")}
    return pair._replace(**words)


def named_key(corpus: Corpus, named: Named) -> Key:
    word, preposition, collocate = (
        fold(text, corpus.language) for text in (named.word, named.preposition, named.collocate)
    )
    chain = tuple(_in_lower_case(Pair(*fields), corpus.language) for fields in named.chain)
    return Key(word, named.pos, named.type, named.role, preposition, collocate, named.collocate_pos, chain)


def row_key(tables: Tables, row: Row) -> Key:
    own, other = row.headword, Headword.of_word(tables, row.partner, row.headword.unit)
    return Key(own.key, own.pos, row.type.key, row.role, row.preposition or "", other.key, other.pos)


def grouping(
    tables: Tables, kind: CollocationType, role: PairRole, split: str | None, headword: Headword | None = None
) -> dict[str, Any]:
    """The heading under which an entry lists a column's collocations, and that group's place."""
    heading = kind.heading(role, "~", split)
    return {
        "heading": headword.fitted(heading) if headword else heading,
        "rank": list(tables.types).index(kind.key),
    }


def find_headword(corpus: Corpus, word: str, pos: str) -> tuple[Word, str]:
    """The headword, and how it is written. With its tag or an entry, it need not be in the corpus."""
    word, correct = clean(word), corrected(corpus)
    if not word:
        raise UserError("Name a headword.")
    headword = correct((fold(word, corpus.language), pos))
    try:
        tables = open_tables(corpus, DEFAULT_DATABASE)
        found = look_up(tables, *headword, "lemma")
    except UserError:
        if not pos:
            if not (own := Candidate.objects.filter(corpus=corpus, word=headword[0]).order_by("pk").first()):
                raise
            headword = correct((own.word, own.pos))
    else:
        known = found.key, found.pos
        if not pos or known == headword:
            return correct(known), found.word
    return headword, word if fold(word, corpus.language) == headword[0] else headword[0]


def _stored(corpus: Corpus, key: Key) -> Candidate | None:
    key, twins = twins_of(corpus, key)
    return own_candidate(key, twins) if twins else None


def drafted(corpus: Corpus, key: Key) -> tuple[Draft, dict[str, Any]] | None:
    correct = corrected(corpus)
    drafts, key = rows_of(Draft, corpus, correct, [key.headword]), key.corrected(correct)
    items = ((draft, item) for draft in drafts for item in draft.collocations)
    return next((pair for pair in items if Key.of(pair[1]["key"]).corrected(correct) == key), None)


def _create(corpus: Corpus, key: Key, **details: Any) -> Candidate:
    """A draft, or a database that is not rebuilt yet, may name words that have been corrected since."""
    row = under_key(Candidate(corpus=corpus, **key._asdict(), **details), key.corrected(corrected(corpus)))
    row.save()
    return row


def candidate_for(corpus: Corpus, named: Named) -> Candidate:
    """Stores it if it is new. It must then be in the database or look that `named` names, or a draft."""
    key = named_key(corpus, named)
    if stored := _stored(corpus, key):
        return stored
    if proposed := drafted(corpus, key):
        draft, item = proposed
        details = {name: item[name] for name in ("heading", "rank", "cofreq")}
        details |= {"habits": item.get("labels", []), "group": item.get("group", "")}
        shown = {"shown": draft.shown, "collocate_shown": item["collocate"]}
        return _create(corpus, Key.of(item["key"]), default_wording=item["wording"], **shown, **details)
    if is_pattern(key):
        key, details = find_pattern(Source.open(corpus, named.database), key, named.unit)
        return _stored(corpus, key) or _create(corpus, key, **details)
    tables = open_tables(corpus, named.database)
    if named.web and not _is_row(tables, key, named.unit):
        return _from_web(Source.open(corpus, named.database), named)
    found = find_chain(tables, RowOptions.of(named.model_dump()), orjson.dumps(named.chain).decode())
    if named.chain:
        return _longer(corpus, found)
    row, (shown_word, other) = found.rows[0], found.chain.shown
    if stored := _stored(corpus, key := row_key(tables, row)):
        return stored
    cited = cite_headword(row.headword, row.cell)
    return _create(
        corpus,
        key,
        shown=shown_word,
        collocate_shown=other,
        **grouping(tables, row.type, row.role, row.preposition, row.headword),
        default_wording=clean(cited.citations[0]),
        cofreq=row.cofreq,
        habits=[habit.label for habit in cited.habits[0]],
    )


def _is_row(tables: Tables, key: Key, unit: Unit) -> bool:
    try:
        return row_key(tables, named_row(tables, RowOptions.of(key._asdict() | {"unit": unit}))) == key
    except UserError:
        return False


def _from_web(source: Source, named: Named) -> Candidate:
    """It is the same candidate as the row that the corpus may get."""
    corpus, row = source.corpus, web_row(source, WebRowOptions.of(named.model_dump() | {"word": named.web}))
    (kind, role, preposition, _), word = row.name, row.headword
    own, other = (fold(each, corpus.language) for each in (word.word, row.collocate))
    key = Key(own, word.pos, kind, role, preposition or "", other, row.collocate_pos)
    return _stored(corpus, key) or _create(
        corpus,
        key,
        shown=word.word,
        collocate_shown=row.collocate,
        **grouping(source.tables, source.tables.type(kind), role, preposition),
        default_wording=wording_of(row),
        by_hand=True,
        from_web=True,
    )


def chain_key(chain: Chain, *further: Pair) -> Key:
    language = chain.tables.vocabulary.language
    pairs = (_in_lower_case(pair, language) for pair in (*chain.pairs, *further))
    return Key.of_pairs((fold(chain.shown[0], language), chain.tags[0]), pairs)


def _longer(corpus: Corpus, found: FoundChain) -> Candidate:
    chain, key = found.chain, chain_key(found.chain)
    if stored := _stored(corpus, key):
        return stored
    hits = found.hits()
    if not len(hits):
        raise NoSuchPair(f"{chain.title} never occur together in this way. Add the collocation by hand.")
    sample = hits[evenly(np.array([len(hits)]), SAMPLED_HITS)[0]]
    (citation,) = cite(chain.tables, sample, np.zeros(len(sample), np.int64), chain.links[None]).texts
    order = np.argsort(np.median(sample[:, : len(chain.words)] - sample[:, :1], axis=0)).tolist()
    return _create(
        corpus,
        key,
        shown=chain.shown[0],
        collocate_shown=" ".join(chain.shown[slot] for slot in order if slot),
        heading=LONGER,
        rank=_LAST,
        default_wording=clean(citation),
        cofreq=len(hits),
    )


class Typed(BaseModel):
    """A collocation that the corpus may lack."""

    word: Spelling
    pos: Tag = ""
    wording: Spelling
    collocate: Text = Field("", max_length=200, description="The partner word, as a lemma.")
    type: Text = ""
    role: PairRole = "base"
    preposition: Text = Field("", max_length=200)


def typed_candidate(corpus: Corpus, typed: Typed) -> Candidate:
    """With a type and a collocate, it is the same candidate as the row that the corpus has, or may get."""
    if not typed.wording:
        raise UserError("Type the collocation's wording.")
    headword, shown = find_headword(corpus, typed.word, typed.pos)
    collocate = typed.collocate or typed.wording
    key = Key(*headword, "", "base", "", fold(collocate, corpus.language), "")
    details: dict[str, Any] = {"heading": OTHER, "rank": _LAST + 1}
    if typed.type:
        tables = open_tables(corpus, DEFAULT_DATABASE)
        kind = tables.type(typed.type)
        if not typed.collocate or (kind.split and not typed.preposition):
            raise UserError(f"For this kind, name the collocate{' and the preposition' * kind.split} too.")
        role: PairRole = "base" if kind.symmetric else typed.role
        preposition = fold(typed.preposition, corpus.language) * kind.split
        key = key._replace(type=kind.key, role=role, preposition=preposition)
        details = grouping(tables, kind, role, preposition)
        try:
            row = named_row(tables, RowOptions.of(key._asdict()))
        except UserError:
            key = key._replace(collocate_pos=_likely_tag(tables, key))
        else:
            key, details["cofreq"] = row_key(tables, row)._replace(word=key.word, pos=key.pos), row.cofreq
            details |= grouping(tables, kind, role, preposition, row.headword)
    return _stored(corpus, key) or _create(
        corpus,
        key,
        shown=shown,
        collocate_shown=collocate,
        default_wording=typed.wording,
        by_hand="cofreq" not in details,
        **details,
    )


def _likely_tag(tables: Tables, key: Key) -> str:
    """Of the collocate's tags, the one under which it most often takes this place."""
    words = readings(tables, key.collocate, "lemma")
    words = words[np.isin(words, tables.vocabulary.find(key.collocate))]
    role: PairRole = "collocate" if key.role == "base" else "base"
    uses = [in_column(tables, tables.cells(w, "lemma"), key.type, role, "")[:, COFREQ].sum() for w in words]
    return tables.vocabulary.tags(words)[int(np.argmax(uses))] if uses else ""
