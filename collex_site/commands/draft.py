"""`collex draft`."""

from itertools import groupby
from typing import TYPE_CHECKING

import click

from collex_site.commands import open_corpus
from collex_site.commands.output import json_option, print_json, tell

if TYPE_CHECKING:
    from collocations.queries.drafting.draft import Draft


@click.command()
@click.argument("corpus")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option("--pos", default="", help="A UPOS tag. The default is each word's commonest.")
@json_option
def draft(corpus: str, words: tuple[str, ...], pos: str, as_json: bool) -> None:
    """Print a draft entry for each word or phrase, under the team's view. Nothing is stored."""
    found = open_corpus(corpus)
    from collocations.entries.drafts import Drafter
    from collocations.entries.labels import labels_of

    drafter, labels = Drafter(found), labels_of(found)
    headwords = [drafter.look_up(word, pos) for word in words]
    drafts = [*map(drafter.draft_in_senses, headwords)]
    for each in drafts:
        for proposal in each.proposals:
            proposal.labels = labels.named(proposal.labels)
        if not each.proposals:
            tell(f"The corpus has too little evidence for any collocation of “{each.headword.word}”.")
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
                if each.example:
                    lines.append(f"        {each.example.text}")
    return "\n".join(lines)
