"""What is left out is shown and counted, and one switch brings it in."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.support.corpus import make_corpus, run_jobs
from tests.support.tiny_model import TEXT, tiny_model

API = "/api/v1/corpora/news"
PAGE = f"<nav><a href='/'>Front page</a></nav><article><p>{TEXT}</article><footer>Printed here.</footer>"


def sent():
    return {"files": SimpleUploadedFile("a.html", PAGE.encode())}


def test_preview_shows_it(client, owner):
    found = client.post("/api/v1/preview?language=en", sent()).json()
    assert found["left_out"] == {"words": 4, "paragraphs": ["Front page", "Printed here."]}
    page = client.post(reverse("new-corpus"), sent() | {"preview": "on"}).text
    assert "Left out as boilerplate: 4 words" in page and "Printed here." in page


@pytest.mark.parametrize(
    ("address", "fields"),
    [
        (f"{API}/files?keep_boilerplate=true", {}),
        ("/corpora/news/add", {"keep_boilerplate": "on", "warned": "en"}),
    ],
)
@pytest.mark.slow
def test_report_counts_it_until_the_file_is_added_whole(client, owner, address, fields):
    make_corpus({"a.html": PAGE}, "news", owner=owner, model=tiny_model())
    assert client.get(f"{API}/report").json()["boilerplate"] == {
        "words": 4,
        "files": 1,
        "most": [["a.html", 4]],
    }
    assert all(
        "4 words of boilerplate" in client.get(f"/corpora/news/{page}").text for page in ("", "report")
    )

    client.post(address, sent() | fields)
    run_jobs()
    (text,) = client.get(f"{API}/texts").json()["texts"]
    assert "Front page" in " ".join(client.get(f"{API}/texts/{text['id']}/sentences").json())
    assert client.get(f"{API}/report").json()["boilerplate"]["words"] == 0
