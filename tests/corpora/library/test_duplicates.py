import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.base.arrays import offsets
from corpora.store.duplicates import near_duplicates
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs


def found_in(texts):
    words = np.concatenate(texts).astype(np.uint64)
    found = near_duplicates(lambda start, end: words[start:end], offsets(np.array(list(map(len, texts)))))
    return dict(zip(found.copy.tolist(), found.original.tolist(), strict=True))


@given(st.integers(0, 1000), st.integers(60, 400))
def test_copies_are_found_and_a_shared_passage_makes_none(seed, size):
    random = np.random.default_rng(seed)
    first, second, new = random.integers(1, 1 << 62, (3, size))
    mended, half = first.copy(), np.append(second[: size // 2], new[: size // 2])
    mended[size // 2] = new[-1]
    texts = [first[:-3], second, first, half, mended, first[:1], first[:1], first[1:2]]
    assert found_in(texts) == {0: 2, 4: 2, 6: 5}


def test_a_chain_of_changes_keeps_what_has_drifted_away():
    words = np.random.default_rng(0).integers(1, 1 << 62, 2000)
    found = found_in([words[start : start + 1000] for start in range(0, 1000, 50)])
    assert found and all(copy - original < 4 and original not in found for copy, original in found.items())


@pytest.mark.django_db(transaction=True)
def test_one_click_removes_the_copies_that_were_shown(client, django_user_model):
    def text(name, words):
        return conllu(*(f"{word}/NOUN/0/root" for word in words), text=name)

    words = [f"w{n}" for n in range(60)]
    content = text("short", words[:57]) + text("other", words[::-1]) + text("whole", words)
    corpus = make_corpus(content, owner=(owner := django_user_model.objects.create_superuser("owner")))
    client.force_login(owner)
    seen = client.get("/api/v1/corpora/test/duplicates").json()
    assert [(each["name"], each["original"]) for each in seen["copies"]] == [("short", "whole")]
    assert "1 text is nearly the same" in client.get("/corpora/test/duplicates").text

    add_files(corpus, {"more.conllu": text("loud", map(str.upper, words[1:]))})
    assert (
        client.post(f"/api/v1/corpora/test/duplicates/remove?revision={seen['revision']}").status_code == 409
    )
    seen = client.get("/api/v1/corpora/test/duplicates").json()
    client.post("/corpora/test/duplicates/remove", {"revision": seen["revision"]})
    assert "short" not in client.get("/corpora/test/duplicates").text
    run_jobs()
    add_files(corpus, {"texts.conllu": content})
    assert sorted(corpus.texts.filter(removed=False).values_list("name", flat=True)) == ["other", "whole"]
