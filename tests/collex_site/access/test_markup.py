"""Whatever users name or write stays text, on every page, fragment and chart."""

import csv
import io
import re

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template import engines
from django.test import Client
from django.test.client import MULTIPART_CONTENT
from lxml import html

from collex_site.accounts.tokens import create_token
from collocations.entries.remarking import Written, set_remarks
from collocations.entries.style import Naming, Style, save_style
from collocations.queries.options import SketchOptions
from collocations.saved_views.saving import save_view
from corpora.models import Corpus, Membership, Role
from tests.collex_site.access.walk import Visitor, routes
from tests.support.corpus import conllu, make_corpus, run_jobs

KINDS = """seed title
corpus database view owner editor text file field value noun other adjective verb preposition
relation label sense wording example source comment note gold missed token typed usage remark heading
dictionary introduction credits"""
# Each leaves an attribute in either kind of quotes, and opens an element.
MARKUP = {kind: f"{kind[0]}\"'><xss-{kind}>&" for kind in KINDS.split()}
NOUN, OTHER, ADJECTIVE, TYPED = (MARKUP[kind] for kind in ("noun", "other", "adjective", "typed"))
ROW = {"word": NOUN, "pos": "NOUN", "type": "adj-n", "collocate": ADJECTIVE}
TYPES = [
    {"key": "adj-n", "label": MARKUP["label"], "rules": ["NOUN amod> ADJ"]},
    {"key": "v-n", "label": MARKUP["label"] + "2", "rules": ["NOUN <obj VERB"]},
]
_FIELDS = "word other q name text note username key value to_word words pattern starts headword min_freq"
QUERIES = [
    ROW | {"other": OTHER, "headword": NOUN, "show": "all", "base": 3},
    ROW | {"database": MARKUP["database"], "view": MARKUP["view"], "against": "default"},
    {"word": NOUN, "type": "", "collocate": "", "group": 1, "field": MARKUP["field"], "base": 3, "other": 2},
    ROW | {"view": "plot", "where": f"{MARKUP['field']}={MARKUP['value']}", "near": MARKUP["verb"]},
    {"word": "", "pos": "", "type": "", "collocate": "", "q": NOUN},
    {"word": NOUN[:-1], "type": "", "collocate": ""},
]
REFUSED = dict.fromkeys(_FIELDS.split(), TYPED) | {"preview": "", "revision": TYPED}


def texts():
    def sentence(noun, adjective):
        return (
            f"We/PRON/2/nsubj {MARKUP['verb']}/VERB/0/root {adjective}/ADJ/4/amod {noun}/NOUN/2/obj "
            f"{MARKUP['preposition']}/ADP/6/case {OTHER}/NOUN/4/nmod "
            f"so/ADV/2/{MARKUP['relation']} ./PUNCT/2/punct"
        )

    sentences = [sentence(noun, each) for noun in (NOUN, OTHER) for each in (ADJECTIVE, ADJECTIVE, "wet")]
    metadata = {MARKUP["field"]: MARKUP["value"]}
    return "".join(
        conllu(*sentences[start:], text=f"{MARKUP['text']}{start}", **metadata) for start in range(3)
    )


def gold_list():
    rows = [("headword", "collocate"), (NOUN, ADJECTIVE), (NOUN, MARKUP["missed"]), (OTHER, "wet")]
    csv.writer(table := io.StringIO()).writerows(rows)
    return SimpleUploadedFile(f"{MARKUP['gold']}.csv", table.getvalue().encode())


