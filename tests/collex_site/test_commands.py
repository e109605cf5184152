"""The real program, as a script would call it."""

import csv
import json
import zipfile

import pytest

from tests.support import tiny_model
from tests.support.corpus import conllu
from tests.support.server import Collex

TOOK = "They/PRON/2/nsubj took:take/VERB/0/root care/NOUN/2/obj"
# Per type: N, distinct pairs, and one pair with its O11, R1, C1 and texts.
CLASSIC_ON_EWT = {
    "adj-n": (14_436, 10_499, "service", "great", 37, 205, 354, 37),
    "v-n": (9_946, 7_653, "care", "take", 40, 44, 328, 33),
    "n-v": (4_782, 4_202, "way", "be", 16, 16, 413, 14),
    "n-n": (8_500, 6_451, "service", "customer", 34, 101, 39, 30),
    "v-adv": (6_890, 4_312, "recommend", "highly", 55, 82, 60, 49),
    "adv-adj": (2_600, 1_795, "good", "very", 31, 168, 384, 28),
    "adv-adv": (736, 384, "soon", "as", 21, 22, 78, 18),
    "v-v": (2_550, 1_682, "let", "know", 136, 207, 183, 57),
}


@pytest.fixture(scope="module")
def collex(tmp_path_factory):
    with Collex(tmp_path_factory.mktemp("commands")) as installation:
        yield installation


def pairs(collex, *arguments):
    return list(csv.DictReader(collex.run("pairs", *arguments).stdout.splitlines()))


def listed(collex, name):
    return next(
        (each for each in json.loads(collex.run("corpora", "--json").stdout) if each["name"] == name), None
    )


def refusal(collex, *arguments):
    done = collex.run(*arguments, check=False)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    assert done.stdout == ""
    return done.stderr


def test_classic_gives_the_reference_counts(collex, shared):
    collex.run("add", "ewt", shared / "data/ewt.conllu.xz", "--language", "en")
    size = {"texts": 1174, "sentences": 16_622, "tokens": 254_818}
    assert listed(collex, "ewt") == {"name": "ewt", "language": "en", "state": "ready"} | size
    collex.run("build", "ewt", "classic", "--grammar", "classic")
    for key, (n, distinct, base, collocate, *counts) in CLASSIC_ON_EWT.items():
        rows = pairs(collex, "ewt", "--type", key, "--database", "classic")
        assert (len(rows), sum(int(row["o11"]) for row in rows), {row["n"] for row in rows}) == (
            distinct,
            n,
            {str(n)},
        )
        row = next(row for row in rows if (row["base"], row["collocate"]) == (base, collocate))
        assert [int(row[field]) for field in ("o11", "r1", "c1", "texts")] == counts
        order = [
            (
                -float(r["score"]),
                -int(r["o11"]),
                r["base"].lower(),
                r["collocate"].lower(),
                r["base_pos"],
                r["collocate_pos"],
            )
            for r in rows
        ]
        assert order == sorted(order)


def test_adding_building_and_adding_again(collex, tmp_path):
    (tmp_path / "texts/inner").mkdir(parents=True)
    (tmp_path / "texts/a.conllu").write_text(conllu(TOOK, TOOK, text="a", genre="news", year="1994"))
    faulty = conllu(TOOK, TOOK, text="b", genre="blog", year="2004").splitlines()
    faulty[8] = faulty[8].rpartition("\t")[0]
    (tmp_path / "texts/inner/b.conllu").write_text("\n".join(faulty))
    (tmp_path / "texts/empty.txt").write_text("")
    added = collex.run("add", "small", tmp_path / "texts", "--language", "English")
    assert "inner/b.conllu, line 9: found 9 columns" in added.stderr
    assert "empty.txt" in added.stderr
    assert [row["o11"] for row in pairs(collex, "small", "--type", "v-n")] == ["3"]

    (tmp_path / "mine.toml").write_text(
        '[types.v-n]\nlabel = "verb + noun"\nrules = ["NOUN|PROPN <obj VERB"]\n'
    )
    collex.run(
        "build", "small", "nineties", "--grammar", tmp_path / "mine.toml", "--where", "year=1990..1999"
    )
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        archive.writestr("c.conllu", conllu(TOOK, text="c", year="1999-12-31"))
        archive.write(tmp_path / "texts/a.conllu", "copy.conllu")
    assert "counted once" in collex.run("add", "small", tmp_path / "more.zip").stderr
    assert listed(collex, "small")["texts"] == 3
    sketch = json.loads(collex.run("sketch", "small", "care", "--database", "nineties", "--json").stdout)
    (item,) = sketch["columns"][0]["items"]
    assert (sketch["frequency"], item["word"], item["cofreq"], item["texts"]) == (3, "take", 3, 2)
    assert "take" in collex.run("sketch", "small", "care").stdout

    assert "is in English" in refusal(collex, "add", "small", tmp_path / "more.zip", "--language", "de")
    assert "genre" in refusal(collex, "build", "small", "x", "--grammar", "classic", "--where", "gener=news")
    assert "classic" in refusal(collex, "build", "small", "x", "--grammar", "clasic")
    assert "v-n" in refusal(collex, "pairs", "small", "--type", "verbs")
    assert "small" in refusal(collex, "sketch", "smal", "care")
    assert "care" in refusal(collex, "sketch", "small", "caer")


