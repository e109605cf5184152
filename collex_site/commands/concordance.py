"""`collex concordance`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from collex_site import bootstrap
from collex_site.commands.collocations import WordCommand, database_option, pos_option, unit_option
from collex_site.commands.output import json_option, tell

if TYPE_CHECKING:
    from collocations.queries.concordance.concordance import Concordance
    from collocations.queries.concordance.lines import Line


@click.command(cls=WordCommand)
@click.argument("corpus_name", metavar="CORPUS")
@click.argument("word")
@pos_option
@click.option("--type", metavar="KEY", help="With --collocate: only one row of the word's sketch.")
@click.option("--collocate", metavar="WORD", help="The word in that row.")
@click.option("--collocate-pos", metavar="TAG", help="Its tag.")
@click.option("--role", type=click.Choice(["base", "collocate"]), help="The role of WORD.  [default: base]")
@click.option("--preposition", metavar="WORD", help="The column's preposition.")
@database_option
@unit_option
@click.option("--search", is_flag=True, help="Take WORD as a phrase or a CQL query.")
@click.option("--where", multiple=True, metavar="KEY=VALUE", help="Only texts with, say, genre=news.")
@click.option(
    "--order",
    type=click.Choice(["examples", "corpus", "left", "hit", "right"]),
    help="Good examples first, as in the corpus, or sorted by context.  [default: examples]",
)
@click.option("--top", type=int, metavar="N", help="How many lines.  [default: 20 examples, or all lines]")
@click.option("--sample", type=int, metavar="N", help="Only so many hits, drawn at random.")
@click.option("--seed", type=int, metavar="N", help="Another seed draws another sample.")
@click.option("--exact", is_flag=True, help="Rank or sort every hit, where a sample would be quicker.")
@click.option("--context", type=int, metavar="N", help="Sentences before and after each line.")
@json_option
def concordance(corpus_name: str, search: bool, as_json: bool, **given: Any) -> None:
    """Show the sentences of a word, a pair or a search."""
    bootstrap.start()
    from collocations.databases.tables import open_tables
    from collocations.queries.concordance.concordance import concordance
    from collocations.queries.concordance.options import ConcordanceOptions
    from corpora.library.catalogue import existing_corpus

    options = ConcordanceOptions.of(given | ({"q": given["word"], "word": None} if search else {}))
    corpus = existing_corpus(corpus_name)
    result = concordance(corpus, open_tables(corpus, options.database), options)
    if as_json:
        _print_json(result)
        return
    count = result.search.found.count
    sampled = f", lines from a sample of {result.sample:,}" if result.sample else ""
    tell(f"{result.search.title}: {count:,} hit{'s' * (count != 1)}{sampled}")
    if result.hint:
        tell(result.hint)
    for lines in result.batches():
        click.echo("\n".join(f"{line.source}\t{_bracketed(line)}" for line in lines))


def _bracketed(line: "Line") -> str:
    text = line.text
    for start, end in reversed(line.marks):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return f"{line.before} {text} {line.after}".strip()


def _print_json(result: "Concordance") -> None:
    """In pieces, since there may be millions of lines."""
    import orjson

    sys.stdout.write(orjson.dumps(result.heading()).decode()[:-1] + ',"lines":[')
    for number, lines in enumerate(result.batches()):
        sys.stdout.write("," * bool(number) + orjson.dumps(lines).decode()[1:-1])
    sys.stdout.write("]}\n")
