import pytest

from collocations.databases.definitions import preset_for, save_database
from collocations.grammar import parse_grammar
from corpora.intake.uploads import use_parser
from corpora.jobs.running import run_next
from corpora.jobs.status import corpus_status
from corpora.library.catalogue import create_corpus
from corpora.parsers import ParserChoice
from tests.support.corpus import add_files, conllu, make_corpus

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("unprepared")]

START = "They/PRON/2/nsubj took:take/VERB/0/root"
SENTENCES = {
    "ud2": f"{START} care/NOUN/2/obj at/ADP/5/case night/NOUN/2/obl",
    "ud1": f"{START} care/NOUN/2/dobj at/ADP/5/case night/NOUN/2/nmod is/AUX/5/cop",
    "spacy": f"{START} child/NOUN/4/compound care/NOUN/2/dobj at/ADP/2/prep night/NOUN/5/pobj",
    "stanford": f"{START} child/NOUN/4/nn care/NOUN/2/dobj at/ADP/2/prep night/NOUN/5/pobj",
    "tags": "They/PRON/_/_ took:take/VERB/_/_ care/NOUN/_/_",
    "other": "They/PRON/2/sb took:take/VERB/0/ROOT care/NOUN/2/oa at/ADP/2/mo night/NOUN/4/nk",
}


def names(corpus):
    return list(corpus.texts.order_by("pk").values_list("name", flat=True))


@pytest.mark.parametrize("scheme", SENTENCES)
def test_the_first_text_fixes_the_scheme_and_others_are_refused(scheme, client):
    corpus = make_corpus(conllu(SENTENCES[scheme], text="first"))
    assert corpus.scheme == scheme
    sketch = client.get("/api/v1/corpora/test/sketch", {"word": "care"}).json()
    assert "take" in [item["word"] for column in sketch["columns"] for item in column["items"]]

    upload = add_files(
        corpus, {f"{key}.conllu": conllu(text, text, text=key) for key, text in SENTENCES.items()}
    )
    assert names(corpus) == ["first", scheme]
    for file in upload.files.exclude(name=f"{scheme}.conllu"):
        assert "Put them in a new corpus" in file.problems[0]
    assert (corpus_status(corpus).state, corpus.version.texts) == ("ready", 2)


def test_foreign_texts_within_one_file_are_left_out():
    texts = [
        conllu(SENTENCES[key], text=f"{key}-{n}") for n, key in enumerate(["ud2", "spacy", "spacy", "ud2"])
    ]
    corpus = make_corpus("".join(texts))
    assert (corpus.scheme, names(corpus)) == ("ud2", ["ud2-0", "ud2-3"])
    assert "2 of its 4 texts, such as spacy-1, spacy-2" in corpus.uploads.get().files.get().problems[0]


def test_a_short_first_text_takes_the_scheme_of_its_file():
    corpus = make_corpus(conllu(START, text="title") + conllu(SENTENCES["spacy"], text="body"))
    assert (corpus.scheme, names(corpus)) == ("spacy", ["title", "body"])


@pytest.mark.parametrize("scheme", ["ud2", "ud1", "spacy", "stanford", "other"])
def test_short_first_files_take_the_scheme_of_the_files_after_them(scheme):
    corpus = create_corpus("test", ParserChoice("stanza", "en", ""), None)
    first = START if scheme != "other" else "They/PRON/2/sb took/VERB/0/ROOT"
    files = {"title": "Title/NOUN/0/ROOT", "first": first, "body": SENTENCES[scheme]}
    add_files(corpus, {f"{name}.conllu": conllu(text, text=name) for name, text in files.items()})
    corpus.refresh_from_db()
    assert (corpus.scheme, names(corpus)) == (scheme, list(files))


def test_a_first_file_that_leaves_nothing_open_is_not_outvoted():
    corpus = create_corpus("test", ParserChoice("stanza", "en", ""), None)
    files = {key: conllu(*[SENTENCES[key]] * times, text=key) for key, times in (("ud1", 1), ("other", 9))}
    add_files(corpus, {f"{key}.conllu": text for key, text in files.items()})
    corpus.refresh_from_db()
    assert (corpus.scheme, names(corpus)) == ("ud1", ["ud1"])


def test_unparsed_sentences_do_not_make_a_parsed_text_foreign():
    partly = conllu(SENTENCES["ud2"], SENTENCES["tags"], SENTENCES["tags"], text="partly")
    corpus = make_corpus(
        partly + conllu(SENTENCES["tags"], text="bare") + conllu(SENTENCES["ud2"], text="all")
    )
    assert (corpus.scheme, names(corpus)) == ("ud2", ["partly", "all"])


def test_collapsed_stanford_may_erase_its_prepositions():
    corpus = make_corpus(conllu("Sleep/VERB/0/root at/ADP/0/erased night/NOUN/1/prep_at"))
    assert corpus.scheme == "stanford"


def test_raw_text_is_refused_before_parsing_where_the_parser_has_another_scheme():
    corpus = make_corpus(conllu(SENTENCES["spacy"], text="first"))
    upload = add_files(corpus, {"raw.txt": "They took care."})
    assert "Parse it with spaCy" in upload.files.get().problems[0]
    assert names(corpus) == ["first"]
    assert not corpus.chunks.filter(annotation=None).exists()


@pytest.mark.parametrize("scheme", ["ud2", "ud1", "spacy", "stanford", "other"])
def test_a_short_first_upload_leaves_the_scheme_to_a_later_one(scheme, client):
    corpus = make_corpus(conllu("Title/NOUN/0/root", text="title"))
    save_database(corpus, "plain", preset_for(corpus, "classic"), preset_name="classic")
    add_files(corpus, {"body.conllu": conllu(SENTENCES[scheme], text="body")})
    assert (corpus.scheme, names(corpus)) == (scheme, ["title", "body"])
    for database in ("default", "plain"):
        sketch = client.get("/api/v1/corpora/test/sketch", {"word": "care", "database": database}).json()
        assert "take" in [item["word"] for column in sketch["columns"] for item in column["items"]]

    add_files(corpus, {f"{key}.conllu": conllu(text, text, text=key) for key, text in SENTENCES.items()})
    assert names(corpus) == ["title", "body", scheme]


def test_a_later_upload_cannot_choose_a_scheme_that_the_first_ruled_out():
    corpus = make_corpus(conllu(f"{START} care/NOUN/2/dobj", text="first"))
    for key in ("ud2", "spacy"):
        add_files(corpus, {f"{key}.conllu": conllu(SENTENCES[key], text=key)})
    assert (corpus.scheme, names(corpus)) == ("spacy", ["first", "spacy"])


def test_rules_of_ones_own_settle_the_scheme():
    corpus = make_corpus(conllu(START, text="first"))
    save_database(corpus, "own", parse_grammar('[types.v-n]\nrules = ["NOUN <obj VERB"]'))
    add_files(corpus, {"spacy.conllu": conllu(SENTENCES["spacy"], text="spacy")})
    assert (corpus.scheme, names(corpus)) == ("ud2", ["first"])


def test_a_parser_may_settle_what_a_short_first_upload_left_open():
    corpus = make_corpus(conllu(START, text="first"))
    use_parser(corpus, ParserChoice("spacy", "en", ""))
    add_files(corpus, {"raw.txt": "They took care."}, run=False)
    run_next(kinds=["read"])
    corpus.refresh_from_db()
    assert (corpus.scheme, names(corpus)) == ("spacy", ["first", "raw.txt"])
