"""`collex draft`."""

from itertools import groupby
from typing import TYPE_CHECKING

import click

from collex_site.commands import open_corpus
from collex_site.commands.output import json_option, print_json, tell

if TYPE_CHECKING:
    from collocations.queries.drafting.draft import Draft

FEW_WORDS = 5  # Proposing senses takes seconds for each.


@click.command()
@click.argument("corpus")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option("--pos", default="", help="A UPOS tag. The default is each word's commonest.")
@click.option(
    "--senses/--no-senses",
    default=None,
    help=f"Divide all words into senses, or none. By default, up to {FEW_WORDS} words are divided; "
    "of more, only those are divided whose senses are prepared.",
)
@json_option
def draft(corpus: str, words: tuple[str, ...], pos: str, senses: bool | None, as_json: bool) -> None:
    """Print a draft entry for each word or phrase, under the team's view. Nothing is stored."""
    found = open_corpus(corpus)
    from collocations.entries.drafts import Drafter
    from collocations.entries.labels import labels_of
    from collocations.queries.senses.division import division_of

    drafter, labels = Drafter(found), labels_of(found)
    headwords = [drafter.look_up(word, pos) for word in words]
    drafts, unprepared = [], 0
    for each in map(drafter.draft, headwords):
        if each.proposals and senses is not False:
            division = division_of(each.headword, at_once=senses or len(words) <= FEW_WORDS)
            unprepared += division.state != "ready"
            each = each.divided(division, drafter.preferences)
        drafts.append(each)
        for proposal in each.proposals:
            proposal.labels = labels.named(proposal.labels)
        if not each.proposals:
            tell(f"The corpus has too little evidence for any collocation of “{each.headword.word}”.")
    if unprepared:
        tell(
            f"Not divided into senses: {unprepared:,} of {len(words):,} words. "
            "Add --senses to divide all, which takes some seconds a word."
        )
    if as_json:
        print_json([each.as_json() for each in drafts])
    else:
        click.echo("\n\n".join(map(_text, drafts)))


def _text(draft: "Draft") -> str:
    lines = [f"{draft.headword.word} ({draft.headword.pos})"]
    for number, (label, own) in enumerate(draft.senses, 1):
        lines += ["", f"{number}. {label}"] * bool(label)
        last = None
        for (heading, _), proposals in groupby(own, lambda each: (each.heading, each.group)):
            lines += ["    |"] if heading == last else ["", f"  {heading}"]
            last = heading
            for each in proposals:
                lines.append(f"    {each.citation}" + f" ({', '.join(each.labels)})" * bool(each.labels))
                lines += [f"        = {'; '.join(texts)}" for texts in each.translations.values()]
                if each.example:
                    lines.append(f"        {each.example.text}")
    return "\n".join(lines)
