"""With a real server and worker: the manual's examples, the log, and a team in Chromium."""

import json
import logging
import re
import socket
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from collex_site.logs import Discreet
from tests.collex_site.access.support import DEMO
from tests.support.server import ADMINISTRATOR, PASSWORD, ROOT, wait_for


@pytest.fixture(scope="module")
def token(server):
    return server.collex.run("token", ADMINISTRATOR).stdout.strip()


def test_the_manuals_examples_go_from_a_file_to_an_entry_with_a_token_alone(server, token, tmp_path):
    script = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL))
    (tmp_path / "texts.conllu").write_bytes(DEMO.read_bytes())
    environment = server.collex.environment | {"COLLEX": server.url, "TOKEN": token, "no_proxy": "*"}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stdout[-500:] + done.stderr
    assert '"measure":"log-dice","database":"classic"' in done.stdout
    assert re.search(r"collocation: make\b.*decision", (tmp_path / "decision.nvh").read_text())
    viewed = server.collex.run("sketch", "minutes", "decision", "--view", "team", "--json").stdout
    assert json.loads(viewed)["database"] == "classic"


def test_a_key_in_an_address_stays_out_of_the_log(server, token):
    assert "error" not in server.get("//ca/api/corpora", auth=(ADMINISTRATOR, token)).json()
    # The older Lexonomy does not escape a user name, and the web server quotes a request that it cannot read.
    address = urlsplit(server.url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(f"GET /bonito/run.cgi/thes?username=A B&api_key={token} HTTP/1.1\r\n\r\n".encode())
        connection.recv(1000)
    server.expect(r"api_key=\[hidden\]")
    assert token[7:] not in server.output


def test_the_log_hides_secrets_in_tracebacks_too():
    secret = "collex_" + "5e" * 24
    error = ValueError(f"/accounts/invitation/{secret}/ /accounts/reset/MQ/abc-123/ ?api_key=old&format=json")
    line = Discreet().format(logging.makeLogRecord({"msg": "failed", "exc_info": (ValueError, error, None)}))
    assert line.endswith(
        "/accounts/invitation/[hidden]/ /accounts/reset/[hidden] ?api_key=[hidden]&format=json"
    )


def row(page, word):
    return page.locator(".column tr").filter(has=page.get_by_role("link", name=word, exact=True)).first


def test_three_accounts_from_invitation_to_exported_entry(server, page, browser, browser_errors):
    expect.set_options(timeout=60_000)
    server.collex.run("add", "dictionary", DEMO, "--language", "en")
    url = f"{server.url}/corpora/dictionary"
    server.sign_in_page(page)

    def invited(name, role):
        page.goto(f"{url}/settings")
        page.get_by_role("link", name="Share, invite or hand over").click()
        page.get_by_label("For whom").fill(name)
        page.locator("form:has([name=note]) select").select_option(role)
        page.get_by_role("button", name="Make a link").click()
        own = browser.new_page()
        own.set_default_timeout(60_000)
        own.on("pageerror", lambda error: browser_errors.append(str(error)))
        own.goto(page.get_by_label("To copy").input_value())
        for field, value in {"username": name, "password1": PASSWORD, "password2": PASSWORD}.items():
            own.fill(f"[name={field}]", value)
        own.get_by_role("button", name="Create account").click()
        expect(own.get_by_text(f"You have joined “dictionary” as {role}.")).to_be_visible()
        return own

    editor, lexicographer = invited("chief", "editor"), invited("drafter", "lexicographer")

    # The editor fixes the settings: five rows, with the verbs first and no adjectives.
    editor.goto(f"{url}/sketch?word=decision&top=5")
    editor.locator(".view-menu summary").click()
    editor.get_by_role("link", name="Save as a new view").click()
    nouns = editor.locator("[data-tag=NOUN] li")
    nouns.locator("[value='NOUN:base:adj-n']").uncheck()
    for _ in range(3):
        nouns.filter(has=editor.locator("[value='NOUN:base:v-n']")).locator("[data-move=up]").press("Enter")
    editor.get_by_role("button", name="Save view").click()
    expect(editor.get_by_text("team's default", exact=True)).to_be_visible()

    # The lexicographer comes from a link in Lexonomy, departs from the view, and returns.
    lexicographer.goto(f"{server.url}/#wordsketch?corpname=dictionary&lemma=decision&showresults=1")
    expect(lexicographer.locator(".column").first).to_have_attribute("data-type", "v-n")
    expect(lexicographer.locator(".column[data-type=adj-n]")).to_have_count(0)
    expect(lexicographer.get_by_role("link", name="Correct", exact=True)).to_have_count(0)
    lexicographer.get_by_role("button", name="Settings").click()
    lexicographer.fill("[name=top]", "15")
    lexicographer.press("[name=top]", "Tab")
    lexicographer.wait_for_url("**top=15")
    lexicographer.get_by_role("link", name="Back to the team's view").click()
    expect(lexicographer.locator("[name=top]")).to_have_value("5")

    def judge(judging, word, verdict):
        row(judging, word).get_by_role("button", name=verdict).click()
        expect(judging.locator(".saving")).to_have_text(f"Saved: {word}")

    judge(lexicographer, "make", "Accept")
    judge(lexicographer, "reach", "Accept")
    row(lexicographer, "make").locator("td:nth-child(2) a").click()
    example = lexicographer.locator("#panel input.tick").first
    example.check()
    decided = f"{server.url}/api/v1/corpora/dictionary/entries?word=decision"
    wait_for(lambda: '"text"' in lexicographer.request.get(decided).text(), what="the example")
    page.goto(f"{url}/sketch?word=decision")
    judge(page, "reach", "Reject")

    # The editor sees where the two differ, settles it, and exports.
    editor.goto(f"{url}/entries/decisions")
    expect(editor.locator("#decisions")).to_contain_text("drafter")
    editor.get_by_role("button", name="Reject").click()
    expect(editor.get_by_text("Nothing is left to settle")).to_be_visible()
    editor.goto(f"{url}/entries/entry?word=decision")
    editor.get_by_text("Export", exact=True).click()
    with editor.expect_download() as download:
        editor.get_by_role("button", name="NVH").click()
    exported = download.value.path().read_text()
    (collocation,) = re.findall(r"collocation: (.*)", exported)
    assert re.fullmatch(r"make\b.*decision", collocation)
    assert "decision" in re.search(r"example: (.*)", exported)[1]
