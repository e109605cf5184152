"""How many of the words that the thesaurus offers are related in WordNet, and how many are merely common.

    COLLEX_TEST_DATA=FOLDER python -m benchmarks.thesaurus_quality /usr/share/wordnet

The headwords are common nouns, verbs and adjectives. Every other one was held out from development.
"""

import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

import click

from benchmarks.harness import heading, report, shared_folder
from tests.support.server import Collex

FILES = {"NOUN": "data.noun", "VERB": "data.verb", "ADJ": "data.adj"}
HEADWORDS, OFFERED, COMMONEST = 400, 15, 30
# Antonym, hypernym, hyponym, similar to, see also, and verb group.
RELATIONS = {"!", "@", "~", "&", "^", "$"}


def related_words(path: Path) -> dict[str, set[str]]:
    """Those in one of a word's synsets, one relation away, or under the same hypernym or head adjective."""
    words, links = {}, defaultdict(list)
    for fields in (line.split() for line in path.read_text().splitlines() if line[0].isdigit()):
        end = 4 + 2 * int(fields[3], 16)
        words[fields[0]] = {word.partition("(")[0].lower() for word in fields[4:end:2]}
        for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
            if fields[at] in RELATIONS:
                links[fields[0]].append((fields[at], fields[at + 1]))
    related = defaultdict(set)
    for synset, own in words.items():
        near = {synset, *(other for _, other in links[synset])}
        near |= {b for up, a in links[synset] for down, b in links[a] if up + down in ("@~", "&&")}
        theirs = set().union(*(words.get(each, ()) for each in near))
        for word in own:
            related[word] |= theirs
    return related


@click.command()
@click.argument("wordnet", type=click.Path(exists=True, path_type=Path))
def main(wordnet: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, Collex(scratch) as collex:
        collex.run("add", "academic", shared_folder() / "data/academic.conllu.xz", "--language", "en")
        reader = collex.serve().create_administrator()

        def listed(query: str, **options: object) -> list[str]:
            items = reader.get(f"/api/v1/corpora/academic/{query}", params=options).json()["items"]
            return [each["word"].lower() for each in items]

        for pos, name in FILES.items():
            related, common = related_words(wordnet / name), listed("words", pos=pos, top=HEADWORDS)
            figures = [
                (len(offered & related[word]), len(offered & set(common[:COMMONEST]) - related[word]))
                for word in common[1::2]
                if word in related
                for offered in [set(listed("thesaurus", word=word, pos=pos, top=OFFERED, shared=0))]
            ]
            heading(f"{pos}: {len(figures)} held-out headwords, {OFFERED} words for each")
            report("Related in WordNet", mean(good for good, _ in figures))
            report(f"Unrelated, and among the {COMMONEST} commonest", mean(bad for _, bad in figures))


if __name__ == "__main__":
    main()
