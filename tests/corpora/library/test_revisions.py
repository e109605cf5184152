"""Two people edit one thing."""

import html
import re

from django.urls import reverse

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


def test_back_cannot_put_older_values_beside_the_present_revision(corpus, as_owner):
    pages = ["settings", "views/edit", f"texts/{corpus.texts.first().pk}"]
    for page in pages:
        forms = re.findall(r"<form.*?</form>", as_owner.get(f"/corpora/weather~owner/{page}").text, re.DOTALL)
        checked = [form.partition(">")[0] for form in forms if 'name="revision"' in form]
        assert checked and all('autocomplete="off"' in tag for tag in checked)


def test_two_people_save_one_view(corpus, as_owner):
    api, pages = f"{API}/views/Learners", "/corpora/weather~owner/views"
    read = as_owner.put(api, {"top": 5, "default": True}, JSON).json()
    address = f"{pages}/edit?view=Learners"
    mine = {"name": "Learners", "default": "on", "top": 9, "revision": revisions(as_owner.get(address))}
    link = re.search(
        r'/(views/edit[^"]*)">Change', as_owner.get("/corpora/weather~owner/sketch?word=rain").text
    )[1]
    theirs = {"top": 5, "default": True, "measure": "mi", "columns": {"NOUN": [{"type": "adj-n"}]}}
    saved = as_owner.put(api, theirs, JSON).json()

    refused = as_owner.post(address, mine)
    assert f'href="{address}">Drop mine' in refused.text
    assert "top=" not in link  # or an older sketch would fill the form with the settings of its time
    assert "measure is now “mi”; the choice of columns for NOUN is different." in refusal(refused)
    assert re.search(r'name="top"[^>]* value="9"', refused.text)
    assert as_owner.put(api, read | {"top": 7}, JSON).status_code == 409
    assert as_owner.delete(f"{api}?revision={read['revision']}").status_code == 409
    as_owner.post(f"{pages}/delete", {"name": "Learners", "revision": revisions(refused)[0]})
    assert as_owner.get(f"{API}/views").json() == [saved]

    for _ in ("a click", "and its double"):
        assert as_owner.post(address, mine | {"revision": revisions(refused)}).status_code == 302
    assert [(view["top"], view["measure"]) for view in as_owner.get(f"{API}/views").json()] == [(9, "")]


def test_example_settings_from_an_older_page_are_refused(corpus, as_owner):
    api, address = f"{API}/example-settings", reverse("concordance-settings", args=[corpus.name])
    read = as_owner.get(api).json()
    mine = read["weights"] | {"words": "snow", "revision": revisions(as_owner.get(address))}
    as_owner.put(api, {"blocklist": ["acid", "raw"]}, JSON)
    refused = as_owner.post(address, mine)
    assert "the blocklist is now “acid, raw”." in refusal(refused)
    assert as_owner.put(api, read, JSON).status_code == 409
    assert as_owner.post(address, mine | {"revision": revisions(refused)}).status_code == 302
    assert as_owner.get(api).json()["blocklist"] == ["snow"]


def test_an_older_page_does_not_make_a_corpus_public_again(corpus, as_owner):
    address = "/corpora/weather~owner/settings"
    as_owner.patch(API, {"public": True}, JSON)
    mine = {"visibility": "public", "revision": revisions(as_owner.get(address))}
    as_owner.patch(API, {"public": False}, JSON)
    refused = as_owner.post(address, mine, follow=True)
    assert "the corpus is now “private”" in refused.text and not as_owner.get(API).json()["public"]
    as_owner.post(address, mine | {"revision": revisions(refused)})
    assert as_owner.get(API).json()["public"]
