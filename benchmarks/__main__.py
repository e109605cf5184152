"""Runs the speed benchmarks, and prints each figure as a ratio to a baseline from the same run."""

import platform
import tempfile
from pathlib import Path

import click
import psutil

from benchmarks import chores, crowd, importing, latency, lists, readers, workers
from benchmarks.harness import grown, settle, shared_folder
from corpora.base.machine import cores
from tests.support.server import Collex

PARTS = ["import", "lookups", "crowd", "chores", "lists", "parsing"]


@click.command(help=f"{__doc__} PARTS are some of: {', '.join(PARTS)}. Nothing else should run meanwhile.")
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--tokens", default=10_000_000, help="The medium corpora's size. The large one has ten times it."
)
@click.option("--seed", default=7)
@click.option("--work", type=click.Path(path_type=Path), help="Keep the grown corpora here for the next run.")
def main(parts: tuple[str, ...], tokens: int, seed: int, work: Path | None) -> None:
    wanted = set(parts or PARTS)
    print(f"{cores()} cores ({platform.machine()}), {psutil.virtual_memory().total / 2**30:.0f} GB of memory")
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        folder = Path(scratch).resolve()
        work = work.resolve() if work else folder
        if wanted - {"parsing"}:
            # The first thesaurus would have a worker fetch and run the encoder, amid the timings.
            with Collex(folder / "collex", COLLEX_ENCODER="none") as collex:
                _parsed_corpora(collex, wanted, work, tokens, seed)
        if "parsing" in wanted:
            with Collex(folder / "parsing") as collex:
                collex.run("corpora")
                workers.by_command(collex, work, tokens // 25)
            workers.published_shapes(folder)
            workers.scaling(folder, work, tokens // 40)


def _parsed_corpora(collex: Collex, wanted: set[str], work: Path, tokens: int, seed: int) -> None:
    files = {"web": grown(work, "ewt", tokens, seed), "textbooks": grown(work, "academic", tokens, seed + 1)}
    large = grown(work, "academic", 10 * tokens, seed + 2)
    collex.run("models", "add", shared_folder() / "models/stanza")
    collex.run("corpora")  # makes the cluster, which happens once in an installation's life
    runs = {"small": importing.add(collex, "small", shared_folder() / "data/ewt.conllu.xz")}
    reading = {name: importing.reading_seconds(file) for name, file in files.items() if "import" in wanted}
    if "import" in wanted:
        runs |= {
            name: importing.by_command(collex, name, files[name], tokens, reading[name]) for name in files
        }
        runs["large"] = importing.at_scale(collex, "large", large, 10 * tokens, runs["textbooks"])
        readers.measure(tokens / reading["textbooks"])
    else:
        runs |= {name: importing.add(collex, name, file) for name, file in (files | {"large": large}).items()}
    if "chores" in wanted:
        chores.start_up(collex, "large")

    server = collex.serve("--workers", str(cores()))
    server.create_administrator()
    settle(collex)
    if "import" in wanted:
        importing.by_upload(server, "uploaded", files["web"], reading["web"])
        importing.by_api(server, "sent", files["web"], reading["web"])
    if "lookups" in wanted:
        server = latency.restarted(server, "--workers", str(cores()))
        for corpus in ("web", "large"):
            latency.first_visit(server.url, corpus)
            if corpus == "large":
                lists.terms(server, corpus, "web", runs[corpus].seconds)
            latency.sketches(server, corpus)
            latency.views(server.url, corpus)
            latency.slices(server.url, corpus)
    if "crowd" in wanted:
        crowd.measure(server, "large", work)
    if "chores" in wanted:
        chores.backup(collex, collex.folder, sum(run.seconds for run in runs.values()))
        for corpus in ("small", "large"):
            chores.measure(server, corpus, runs[corpus].seconds)
    if "lists" in wanted:  # Last, since dates give every later build more to prepare.
        lists.give_years(server, "large", collex.folder)
        lists.trends(server, "large", runs["large"].seconds)
        latency.time_lines(server.url, "large")


if __name__ == "__main__":
    main()
