from corpora.library.corrections import undo_correction
from corpora.library.mistakes import likely_mistakes
from tests.support.corpus import conllu, make_corpus, run_jobs


def noun(spelling):
    return f"the/DET/2/det {spelling}/NOUN/0/root ./PUNCT/2/punct"


def verb(spelling):
    return f"we/PRON/2/nsubj {spelling}/VERB/0/root it/PRON/2/obj"


TEXT = conllu(
    *(noun(form) for word in ("box", "fox", "bus", "dish", "ash") for form in (word, f"{word}es:{word}")),
    *[noun("tax")] * 20,
    *[noun("taxes:taxis")] * 12,
    *[noun("foot"), noun("feet:foot")] * 2,
    noun("feet"),
    *[verb("align")] * 30,
    *["we/PRON/2/nsubj align/NOUN/0/root it/PRON/2/obj"] * 3,
    # These are two words each.
    *[verb("see"), verb("saw:see")] * 9,
    *(verb("saw"), verb("sawed:saw")),
    *[verb("play")] * 30,
    *[noun("play")] * 3,
)


def suggested(corpus):
    run_jobs()
    corpus.refresh_from_db()
    return [(each.word, each.to_word, each.to_pos, each.tokens) for each in likely_mistakes(corpus)]


def test_mistakes_are_listed_hinted_dismissed_and_merged(transactional_db, client, django_user_model):
    owner = django_user_model.objects.create_user("olga")
    corpus = make_corpus(TEXT, owner=owner)
    path = f"/corpora/{corpus.name}/"
    found = [("taxis", "tax", "NOUN", 12), ("align", "align", "VERB", 3), ("feet", "foot", "NOUN", 1)]
    assert suggested(corpus) == found

    def sketch(word):
        return client.get(f"{path}sketch", {"word": word, "pos": "NOUN"}).content.decode()

    assert "mistake for" in sketch("tax")
    assert "Merge taxis" not in sketch("tax")
    client.force_login(owner)
    assert "Merge taxis into tax" in sketch("taxis")

    named = {"word": "taxis", "pos": "NOUN", "to_word": "tax", "to_pos": "NOUN"}
    page = client.post(f"{path}corrections/change", named | {"dismiss": 1}, follow=True).content.decode()
    assert "Merge feet into foot" in page
    assert "Merge taxis" not in page + sketch("tax")
    client.post(f"{path}corrections/change", named | {"dismiss": 0})
    assert "Merge taxis" in sketch("tax")

    client.post(f"{path}corrections/change", named)
    assert "Merge taxis" not in sketch("tax")
    assert suggested(corpus) == found[1:]
    undo_correction(corpus, corpus.corrections.get().pk)
    assert suggested(corpus) == found