def test_a_combination_follows_an_addition_to_its_part(collex):
    def add(corpus, name):
        collex.run("add", corpus, "/dev/stdin", "--language", "en", input=conllu(TOOK, text=name))

    add("one", "a")
    add("two", "b")
    assert "both: 2 texts" in collex.run("combine", "both", "one", "two").stdout
    add("two", "c")
    assert [row["o11"] for row in pairs(collex, "both", "--type", "v-n")] == ["3"]


def test_nothing_imported_leaves_no_corpus(collex, tmp_path):
    (tmp_path / "empty.txt").write_text("")
    assert "empty.txt" in refusal(collex, "add", "void", tmp_path / "empty.txt", "--language", "en")
    assert "--language" in refusal(collex, "add", "void", tmp_path / "empty.txt")
    assert listed(collex, "void") is None


def test_raw_text_waits_for_its_model_and_is_then_parsed(collex, tmp_path):
    (tmp_path / "raw.jsonl").write_text(json.dumps({"id": "raw", "genre": "test", "text": tiny_model.TEXT}))
    add = ["add", "raw", tmp_path / "raw.jsonl", "--language", "en"]
    assert "Nothing is lost" in refusal(collex, *add)
    assert listed(collex, "raw")["state"] == "waiting"
    collex.run(*add, "--model", tiny_model.tiny_model())
    assert (listed(collex, "raw")["state"], listed(collex, "raw")["texts"]) == ("ready", 1)
    collex.run("build", "raw", "genre", "--grammar", "classic", "--where", "genre=test")
    best = pairs(collex, "raw", "--type", "v-n", "--database", "genre", "--measure", "frequency")[0]
    assert (best["base"], best["collocate"], best["o11"]) == ("decision", "make", "6")


def test_looking_up_loads_no_parser(collex, tmp_path):
    (tmp_path / "a.conllu").write_text(conllu(TOOK))
    collex.run("add", "light", tmp_path / "a.conllu", "--language", "en")
    for arguments in (["--help"], ["sketch", "light", "care"]):
        imports = collex.run(*arguments, env=collex.environment | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
        assert "click" in modules
        assert not modules & {"torch", "stanza", "spacy", "pandas"}


def test_texts_and_grammars_come_through_pipes_and_words_may_begin_with_a_dash(collex):
    text = conllu("old/ADJ/2/amod -hood/NOUN/0/root")
    collex.run("add", "piped", "/dev/stdin", "--language", "en", input=text)
    grammar = '[types.mine]\nrules = ["NOUN amod> ADJ"]'
    collex.run("build", "piped", "own", "--grammar", "/dev/stdin", input=grammar)

    asked = ("piped", "-hood", "--database", "own", "--json")
    sketch = json.loads(collex.run("sketch", *asked, "--min-score", "-1").stdout)
    assert (sketch["word"], sketch["columns"][0]["items"][0]["word"]) == ("-hood", "old")
    row = ("--type", "mine", "--collocate", "old")
    assert json.loads(collex.run("concordance", *asked, *row).stdout)["hits"] == 1


def test_an_empty_sketch_points_to_the_other_parts_of_speech(collex):
    text = conllu(*["have/AUX/2/aux gone/VERB/0/root"] * 2, "have/VERB/0/root time/NOUN/1/obj")
    collex.run("add", "having", "/dev/stdin", "--language", "en", input=text)
    assert collex.run("sketch", "having", "have").stdout.startswith("have (VERB)")
    assert "have --pos VERB" in collex.run("sketch", "having", "have", "--pos", "AUX").stderr
