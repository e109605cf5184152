"""`collex evaluate` and `collex learn`."""

from collections import Counter
from dataclasses import asdict, astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from collex_site.commands import foreground, open_corpus
from collex_site.commands.output import json_option, print_json, print_sheet, print_table, progress_bar, tell
from corpora.base.errors import UserError

if TYPE_CHECKING:
    from collocations.evaluation.report import Report

_GOLD = click.Path(exists=True, dir_okay=False, path_type=Path)
_HEADER = (
    "",
    "candidate recall",
    "recall at n",
    "at 10",
    "at 20",
    "precision at 10",
    "at 20",
    "AP50",
    "length",
)


@click.command()
@click.argument("corpus_name", metavar="CORPUS")
@click.argument("path", metavar="GOLD.csv", type=_GOLD)
@click.option(
    "--database", "databases", multiple=True, help="DATABASE, or CORPUS/DATABASE.  [default: default]"
)
@click.option("--unit", "units", multiple=True, type=click.Choice(["lemma", "form"]), help="[default: lemma]")
@click.option("--measure", "measures", multiple=True, metavar="KEY", help="A measure, `learned`, or `all`.")
@click.option("--min-freq", multiple=True, type=int, metavar="N", help="The least cofreq.")
@click.option(
    "--min-texts", multiple=True, type=int, metavar="N", help="The least number of texts with the pair."
)
@click.option("--min-score", type=float, metavar="X", help="The least score.")
@click.option("--min-word-freq", type=int, metavar="N", help="The least frequency of the collocate itself.")
@click.option("--hide-names", is_flag=True, help="Leave out collocates that are proper nouns.")
@click.option("--where", multiple=True, metavar="KEY=VALUE", help="Only such texts, or a saved slice.")
@click.option("--ignore-types", is_flag=True, help="Make one list of all of a headword's collocates.")
@click.option("--by-type", is_flag=True, help="Also show each type's figures.")
@click.option("--test", is_flag=True, help="Test each setting against the best one (Wilcoxon).")
@click.option(
    "--pairs", is_flag=True, help="Write CSV of what became of each gold pair under the best setting."
)
@json_option
def evaluate(
    corpus_name: str, path: Path, by_type: bool, test: bool, pairs: bool, as_json: bool, **given: Any
) -> None:
    """Measure precision and recall against a gold list, in percent.

    Repeat any of the first five options to compare settings. `learned` is cross-validated on GOLD.csv.
    """
    corpus = open_corpus(corpus_name)
    from collocations.evaluation import downloads
    from collocations.evaluation.gold import read_gold
    from collocations.evaluation.report import Report
    from collocations.evaluation.runs import checked_settings, compare
    from collocations.evaluation.settings import Grid
    from corpora.library.catalogue import existing_corpus

    grid, where = Grid.of(given), given["where"]
    with path.open("rb") as file:
        gold = read_gold(path.name, file, corpus.language)
    gold = gold.untyped() if grid.ignore_types else gold
    settings, corpora = checked_settings(corpus, grid, gold, existing_corpus, where)
    with progress_bar("Evaluating") as progress:
        report = Report(
            gold,
            corpus.language,
            settings,
            compare(corpora, gold, settings, progress, explain=pairs, where=where),
        )
    ranked = report.scored()
    best = ranked[0].number
    if pairs:
        print_sheet(downloads.sheet(report, corpus.name, "pairs", best))
    elif as_json:
        found = [
            asdict(each.figures)
            | each.setting
            | ({"by_type": report.by_type(each.number)} if by_type else {})
            | ({"test": report.significance(each.number, best)} if test else {})
            for each in ranked
        ]
        print_json(found if len(found) > 1 else found[0])
    else:
        rows = [[*_HEADER, *["p"] * test]]
        for each in ranked:
            p = [f"{report.significance(each.number, best).p:.1g}" * (each.number != best)] if test else []
            rows.append([each.label, *_cells(each.figures), *p])
            if by_type:
                types = report.by_type(each.number).items()
                rows += ([f"  {key}", *_cells(figures), *[""] * test] for key, figures in types)
        print_table(rows)
    for note in report.left_out:
        tell(note)
    _tell_unmatched(report, best)


def _cells(figures: Any) -> list[str]:
    return [f"{value:.1f}" for value in astuple(figures)[: len(_HEADER) - 1]]


def _tell_unmatched(report: "Report", number: int) -> None:
    from collocations.evaluation.misses import UNREADABLE

    rows = report.unmatched(number)
    for row in [row for row in rows if row.result == UNREADABLE][:20]:
        tell(f"Line {row.line} is left out: {row.detail}.")
    if counts := Counter(row.result for row in rows if row.result != UNREADABLE):
        summary = "; ".join(f"{kind}: {count:,}" for kind, count in counts.items())
        tell(f"Rows that could not be matched count as misses ({summary}). --pairs gives each one's reason.")


@click.command()
@click.argument("corpus_name", metavar="CORPUS")
@click.argument("path", metavar="[GOLD.csv]", type=_GOLD, required=False)
@click.option("--database", help="The collocation database.  [default: default]")
@click.option("--unit", type=click.Choice(["lemma", "form"]), help="[default: lemma]")
@json_option
def learn(corpus_name: str, path: Path | None, as_json: bool, **given: Any) -> None:
    """Train the measure `learned` on a gold list, or else on the team's decisions."""
    corpus = open_corpus(corpus_name)
    from collocations.evaluation import rankers
    from collocations.evaluation.gold_lists import save_gold_list
    from collocations.evaluation.options import Teaching

    options, gold_list = Teaching.of(given), None
    if path:
        with path.open("rb") as file:
            gold_list, kept_as = save_gold_list(corpus, path.name, file)
        if kept_as:
            tell(f"The gold list that had this name is kept in the Lab as “{kept_as}”.")
    ranker = rankers.teach(corpus, options.database, options.unit, gold_list)
    status = foreground.finish(corpus.pk, rankers.jobs_of(ranker))
    ranker.refresh_from_db()
    state = rankers.state_of(ranker)
    if status.halted or not (trial := state.latest):
        raise UserError(f"Nothing was learned. {status.message or state.obstacle}")
    if as_json:
        print_json(state)
        return
    click.echo(
        f"Recall at n, cross-validated: {trial.learned:.1f}, "
        f"against the default's {trial.default:.1f} (p = {trial.p:.1g})."
    )
    if trial.wins:
        click.echo("The measure “learned” is offered.")
    else:
        kept = "The earlier model stays in use" if state.offered else "It is not offered"
        click.echo(f"That does not clearly beat the default. {kept}.")
