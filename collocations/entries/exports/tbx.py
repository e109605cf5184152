"""Terms as TBX-Basic (ISO 30042:2019), which translators' tools and termbases read."""

from collections.abc import Iterable, Iterator
from typing import Any

from lxml.builder import E

from collocations.entries.exports.xml import document
from collocations.queries.terms.terms import Term
from corpora.models import Corpus

NAMESPACE = "urn:iso:std:iso:30042:ed-2"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_PARTS_OF_SPEECH = {"NOUN": "noun", "PROPN": "noun", "ADJ": "adjective", "VERB": "verb"}


def tbx(corpus: Corpus, terms: Iterable[Term]) -> Iterator[bytes]:
    """A concept for each term that is not rejected."""
    source = E.sourceDesc(E.p(f"Terms of the corpus “{corpus.title}”, extracted by Collex"))
    header, body = E.tbxHeader(E.fileDesc(source)), E.body()
    root = E.tbx({"type": "TBX-Basic", "style": "dca", _LANG: "en"}, header, E.text(body))
    concepts = (_concept(term, corpus.language) for term in terms if term.verdict != "reject")
    return document(NAMESPACE, root, body, concepts)


def _concept(term: Term, language: str) -> Any:
    def section(text: str, kind: str, status: str) -> Any:
        notes = {"partOfSpeech": _PARTS_OF_SPEECH[term.pos], "termType": kind}
        if term.verdict == "accept":
            notes["administrativeStatus"] = f"{status}Term-admn-sts"
        return E.termSec(E.term(text), *(E.termNote(value, type=name) for name, value in notes.items()))

    sections = [section(term.term, "fullForm", "preferred")]
    sections += [
        section(each.term, "variant", "admitted") for each in term.variants[1:] if each.kind == "spelling"
    ]
    if term.abbreviation:
        sections.append(section(term.abbreviation, "abbreviation", "admitted"))
    note = E.note(f"Frequency: {term.frequency}. Texts: {term.texts}.")
    return E.conceptEntry(note, E.langSec({_LANG: language}, *sections), id=f"c{term.rank}")
