"""`collex web` and `collex harvest`."""

import time
from collections import Counter
from typing import IO, TYPE_CHECKING, Any

import click

from collex_site import bootstrap
from collex_site.commands import foreground
from collex_site.commands.corpora import parser_choice
from collex_site.commands.output import json_option, print_json, print_table, progress_bar, tell
from corpora.base.errors import UserError

if TYPE_CHECKING:
    from corpora.harvest.models import Harvest


@click.command()
@click.option("--on/--off", "enabled", default=None, help="Let editors fetch pages and search the web.")
@click.option("--service", type=click.Choice(["mediawiki", "searxng", "brave"]), help="Where searches go.")
@click.option("--mediawiki", metavar="URL", help="The wiki's api.php. {language} stands for the corpus's.")
@click.option("--searxng", metavar="URL", help="SearXNG's address.")
@click.option("--brave", metavar="URL", help="Brave Search's address.")
@click.option(
    "--key-from", type=click.File(), help="A file with Brave Search's key, or - for standard input."
)
@click.option("--intranet", metavar="HOSTS", help="All hosts that are allowed without being public.")
@click.option("--contact", help="An address at which sites can reach you.")
@json_option
def web(key_from: IO[str] | None, as_json: bool, **given: Any) -> None:
    """Show or change whether Collex may use the web.

    While it is on, editors' search words go to the search service, and sites see this server's address.
    """
    bootstrap.start()
    from corpora.harvest.access import AccessChanges, change_access, described

    given = {name: value for name, value in given.items() if value is not None}
    if given := given | ({"key": key_from.read()} if key_from else {}):
        change_access(AccessChanges.of(given).but(**{name: "" for name in given if given[name] == ""}))
    if as_json:
        return print_json(described())
    rows = vars(described()).items()
    return print_table([(name, " ".join(v) if isinstance(v, list) else str(v)) for name, v in rows], left=2)


@click.command()
@click.argument("name", metavar="CORPUS")
@click.argument("kind", type=click.Choice(["seeds", "pages", "site", "feed", "wikipedia"]))
@click.argument("lines", metavar="[WORD|ADDRESS]...", nargs=-1)
@click.option(
    "--list", "listed", type=click.File(encoding="utf-8-sig", errors="replace"), help="More, by line."
)
@click.option("--language", help="A code or a name, such as en or German. A new corpus needs one.")
@click.option("--pages", type=int, help="How many to fetch for seeds or from a site.  [default: 200]")
@click.option("--words", type=int, help="How many to take from Wikipedia.  [default: 200000]")
@click.option("--hours", type=int, help="Between two looks at a feed, while Collex runs.  [default: 24]")
@click.option(
    "--review", is_flag=True, help="Only fetch and list the pages. Choose among them in the browser."
)
@click.option("--model", metavar="NAME|FOLDER", help="The parser's model.")
def harvest(
    name: str,
    lines: tuple[str, ...],
    listed: IO[str] | None,
    language: str | None,
    model: str | None,
    **order: Any,
) -> None:
    """Create a corpus from the web, or add to one. After an interruption, the same command resumes."""
    bootstrap.start()
    from django.db import transaction

    from corpora.base.spelling import clean
    from corpora.harvest import harvests
    from corpora.intake.uploads import retry, use_parser
    from corpora.jobs.running import excuse_interrupted
    from corpora.library.access import named
    from corpora.library.catalogue import create_corpus

    existing = named(name := " ".join(clean(name).split()))
    choice = parser_choice(existing, language, None, model)
    # The comma keeps a single phrase from being taken for several seeds.
    typed = "\n".join([*lines, listed.read() if listed else "", "," * (order["kind"] == "seeds")])
    with transaction.atomic():
        corpus = existing or create_corpus(name, choice, None)
        if model:
            use_parser(corpus, choice)
        started = harvests.start(corpus, harvests.Order.of(order | {"lines": typed}))
    excuse_interrupted()
    failures = [failure for each in started if (failure := _fetch(each))]
    retry(corpus)
    if (status := foreground.finish(corpus.pk, corpus.jobs.filter(essential=True))).halted:
        failures.append(f"{status.activity} stopped. {status.message}")
    if failures:
        raise UserError(" ".join(failures))


def _fetch(harvest: "Harvest") -> str:
    """Prints the pages that it has found, and gives what went wrong."""
    from corpora.harvest import harvests
    from corpora.jobs.running import run_next

    earlier = harvest.pages.exclude(state__in=["waiting", "kept"]).values_list("pk", flat=True)
    known = set(earlier if harvest.hours else ())

    def step() -> bool:
        if is_busy := (now := harvests.summary(harvest)).state == "fetching":
            bar(now.share)
            if not run_next(harvest.corpus_id, ["harvest"]):
                time.sleep(0.1)
        return is_busy

    with progress_bar("Fetching pages") as bar:
        while foreground.outlasting_restarts(step):
            pass
    found = [page for page in harvests.listed(harvest).defer("text") if page.pk not in known]
    for page in found:
        click.echo(f"{page.metadata['url']}\t{page.words}\t{page.metadata.get('title', '')}")
    reasons = Counter(page.reason for page in harvests.listed(harvest, skipped=True) if page.pk not in known)
    for reason, count in reasons.most_common():
        tell(f"Skipped {count:,}: {reason}")
    return harvests.summary(harvest).message or (
        "" if found or harvest.hours else "No page with text was found."
    )
