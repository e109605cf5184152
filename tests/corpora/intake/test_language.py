import pytest

from collocations.databases.definitions import preset_for
from corpora.intake import parsing
from corpora.intake.language import change_language
from corpora.intake.uploads import retry
from corpora.jobs.running import run_next
from corpora.jobs.status import corpus_status
from corpora.library.export import export_conllu
from corpora.library.metadata_edits import set_metadata
from corpora.library.removal import remove_texts
from corpora.library.versions import vocabulary
from corpora.models import Corpus
from corpora.parsers import ParserChoice
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs
from tests.support.tiny_model import TEXT, tiny_model

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("unprepared")]
TREES = conllu("Işık/NOUN/2/nsubj var/VERB/0/root", text="trees", date="5 Mart 2024")


def texts(corpus):
    corpus.refresh_from_db()
    found = b"".join(export_conllu(corpus)).decode().split("# newdoc id = ")[1:]
    return sorted([line for line in text.splitlines() if "sent_id" not in line] for text in found)


def test_annotated_texts_keep_their_trees(client, owner):
    corpus = make_corpus(TREES, owner=owner)
    [before] = texts(corpus)
    client.post("/corpora/test/settings", {"language": "tr"})
    run_jobs()
    assert texts(corpus) == [[line.replace("5 Mart 2024", "2024-03-05") for line in before]]
    assert corpus.language == vocabulary(corpus.version.key).language == "tr"
    assert corpus.databases.get().build.grammar == preset_for(corpus, "default").to_toml()
    assert client.get("/api/v1/corpora/test/sketch", {"word": "ışık"}).json()["frequency"] == 1


@pytest.mark.slow
def test_raw_texts_are_parsed_again_and_a_failure_loses_nothing(monkeypatch):
    tagged = "".join(f"{word}\tNN\t{word}\n" for word in ("She", "drinks", "strong", "tea", "."))
    files = {
        "a.txt": f"{TEXT}\n\nHeavy rain fell.",
        "b.vert": tagged,
        "c.conllu": TREES,
        "d.txt": "They fell.",
    }
    corpus = make_corpus(files, model=tiny_model())
    remove_texts(corpus, corpus.texts.filter(name="d.txt"))
    set_metadata(corpus, corpus.texts.get(name="a.txt").pk, [("genre", "news")])
    run_jobs()
    before, ids = texts(corpus), set(corpus.texts.filter(removed=False).values_list("pk", flat=True))
    assert len(before) == 3
    Corpus.objects.update(language="de")

    with monkeypatch.context() as broken:
        broken.setattr(parsing, "_parse", lambda *_: 1 / 0)
        change_language(corpus, english := ParserChoice("stanza", "en", str(tiny_model())))
        run_jobs()
    assert (corpus_status(corpus).state, texts(corpus)) == ("failed", before)

    change_language(corpus, english)  # A second try takes over from the first.
    assert run_next(kinds=["language"]) and not retry(corpus)
    run_jobs()
    assert (corpus_status(corpus).state, corpus.language, texts(corpus)) == ("ready", "en", before)
    assert [text.name for text in corpus.texts.filter(pk__in=ids, removed=False)] == ["trees"]
    add_files(corpus, files)
    assert texts(corpus) == before