@pytest.fixture
def world(transactional_db):
    owner, editor = User.objects.create_superuser(MARKUP["owner"]), User.objects.create_user(MARKUP["editor"])
    files = {f"{MARKUP['file']}.conllu": texts(), f"{MARKUP['file']}.docx": b"PK broken"}
    corpus = make_corpus(files, "plain", owner=owner)
    Membership.objects.create(corpus=corpus, user=editor, role=Role.EDITOR)
    create_token(owner, MARKUP["token"])

    def post(path, kind="application/json", user=owner, **body):
        (client := Client()).force_login(user)
        response = client.post(f"/api/v1/corpora/plain/{path}", body, kind)
        assert response.status_code < 300, response.text
        return response.json()

    post("databases", name=MARKUP["database"], types=TYPES, where={MARKUP["field"]: [MARKUP["value"]]})
    post("corrections", word="so", to_word=TYPED)
    run_jobs()
    save_view(corpus, MARKUP["view"], SketchOptions(word="", top=5), {}, default=False)
    post("headwords", text=f"{NOUN}\n{OTHER}", assignee=editor.username)
    post("examples", **ROW, text=MARKUP["example"], source=MARKUP["source"])
    post("judgements", **ROW, verdict="accept", comment=MARKUP["comment"])
    post("term-judgements", term=NOUN, verdict="accept", comment=MARKUP["comment"])
    for user, verdict in ((owner, "accept"), (editor, "reject")):
        post("judgements", user=user, **ROW | {"collocate": "wet"}, verdict=verdict)
    post("collocations", word=NOUN, pos="NOUN", wording=MARKUP["wording"])
    post("senses", word=NOUN, pos="NOUN", label=MARKUP["sense"])
    style = {"headings": [{"kind": "adj-n:base", "text": MARKUP["heading"]}]}
    save_style(corpus, Style.model_validate(style), [Naming(name=MARKUP["usage"])], None)
    remarks = Written(labels=[MARKUP["usage"]], note=MARKUP["remark"], see=[OTHER])
    set_remarks(corpus, owner, (NOUN, "NOUN"), NOUN, None, None, None, remarks)
    post("drafting")
    run_jobs()
    corpus.headwords.update(status="done")
    front = {name: MARKUP[name] for name in ("introduction", "credits")}
    post("dictionary/editions", title=MARKUP["dictionary"], slug="primer", **front)
    post("invitations", role="reader", note=MARKUP["note"])
    gold = post("lab/gold", MULTIPART_CONTENT, file=gold_list())["id"]
    run = post("lab/runs", gold=gold, databases=["default", MARKUP["database"]], measures=["mi"])["id"]
    post("lab/rankers", gold=gold)
    run_jobs()
    harvest = corpus.harvests.create(kind="seeds", lines=[MARKUP["seed"]], size=9, state="fetched")
    page = {"url": f"https://a.example/{TYPED}", "title": MARKUP["title"], "site": TYPED}
    harvest.pages.create(url=page["url"], state="kept", metadata=page, text=TYPED)
    Corpus.objects.update(name=MARKUP["corpus"])
    return owner, {
        "web": harvest.pk,
        "texts": corpus.texts.earliest("pk").pk,
        "runs": run,
        "databases": MARKUP["database"],
    }


def faults_in(page):
    yield from (f"{kind} arrives as markup" for kind in re.findall(r"<xss-(\w+)", page, re.IGNORECASE))
    yield from (f"{kind} is escaped twice" for kind in re.findall(r"&amp;lt;xss-(\w+)", page, re.IGNORECASE))
    if "xss" in page:
        names = {name for element in html.document_fromstring(page).iter("*") for name in element.attrib}
        yield from (f"{name} has left its attribute" for name in names if "xss" in name)
    if re.search(r"&lt;/(a|b|bdi|button|div|li|mark|option|span|svg|td)&gt;", page):
        yield "Collex's own HTML is escaped"


@pytest.mark.slow
def test_markup_stays_text_on_every_page(world):
    owner, ids = world
    whole, fragments = Visitor(owner), Visitor(owner, htmx=True)
    requests = [(whole, "GET", query) for query in QUERIES] + [(fragments, "GET", QUERIES[0])]
    requests += [(whole, "GET", REFUSED), (whole, "POST", REFUSED), (fragments, "POST", REFUSED)]
    faults, shown = set(), set()
    for route in routes():
        if route.startswith(("api/", "bonito/", "/ca/", "accounts/logout")):
            continue
        for visitor, method, query in requests:
            answer = visitor.ask(method, route, MARKUP["corpus"], ids, **query)
            if answer.status >= 500:
                faults.add(f"{method} {route}: {answer.status}")
            elif answer.content_type.startswith(("text/html", "image/svg")):
                faults |= {f"{method} {route}: {fault}" for fault in faults_in(answer.text)}
                shown |= set(re.findall(r"&lt;xss-(\w+)", answer.text))
    assert sorted(faults) == []
    assert MARKUP.keys() - shown == set(), "No page shows these, so they are not tested."


def test_a_template_cannot_print_a_method_that_it_forgot_to_call():
    with pytest.raises(TypeError, match=r"prints str\.strip without calling it"):
        engines["jinja2"].from_string("{{ word.strip }}").render({"word": "rain"})
