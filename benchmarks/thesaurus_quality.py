"""How many of the words that the thesaurus offers are related in WordNet, and how many are merely common.

    python -m benchmarks.thesaurus_quality CORPUS /usr/share/wordnet

CORPUS is an English one in this installation. The headwords are its common nouns, verbs and adjectives,
of which every other one was held out from development. COLLEX_ENCODER=none measures without the encoder.
"""

from collections import defaultdict
from pathlib import Path
from statistics import mean

import click

from benchmarks.harness import heading, report
from collex_site.commands import open_corpus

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
@click.argument("corpus")
@click.argument("wordnet", type=click.Path(exists=True, path_type=Path))
def main(corpus: str, wordnet: Path) -> None:
    found = open_corpus(corpus)
    from collocations.queries.sources import Source
    from collocations.queries.thesaurus.meanings import meanings_of
    from collocations.queries.thesaurus.thesaurus import ThesaurusOptions, similar_words
    from collocations.queries.words.lookup import frequent_words
    from corpora.jobs.running import run_next

    source = Source.open(found, "default")
    meanings_of(source.tables)
    run_next(found.pk, ["meanings"])
    for pos, name in FILES.items():
        related, figures = related_words(wordnet / name), []
        common = [each.word.lower() for each in frequent_words(source.tables, "lemma", HEADWORDS)[pos]]
        for word in filter(related.__contains__, common[1::2]):
            items = similar_words(source, ThesaurusOptions(word=word, pos=pos, top=OFFERED, shared=0)).items
            unrelated = {each.word.lower() for each in items} - related[word]
            figures.append((len(items) - len(unrelated), len(unrelated.intersection(common[:COMMONEST]))))
        heading(f"{pos}: {len(figures)} held-out headwords, {OFFERED} words for each")
        report("Related in WordNet", mean(good for good, _ in figures))
        report(f"Unrelated, and among the {COMMONEST} commonest", mean(bad for _, bad in figures))


if __name__ == "__main__":
    main()
