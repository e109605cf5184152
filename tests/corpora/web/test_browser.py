"""The corpus pages in Chromium, with a real worker and a real parser."""

import re

import pytest
from playwright.sync_api import expect

from tests.corpora.web.conftest import DECISION, TWO_TEXTS
from tests.support.corpus import conllu
from tests.support.model_server import ModelServer
from tests.support.server import Collex, wait_for
from tests.support.tiny_model import TEXT, tiny_model

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def models():
    with ModelServer(tiny_model()) as source:
        yield source


@pytest.fixture(scope="module")
def site(tmp_path_factory, models):
    """A server of its own, since it downloads a model and is restarted."""
    with Collex(tmp_path_factory.mktemp("corpus-pages"), **models.environment) as installation:
        running = installation.serve()
        running.create_administrator()
        yield running


@pytest.fixture
def form(site, page):
    site.sign_in_page(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("text=New corpus")
    return page


def drop(page, *paths):
    """As from a file manager."""
    box, devtools = page.locator("#drop").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
        devtools.send("Input.dispatchDragEvent", event)


def expect_texts(page, count):
    expect(page.locator("#size dd").last).to_have_text(f"{count:,}")
    expect(page.locator("#corpus .badge")).to_have_text("Ready")


def test_a_visitor_reaches_the_demo_in_one_click(site, page):
    page.goto(site.url)
    page.click("text=Open the sketch of")
    expect(page.locator("#result")).to_contain_text("reach")


def test_raw_text_from_paste_to_deletion(site, models, form):
    models.fault = "missing"
    form.click("text=Paste a text")
    form.fill("[name=text]", TEXT)
    expect(form.locator("#preview")).to_contain_text("The committee made a final decision.")
    expect(form.locator("#models")).to_contain_text("Time for some")
    form.fill("#name", "pasted")
    form.click("#start")
    expect(form.locator("#status h2")).to_contain_text("Parsing has to wait")
    expect(form.locator("#status .notice")).to_contain_text("model")
    models.fault = None
    form.click("button:text-is('Try again')")
    expect_texts(form, 1)

    # Far more than is parsed before the test cancels it.
    form.click("text=Add texts")
    long = "".join(f"{n}. {TEXT}\n\n" for n in range(10_000)).encode()
    form.set_input_files("#files", {"name": "long.txt", "mimeType": "text/plain", "buffer": long})
    form.click("#start")
    expect(form.locator("#status h2")).to_contain_text("Parsing")
    expect(form.locator("#status")).to_contain_text(" left")
    form.click("#status >> text=Cancel")
    expect(form.locator("#status h2")).to_contain_text("Parsing was cancelled")
    form.click("text=Discard unfinished texts")
    expect_texts(form, 1)
    expect(form.locator("#texts tbody tr")).to_have_count(1)

    form.click("text=Settings")
    form.fill("#name", "Übung 1")
    form.click("text=Rename")
    form.check("[value=public]")
    form.click("form:has([value=public]) button")
    expect(form.locator(".notice")).to_have_text("The corpus is public.")
    assert site.get("/api/v1/corpora/Übung 1/sketch?word=decision").json()["frequency"] == 10
    assert site.collex.run("export", "Übung 1").stdout.startswith("# newdoc id = Pasted on")
    form.click("text=Delete this corpus")
    form.fill("#name", "Übung 1")
    form.click("text=Delete for good")
    expect(form.locator(".notice")).to_contain_text("is deleted")
    assert site.get("/api/v1/corpora/Übung 1").status_code == 404


def test_a_dropped_folder_with_a_malformed_file(form, tmp_path):
    folder = tmp_path / "harvest"
    (folder / "inner").mkdir(parents=True)
    for n in range(300):
        (folder / f"inner/{n}.conllu").write_text(conllu(f"word{n}/NOUN/0/root"))
    (folder / "good.conllu").write_text(TWO_TEXTS)
    (folder / "bad.conllu").write_text(conllu(DECISION, "Lost/VERB/7/root"))
    (folder / "unwanted.conllu").write_text(conllu("No/INTJ/0/root"))
    (folder / ".hidden.txt").write_text("Not a text.")
    pieces = []
    form.on("request", lambda request: request.method == "PATCH" and pieces.append(request))
    drop(form, folder)
    expect(form.locator("#sending")).to_have_text("303 files received")
    assert len(pieces) == 2
    expect(form.locator("#name")).to_have_value("harvest")
    form.click("[aria-label='Remove harvest/inner/0.conllu']")
    form.click("#start")
    expect_texts(form, 303)
    expect(form.locator("#report")).to_contain_text("harvest/bad.conllu, line 7: the head 7")

    form.fill("[name=q]", "fiction")
    expect(form.locator("#texts tbody th")).to_have_text(["Été"])
    form.check("#tick-all")
    form.click("#remove-ticked")
    expect_texts(form, 302)


def test_an_upload_survives_a_dropped_connection_a_restart_and_a_reload(site, form, browser_errors, tmp_path):
    path = tmp_path / "large.conllu"
    path.write_text(conllu(*[DECISION] * 110_000))
    offsets, online = [], []

    def line(route):
        if route.request.method == "PATCH":
            offset = int(route.request.headers["upload-offset"])
            if offset and not online:
                return route.abort("connectionreset")
            offsets.append(offset)
        return route.continue_()

    form.route("**/uploads/*", line)
    form.set_input_files("#files", path)
    expect(form.locator("#sending")).to_contain_text("The connection is lost")
    expect(form.locator("#preview")).to_contain_text("decision")
    form.reload()
    form.set_input_files("#files", path)
    form.click("#start")
    expect(form.locator("#sending")).to_contain_text("The connection is lost")

    site.stop()
    again = site.collex.start("serve", "--port", site.url.rpartition(":")[2], "--workers", "1")
    wait_for(lambda: "running at" in again.output)
    site.process = again.process
    online.append(True)
    expect_texts(form, 1)
    expect(form.locator("#size dd").first).to_have_text("550,000")
    assert offsets.count(0) == 1
    assert all(re.search("net::ERR_|htmx:(sendError|afterRequest)", error) for error in browser_errors)
    browser_errors.clear()


# The second piece leaves only after the third: some milliseconds later, or once that has been answered.
HOLD_SECOND_PIECE = """(milliseconds) => {
  const send = XMLHttpRequest.prototype.send;
  let [count, held] = [0, null];
  window.statuses = [];
  XMLHttpRequest.prototype.send = function (body) {
    if (!(body instanceof Blob)) return send.call(this, body);
    this.addEventListener("load", () => statuses.push(this.status));
    if (++count === 2) return (held = () => send.call(this, body));
    if (count === 3) milliseconds ? setTimeout(held, milliseconds) : this.addEventListener("load", held);
    return send.call(this, body);
  };
  performance.now = () => 0; // The line counts as quick, however busy the machine is.
}"""


@pytest.mark.parametrize(("delay", "statuses"), [(300, [204] * 3), (0, [204, 409, 204, 204])])
def test_a_piece_that_overtakes_another_waits_or_is_sent_again(
    form, browser_errors, tmp_path, delay, statuses
):
    path = tmp_path / f"overtaken-{delay}.conllu"
    path.write_text(conllu(*[DECISION] * 110_000))
    form.evaluate(HOLD_SECOND_PIECE, delay)
    form.set_input_files("#files", path)
    expect(form.locator("#sending")).to_have_text("1 file received")
    assert form.evaluate("statuses") == statuses
    form.click("#start")
    expect(form.locator("#size dd").first).to_have_text("550,000")
    assert all("409" in error for error in browser_errors)
    browser_errors.clear()
