"""Builds a corpus from local sites by seed words, looks for a word there, and times many slow hosts.

It connects to nothing but the servers that it starts on the loopback.
"""

import json
import lzma
import random
import re
import tempfile
import time
import urllib.request
from collections import Counter
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path

import click

from benchmarks.harness import heading, raw_texts, report, shared_folder
from tests.support.server import Collex, wait_for
from tests.support.sites import Site, answer, search_services

SEEDS = "cell energy market government society behavior court theory example process system people".split()  # noqa: SIM905
HOSTS, HEADWORDS = 20, 100
_SENTENCES = (
    "Our editors recommend these popular stories. Readers make important decisions with our free guide. "
    "Get instant access to new courses and take a big step."
)
# Sites differ in how much their markup says. The last has neither telling elements nor telling names.
_LAYOUTS = [
    "<header><nav>{menu}</nav></header><main><article>{text}</article></main><aside>{extra}</aside>"
    "<footer>{legal}</footer>",
    '<div id="menu">{menu}</div><div class="cookie-banner">We use cookies to improve your experience.</div>'
    '<div class="content">{text}</div><div class="sidebar">{extra}</div><div class="footer">{legal}</div>',
    "<table><tr><td>{menu}</td><td>{text}</td></tr></table><div>{menu}</div><div>{legal}</div>",
]
_JOBS = "from corpora.models import Job; print(*Job.objects.filter(kind__contains='prepare'))"
_TOP_TENS = """
import json, sys
from django.test import Client
from corpora.models import Corpus
Corpus.objects.update(public=True, visitor_budget=False)
def rows(corpus, word):
    asked = {"word": word, "top": 10}
    sketch = Client(SERVER_NAME="localhost").get(f"/api/v1/corpora/{corpus}/sketch", asked).json()
    return [
        [word, column["type"], column["role"], column.get("preposition"), item["word"], item["pos"]]
        for column in sketch.get("columns", []) for item in column["items"][:10]
    ]
print(json.dumps([[row for word in sys.argv[1:] for row in rows(name, word)] for name in ("clean", "web")]))
"""


def page(title: str, text: str, layout: str) -> str:
    def paragraphs(text: str) -> str:
        escaped = text.replace("&", "&amp;").replace("<", "&lt;")
        return "".join(f"<p>{line}</p>" for line in escaped.splitlines() if line.strip())

    links = "".join(f'<li><a href="/{n}">Read the latest news about our services</a></li>' for n in range(12))
    body = layout.format(
        menu=f"<ul>{links}</ul>",
        text=paragraphs(text),
        extra=paragraphs(_SENTENCES),
        legal=paragraphs("All rights reserved. Please read our privacy policy."),
    )
    return f"<!DOCTYPE html><html><head><title>{title}</title></head><body>{body}</body></html>"


def foreign_texts(count: int) -> list[str]:
    found = []
    for path in sorted(shared_folder().glob("data/**/*.conllu.xz")):
        if re.search(r"(?<![a-z])(de|fr|es|german|french|spanish)(?![a-z])", path.name):
            with lzma.open(path, "rt", encoding="utf-8") as file:
                lines = [line[9:].strip() for line in file if line.startswith("# text = ")][: 10 * count]
            found += ["\n".join(lines[at : at + 30]) for at in range(0, len(lines), 30)]
    return found[:count]


def slowly(html: str, seconds: float) -> object:
    return lambda request: time.sleep(seconds) or html


