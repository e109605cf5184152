"""`collex link`, `align` and `tmx`."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from collex_site import bootstrap
from collex_site.commands import foreground, open_corpus
from collex_site.commands.output import progress_bar, tell
from corpora.base.errors import UserError

if TYPE_CHECKING:
    from corpora.models import Corpus

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("name", metavar="CORPUS")
@click.argument("other_name", metavar="OTHER")
@click.option("--by", metavar="FIELD", help='Pair the texts by this field. With "", their names pair them.')
@click.option("--again", is_flag=True, help="Align the texts that are aligned already, too. Mends stay.")
@click.option("--remove", is_flag=True, help="Unlink the corpora. Their texts stay, and their mends go.")
def link(name: str, other_name: str, by: str | None, again: bool, remove: bool) -> None:
    """Align two corpora as translations of each other.

    Sentences with the same # parallel_id are linked. Other texts are paired by name, and aligned.
    """
    corpus, other = open_corpus(name), open_corpus(other_name)
    from corpora.parallel import linking
    from corpora.parallel.bitexts import LinkedCorpora

    if remove:
        linking.unlink(LinkedCorpora(corpus, other).alignment)
        return
    alignment = linking.link(corpus, other, by)
    if again:
        linking.align_again(alignment)
    finish_linking(corpus)
    if not report_links(corpus, other):
        raise UserError(
            "No sentences are linked yet. Give each text the name of its translation, "
            "or pair them by a field of their metadata with --by."
        )


def finish_linking(corpus: "Corpus") -> None:
    from corpora.parallel.linking import jobs_of
    from corpora.parallel.links import alignments_of

    for alignment in alignments_of(corpus):
        if (status := foreground.finish(alignment.corpus_id, jobs_of(alignment))).halted:
            raise UserError(f"{status.activity} stopped. {status.message} Run `collex link` to try again.")


def report_links(corpus: "Corpus", other: "Corpus") -> int:
    from corpora.parallel.bitexts import LinkedCorpora

    linked = LinkedCorpora(open_corpus(corpus.name), open_corpus(other.name))
    bitexts = linked.bitexts()
    for each, names in zip((corpus, other), linked.unpaired(bitexts), strict=True):
        if names:
            tell(f"Without a translation: {len(names):,} of the texts of {each.name}, such as “{names[0]}”.")
    links = sum(len(each.evidence) for each in bitexts)
    weak = sum(len(each.links) for each in bitexts) - links
    click.echo(f"{corpus.name} and {other.name}: {links:,} links, and {weak:,} too weak to count")
    return links


@click.command()
@click.argument("name", metavar="CORPUS")
@click.argument("other_name", metavar="OTHER")
def tmx(name: str, other_name: str) -> None:
    """Write the links of two corpora as a translation memory."""
    corpus, other = open_corpus(name), open_corpus(other_name)
    from corpora.parallel.bitexts import LinkedCorpora
    from corpora.parallel.tmx import export_tmx

    sys.stdout.writelines(export_tmx(LinkedCorpora(corpus, other)))


@click.command()
@click.argument("paths", metavar="FILE FILE", nargs=2, type=_FILE)
@click.option("--languages", required=True, metavar="de,fr", help="Those of the two files.")
@click.option("--lines", is_flag=True, help="Each line is one sentence.")
@click.option("--text", is_flag=True, help="Print the confidence and the sentences, with tabs between.")
def align(paths: tuple[Path, Path], languages: str, lines: bool, text: bool) -> None:
    """Align a file with its translation, and store nothing.

    Each line of the output is a link: the sentences of each file, counted from 0.
    """
    bootstrap.configure()
    from corpora.parallel import aligner, linking
    from corpora.parsers import language_code
    from corpora.readers.rough_sentences import file_sentences

    if len(codes := [language_code(each) for each in languages.split(",")]) != 2:
        raise UserError("Give the language of each file, such as --languages de,fr.")
    texts = []
    for path, code in zip(paths, codes, strict=True):
        with path.open("rb") as file:
            texts.append(list(file_sentences(path.name, file, code, by_line=lines)))
    filled = [[at for at, sentence in enumerate(each) if sentence] for each in texts]
    with progress_bar("Aligning") as bar:
        one, other = (list(filter(None, each)) for each in texts)
        places, confidences = aligner.align(one, other, linking.sentence_encoder(), bar)
    links = [(filled[0][a:b], filled[1][c:d]) for a, b, c, d in places.tolist()]
    confidence = dict(zip((link[0][0] for link in links), confidences, strict=True))
    for link in _with_omissions(links, [len(each) for each in texts]):
        sides = (" ".join(each[at] for at in side) for each, side in zip(texts, link, strict=True))
        chance = f"{confidence[link[0][0]]:.2f}" if all(link) else ""
        click.echo("\t".join([chance, *sides]) if text else json.dumps(link))


def _with_omissions(
    links: Sequence[tuple[list[int], list[int]]], sizes: Sequence[int]
) -> Iterator[tuple[list[int], list[int]]]:
    """Every sentence is in one of them."""
    done = 0, 0
    for one, other in [*links, ([sizes[0]], [sizes[1]])]:
        yield from (([at], []) for at in range(done[0], one[0]))
        yield from (([], [at]) for at in range(done[1], other[0]))
        done = one[-1] + 1, other[-1] + 1
        if one[0] < sizes[0]:
            yield list(range(one[0], done[0])), list(range(other[0], done[1]))
