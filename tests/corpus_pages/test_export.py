import lzma

import pytest

from collocations.models import Block
from corpora.errors import UserError
from corpora.export import export_conllu
from corpora.intake import batches
from corpora.readers import conllu as conllu_reader
from corpora.removal import remove_texts
from tests.corpus_pages.conftest import DECISION, TWO_TEXTS
from tests.support.corpus import conllu, make_corpus
from tests.support.tiny_model import TEXT, tiny_model

pytestmark = pytest.mark.django_db(transaction=True)


def exported(corpus):
    return b"".join(export_conllu(corpus)).decode()


def contents(corpus):
    blocks = Block.objects.filter(build=corpus.databases.get().build).order_by("unit", "first_word")
    tables = [(b.unit, b.first_word, bytes(b.frequent), bytes(b.rare)) for b in blocks]
    assert tables
    return tables, list(corpus.texts.order_by("pk").values_list("name", "metadata"))


def check_round_trip(corpus):
    text = exported(corpus)
    again = make_corpus(text, "again", language=corpus.language)
    assert contents(again) == contents(corpus)
    assert exported(again) == text
    return text


@pytest.mark.parametrize(("name", "language"), [("ewt", "en"), ("fr-gsd", "fr")])
def test_treebanks_come_out_as_they_went_in(shared, monkeypatch, name, language):
    # Small chunks, so that texts run across them.
    monkeypatch.setattr(batches, "_CONLLU_BYTES", 1 << 20)
    monkeypatch.setattr(conllu_reader, "BLOCK_BYTES", 1 << 19)
    source = lzma.decompress((shared / f"data/{name}.conllu.xz").read_bytes()).decode()
    corpus = make_corpus(source, language=language)
    assert corpus.chunks.count() > 1

    def lines(text):
        return [line for line in text.split("\n") if not line.startswith(("# newdoc", "# meta::"))]

    assert lines(check_round_trip(corpus)) == lines(source)


def test_parsed_text(monkeypatch):
    monkeypatch.setattr(batches, "RAW_CHARACTERS", 700)
    files = {"news/a.txt": f"{TEXT}\n\n{TEXT}", "b.txt": TEXT}
    corpus = make_corpus(files, model=tiny_model())
    assert corpus.chunks.count() > 2
    assert check_round_trip(corpus).count("# newdoc") == 2


def test_words_without_a_tree_get_no_head():
    tagged = conllu("heavy/ADJ/_/_ rain/NOUN/_/_", text="tagged", genre="a = b")
    corpus = make_corpus(tagged)
    assert check_round_trip(corpus) == tagged


def test_removed_texts_are_left_out_at_once():
    corpus = make_corpus(TWO_TEXTS)
    remove_texts(corpus, corpus.texts.filter(name="Été"))
    assert exported(corpus) == conllu(DECISION, text="council", genre="news")


def test_nothing_to_export():
    with pytest.raises(UserError, match="no finished texts"):
        export_conllu(make_corpus(""))