def sketches(collex: Collex, sites: list[Site], words: int) -> None:
    heading("From seed words to sketches")
    chance, seeds = random.Random(7), re.compile(rf"(?i)\b({'|'.join(SEEDS)})\b")
    records = map(json.loads, raw_texts(collex.folder, words)[0].read_text("utf-8").splitlines())
    texts = [record["text"] for record in records if seeds.search(record["text"])]
    index, kinds, places = {}, {}, cycle(zip(sites[1:], cycle(_LAYOUTS), strict=False))

    def publish(kind: str, text: str, searched: str = "", delay: float = 0) -> None:
        (site, layout), path = next(places), f"/{kind}-{len(index)}"
        html = page(f"Page {len(index)}", text, layout)
        site.pages[path] = slowly(html, delay) if text else answer(status=chance.choice([404, 410, 500]))
        index[site.url + path], kinds[site.url + path] = searched or text, kind

    for number, text in enumerate(texts):
        publish("text", text, delay=0 if number % 15 else 5)
        if number % 5 == 0:
            publish("copy", text)
        if number % 5 == 1:
            publish("near-copy", f"Reprinted with kind permission.\n{text}\nPlease leave a comment below.")
        if number % 8 == 0:
            publish("dead", "", text)
    for text in foreign_texts(len(texts) // 5):
        publish("foreign", text, " ".join(SEEDS))
    sites[0].pages |= search_services(index)

    (clean := collex.folder / "clean.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in texts))
    collex.run("web", "--service", "searxng", "--searxng", f"{sites[0].url}/search")
    done = collex.run("harvest", "web", "seeds", *SEEDS, "--pages", 1000, "--language", "en", timeout=3600)
    collex.run("add", "clean", clean, "--language", "en", timeout=3600)
    kept = Counter(kinds[line.split("\t")[0]] for line in done.stdout.splitlines())
    print(f"  Published: {dict(Counter(kinds.values()))}\n  Kept: {dict(kept)}", flush=True)

    tagged = (
        line.split("\t")[2:4] for line in collex.run("export", "clean").stdout.splitlines() if "\t" in line
    )
    counts = Counter(lemma.lower() for lemma, tag in tagged if tag in ("NOUN", "VERB", "ADJ"))
    headwords = [word for word, _ in counts.most_common(HEADWORDS)]
    wanted, found = ({*map(tuple, rows)} for rows in json.loads(collex.python(_TOP_TENS, *headwords)))
    detail = (
        f"{len(wanted):,} rows of {HEADWORDS} words, {sum(len(t.split()) for t in texts):,} words of text"
    )
    report(
        "Top-ten rows of the clean texts that the web's have, %",
        100 * len(wanted & found) / len(wanted),
        detail,
        least=95,
    )
    report("And the other way round, %", 100 * len(wanted & found) / len(found), least=95)


def speed(collex: Collex, sites: list[Site], pages: int) -> None:
    heading(f"{pages} pages from each of {HOSTS} hosts, which take 200 ms to answer")
    texts = raw_texts(collex.folder, 500 * pages * HOSTS)[0].read_text("utf-8").splitlines()
    passages = (
        " ".join(json.loads(line)["text"].split()[at : at + 300])
        for at in range(0, 3000, 300)
        for line in texts
    )
    passages = (passage for passage in passages if len(passage) > 1000)
    for site in sites:
        site.pages |= {f"/{n}": page("A page", next(passages), _LAYOUTS[0]) for n in range(pages)}
    urls = [f"{site.url}/{n}" for site in sites for n in range(pages)]
    start, direct = time.perf_counter(), urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for url in urls:
        direct.open(url).close()
    one_by_one = time.perf_counter() - start
    for site in sites:
        site.requests.clear()
    done = collex.run("harvest", "many", "pages", *urls, "--review", "--language", "en")
    times = [request.at for site in sites for request in site.requests]
    seconds = max(times) + 0.2 - min(times)
    detail = f"{seconds:.1f} s against {one_by_one:.1f} s; {len(done.stdout.splitlines())} pages kept"
    report("A harvest against one page after another", one_by_one / seconds, detail, least=10)


def look(collex: Collex, sites: list[Site]) -> None:
    heading("Looking on the web for “decision”, which the corpus lacks")
    with lzma.open(shared_folder() / "data/ewt.conllu.xz", "rt", encoding="utf-8") as file:
        sentences = [each for each in file.read().split("\n\n") if "decision" not in each.lower()]
    (thin := collex.folder / "thin.conllu").write_text("\n\n".join(sentences), "utf-8")
    collex.run("add", "thin", thin, "--language", "en")
    records = map(json.loads, raw_texts(collex.folder, 10**7)[0].read_text("utf-8").splitlines())
    index = {}
    for number, (record, site) in enumerate(zip(records, cycle(sites[1:]), strict=False)):
        site.pages[path := f"/section-{number}"] = page("A page", record["text"], _LAYOUTS[number % 3])
        index[site.url + path] = record["text"]
    sites[0].pages |= search_services(index)
    collex.run("web", "--service", "searxng", "--searxng", f"{sites[0].url}/search")
    server = collex.serve()
    team, api = server.create_administrator(), "/api/v1/corpora/thin/web-sketch"
    wait_for(lambda: not collex.python(_JOBS).strip(), 600)

    def sketch() -> dict:
        time.sleep(0.2)
        return team.get(api, params={"word": "decision"}).json()

    for worker in ("A worker that must first load the parser", "One that has it"):
        start = time.perf_counter()
        team.post(api, json={"word": "decision", "again": True}).raise_for_status()
        wait_for(lambda: sketch()["columns"])
        first = time.perf_counter() - start
        wait_for(lambda: sketch()["look"]["state"] != "fetching", 600)
        detail = f"all {sketch()['pages']} pages after {time.perf_counter() - start:.0f} s"
        report(f"{worker}: first rows, s", first, detail, most=10)
    (verbs,) = (each["items"] for each in sketch()["columns"] if each["type"] == "v-n")
    row = {"word": "decision", "type": "v-n", "collocate": "make", "top": 1000}
    lines = team.get(f"{api}/sentences", params=row).json()["lines"]
    print("  Its verbs:", ", ".join(f"{each['word']} {each['cofreq']}" for each in verbs[:6]))
    linked = sum("".join(each["text"].split()) in "".join(index[each["source"]].split()) for each in lines)
    report("Sentences with “make” that are on their page, %", 100 * linked / len(lines), f"of {len(lines)}")
    server.stop()


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["sketches", "speed", "look"]))
@click.option("--words", default=150_000, help="Of the texts on the sites.")
@click.option("--pages", default=15, help="From each slow host.")
def main(parts: tuple[str, ...], words: int, pages: int) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        collex = stack.enter_context(Collex(folder, COLLEX_INTERNET="off", COLLEX_ENCODER="none"))
        quick, slow = ([stack.enter_context(Site(delay=delay)) for _ in range(HOSTS)] for delay in (0, 0.2))
        collex.run("models", "add", shared_folder() / "models/stanza")
        hosts = " ".join(site.host for site in quick + slow)
        collex.run("web", "--on", "--intranet", hosts, "--mediawiki", f"{quick[0].url}/api.php")
        if "speed" in parts or not parts:
            speed(collex, slow, pages)
        if "sketches" in parts or not parts:
            sketches(collex, quick, words)
        if "look" in parts or not parts:
            look(collex, slow)


if __name__ == "__main__":
    main()
