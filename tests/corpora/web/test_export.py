import lzma
import re

import pytest

from collocations.models import Block
from corpora.base.errors import UserError
from corpora.intake import batches
from corpora.library.export import export_conllu
from corpora.library.removal import remove_texts
from corpora.library.versions import token_index
from corpora.readers import conllu as conllu_reader
from corpora.store.sentences import written
from tests.corpora.web.conftest import DECISION, TWO_TEXTS
from tests.support.corpus import conllu, make_corpus
from tests.support.tiny_model import TEXT, tiny_model

pytestmark = pytest.mark.django_db(transaction=True)


def exported(corpus):
    return b"".join(export_conllu(corpus)).decode()


def contents(corpus):
    blocks = Block.objects.filter(layer__builds=corpus.databases.get().build).order_by("unit", "first_slot")
    tables = [(b.unit, b.first_slot, bytes(b.frequent), bytes(b.rare)) for b in blocks]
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
    assert corpus.chunks.count() > 1 and contents(corpus)[0]

    def lines(text):
        return [line for line in text.split("\n") if not line.startswith(("# newdoc", "# meta::"))]

    assert lines(check_round_trip(corpus)) == lines(source)


@pytest.mark.slow
def test_parsed_text(monkeypatch):
    monkeypatch.setattr(batches, "RAW_CHARACTERS", 700)
    files = {"news/a.txt": f"{TEXT}\n\n{TEXT}", "b.txt": TEXT}
    corpus = make_corpus(files, model=tiny_model())
    assert corpus.chunks.count() > 2
    text = check_round_trip(corpus)
    assert text.count("# newdoc") == 2
    assert len(set(re.findall("# sent_id = .+", text))) == text.count("# text = ") == corpus.version.sentences


def test_missing_sentence_comments_are_added():
    rows = ["1-2 Du _ _ _ _ _ _ _ _", "1 De de ADP _ _ 3 case _ _", "2 le le DET _ _ 3 det _ _"]
    rows += ["3 thé thé NOUN _ _ 0 root _ SpaceAfter=No", "4 . . PUNCT _ _ 3 punct _ _"]
    words = "".join(row.replace(" ", "\t") + "\n" for row in rows) + "\n"
    corpus = make_corpus(f"# newdoc id = a\n# newpar\n{words}# sent_id = own\n{words}", language="fr")
    assert check_round_trip(corpus) == (
        f"# newdoc id = a\n# newpar\n# sent_id = s1\n# text = Du thé.\n{words}"
        f"# sent_id = own\n# text = Du thé.\n{words}"
    )


@pytest.mark.parametrize(("name", "language"), [("ewt-test", "en"), ("fr-gsd", "fr")])
def test_spacing_and_text_comments_can_each_be_had_from_the_other(shared, name, language):
    source = lzma.decompress((shared / f"data/{name}.conllu.xz").read_bytes()).decode().replace("\xa0", " ")
    texts = re.findall("(?m)^# text = (.*)", source)

    corpus = make_corpus(re.sub("(?m)^# text = .*\n", "", source), language=language)
    assert re.findall("(?m)^# text = (.*)", exported(corpus)) == texts

    corpus = make_corpus(source.replace("SpaceAfter=No", "_"), "unspaced", language=language)
    shown = written(token_index(corpus.version.key), range(len(texts)))
    assert [sentence.text for sentence in shown] == texts


def test_words_without_a_tree_get_no_head():
    tagged = conllu("heavy/ADJ/_/_ rain/NOUN/_/_", text="tagged", genre="a = b")
    corpus = make_corpus(tagged)
    assert check_round_trip(corpus) == tagged.replace(
        "1\theavy", "# sent_id = s1\n# text = heavy rain\n1\theavy"
    )


def test_removed_texts_are_left_out_at_once():
    corpus = make_corpus(TWO_TEXTS)
    remove_texts(corpus, corpus.texts.filter(name="Été"))
    assert re.sub("# (sent_id|text) = .*\n", "", exported(corpus)) == conllu(
        DECISION, text="council", genre="news"
    )


def test_nothing_to_export():
    with pytest.raises(UserError, match="no finished texts"):
        export_conllu(make_corpus(""))
