"""From what a user types to a headword, which is a word or a phrase."""

from collocations.databases.tables import Tables
from collocations.queries.words.headword import Headword
from collocations.queries.words.lookup import find_word
from corpora.store.vocabulary import Unit


def look_up(tables: Tables, spelling: str, pos: str, unit: Unit) -> Headword:
    return Headword.of_word(tables, find_word(tables, spelling, pos, unit), unit)
