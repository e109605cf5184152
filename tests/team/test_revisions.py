"""Two people edit one thing."""

import html
import re

API = "/api/v1/corpora/weather~owner"
JSON = "application/json"


def revisions(page):
    """What the page's form sends, and then what it sends with “Replace theirs” ticked."""
    return re.findall(r'name="revision" value="([^"]*)"', page.text) or [""]


def refusal(page):
    assert page.status_code == 409
    return html.unescape(re.search(r"Somebody has changed [^<]*", page.text)[0])


def test_metadata_from_an_older_page_is_refused(corpus, as_owner):
    text = corpus.texts.get(name="forecast")
    address, api = f"/corpora/weather~owner/texts/{text.pk}", f"{API}/texts/{text.pk}"
    mine = {
        "key": ["genre", "place"],
        "value": ["news", "Köln"],
        "revision": revisions(as_owner.get(address)),
    }
    read = as_owner.get(api).json()
    assert as_owner.patch(api, {"metadata": {"year": "1999"}}, JSON).status_code == 200

    refused = as_owner.post(address, mine)
    assert "year is now “1999”; genre is gone." in refusal(refused)
    assert 'value="Köln"' in refused.text
    again, replacing = revisions(refused)
    assert as_owner.post(address, mine | {"revision": again}).status_code == 409
    answer = as_owner.patch(api, {"metadata": {}, "revision": read["revision"]}, JSON)
    assert (answer.status_code, answer.json()["current"]) == (
        409,
        {"revision": replacing, "changed": ["year"]},
    )
    assert as_owner.get(api).json()["metadata"] == {"year": "1999"}

    for _ in ("a click", "and its double"):
        assert as_owner.post(address, mine | {"revision": [again, replacing]}).status_code == 302
    assert as_owner.get(api).json()["metadata"] == {"genre": "news", "place": "Köln"}
