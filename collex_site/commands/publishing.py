"""`collex publish` and `collex look-up`."""

from pathlib import Path
from typing import Any

import click

from collex_site.commands import open_corpus
from collex_site.commands.output import json_option, print_json, tell


@click.command()
@click.argument("corpus")
@click.option("--title")
@click.option("--introduction", help="Plain text, a paragraph to a line.")
@click.option("--credits")
@click.option(
    "--slug", help="What follows /dictionaries/ in its address. At first it is made from the title."
)
@click.option("--page-language", metavar="CODE", help="The language of the buttons and headings.")
@click.option("--withdraw", is_flag=True, help="Take the dictionary offline.")
@click.option(
    "--edition",
    type=click.IntRange(1, 10**9),
    help="Put this earlier edition online, or with --site save it.",
)
@click.option(
    "--site",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.zip",
    help="Publish nothing, and save an edition as a static site.",
)
@click.option("--level", default="", help="With --site: only what fits this level.")
def publish(
    corpus: str, withdraw: bool, edition: int | None, site: Path | None, level: str, **front: Any
) -> None:
    """Publish the entries that are done, and print the address. What is not given stays as it was."""
    given = {name: value for name, value in front.items() if value is not None}
    if bool(given) + withdraw + bool(edition or site) > 1 or (level and not site):
        raise click.UsageError(
            "Do one thing at a time: publish, --withdraw, --edition, or --site with --level."
        )
    found = open_corpus(corpus)
    from django.conf import settings

    from collocations.learners.publishing import editions

    if site:
        from collocations.web.learners.dictionary import zipped_site

        pieces = zipped_site(editions.kept_edition(found, edition), level)
        with click.open_file(site, "wb", atomic=True) as file:
            file.writelines(pieces)
        return tell(f"Unpack {site}, and open index.html.")
    if withdraw:
        editions.withdraw(found)
        return tell("The dictionary is withdrawn.")
    if edition:
        editions.put_online(found, edition)
    else:
        tell(
            editions.publish(found, editions.Front.of(editions.front_of(found).model_dump() | given)).message
        )
    return click.echo(f"{settings.PUBLIC_URL}/dictionaries/{editions.front_of(found).slug}/")


@click.command("look-up")
@click.argument("corpus")
@click.argument("word")
@click.option("--pos", default="", help="A UPOS tag. The default is the word's commonest.")
@click.option("--level", default="", help="Only what fits this level.")
@json_option
def look_up(corpus: str, as_json: bool, **options: str) -> None:
    """Print a word's collocations, examples and similar words, as learners get them."""
    found = open_corpus(corpus)
    from collocations.learners.look_up import LookUpOptions, plain_look_up, source_for_learners

    result = plain_look_up(source_for_learners(found, None), LookUpOptions.of(options))
    if as_json:
        return print_json(result)
    lines = [f"{result.word} ({result.pos})", "", "Collocations"]
    for each in result.collocations:
        lines += [f"  {each.citation}", *([f"      {each.example.text}"] if each.example else [])]
    lines += ["", "Examples", *(f"  {each.text}" for each in result.examples)]
    lines += ["", "Similar words", f"  {', '.join(each.word for each in result.similar)}"]
    return click.echo("\n".join(lines))
