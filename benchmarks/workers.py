"""Raw text from end to end: by command against stock Stanza, and with one and two separate workers."""

import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks import parsing
from benchmarks.harness import await_ready, cpu_seconds, heading, raw_texts, report, shared_folder, timed
from tests.support.outside_servers import outside_servers
from tests.support.server import Collex, Visitor


def by_command(collex: Collex, work: Path, words: int) -> None:
    heading("Parsing raw text")
    figures = parsing.measure(shared_folder())
    stock = figures["runs"].pop("stock")
    for precision, run in figures["runs"].items():
        report(
            f"the parser alone in {precision}: rate / stock Stanza's",
            run["ratio"],
            f"{run['words_per_second']:,.0f} words/s",
        )
        losses = {column: stock[column] - run[column] for column in ("upos", "lemma", "las")}
        scores = ", ".join(f"{column} {run[column]:.2f} ({stock[column]:.2f})" for column in losses)
        report("  its largest loss of accuracy", max(0, *losses.values()), scores, most=0.2)
    path, count = raw_texts(work, words)
    run = timed(collex, "add", "raw", path, "--language", "en", "--model", shared_folder() / "models/stanza")
    rate, stock_rate = count / run.seconds, stock["words_per_second"]
    detail = f"{rate:,.0f} and {stock_rate:,.0f} words/s; {count:,} words"
    report("collex add, all included: rate / stock Stanza's", rate / stock_rate, detail, least=3)


def published_shapes(folder: Path) -> None:
    heading("The shapes of Stanza's published models, with random weights: rate / stock Stanza's")
    for package, character_models in (("default_fast", False), ("default", True)):
        rates = parsing.with_published_shapes(
            shared_folder(), folder / package, character_models=character_models
        )
        stock, _ = rates.pop("stock")
        for precision, (rate, ratio) in rates.items():
            report(f"{package} in {precision}", ratio, f"{rate:,.0f} and {stock:,.0f} words/s", least=3)


def _parse(editor: Visitor, name: str, path: Path) -> float:
    editor.post("/api/v1/corpora", json={"name": name, "language": "en"}).raise_for_status()
    start = time.perf_counter()
    with path.open("rb") as file:
        editor.post(f"/api/v1/corpora/{name}/files", files={"files": file}).raise_for_status()
    await_ready(editor, name)
    return time.perf_counter() - start


def scaling(folder: Path, work: Path, words: int) -> None:
    heading("Workers that share only PostgreSQL and Redis")
    (path, count), (warm_up, _) = raw_texts(work, words), raw_texts(work, 30_000)
    with outside_servers(folder / "servers") as (urls, postgres), ExitStack() as stack:
        web, *workers = (stack.enter_context(Collex(folder / name, **urls)) for name in ("web", "one", "two"))
        editor, seconds = web.serve("--workers", "0").create_administrator(), []
        for number, worker in enumerate(workers, start=1):
            worker.run("models", "add", shared_folder() / "models/stanza")
            worker.start("worker", "--workers", "1")
            _parse(editor, f"warm-up {number}", warm_up)
            before = cpu_seconds(postgres)
            seconds.append(_parse(editor, f"timed {number}", path))
            busy = (cpu_seconds(postgres) - before) / seconds[-1] / number
        report(
            "rate of two / that of one",
            seconds[0] / seconds[1],
            f"{seconds[1]:.1f} s, {seconds[0]:.1f} s; {count:,} words",
        )
        report("PostgreSQL's load per worker, in percent of a core", 100 * busy, "asked for progress too")
