"""Each language's words, as the sketch, the concordance and completion find them."""

import lzma

import pytest

from collocations.databases.definitions import delete_database, preset_for, save_database
from collocations.databases.tables import open_tables
from collocations.queries.concordance.options import HitOptions
from collocations.queries.concordance.search import search
from collocations.queries.hits.lines import lines_of
from collocations.queries.options import SketchOptions
from collocations.queries.phrases.completions import completions
from collocations.queries.sketch.related import related_words
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from corpora.library.export import export_conllu
from tests.support.corpus import conllu, make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


def sketch(corpus, word, database="default", **options):
    named = SketchOptions.of({"word": word, "min_freq": 1, "top": 500, "database": database, **options})
    return word_sketch(Source.open(corpus, database), named)


def rows(corpus, word, database="default", **options):
    columns = sketch(corpus, word, database, **options).columns
    return {(column.type, item.word): item.cofreq for column in columns for item in column.items}


def hits(corpus, database="default", **options):
    return search(open_tables(corpus, database), HitOptions.of(options)).found


def marked(corpus, **options):
    found = hits(corpus, **options)
    lines = lines_of(found.tables, found.all, phrases=found.phrases)
    return [[line.text[start:end] for start, end in line.marks] for line in lines]


def source(shared, name):
    """The file's path, and its words' columns."""
    path = shared / "data" / f"{name}.conllu.xz"
    lines = [line.split("\t") for line in lzma.decompress(path.read_bytes()).decode().splitlines()]
    return path, [line for line in lines if line[0].isdigit()]


def with_classic(corpus):
    save_database(corpus, "classic", preset_for(corpus, "classic"), preset_name="classic")
    run_jobs()
    return corpus


def lemmas(corpus):
    tables = open_tables(corpus, "default")
    return tables.vocabulary.keys(tables.frequency("lemma").nonzero()[0])


def test_korean_lemmas_are_dictionary_forms(shared):
    path, words = source(shared, "languages/ko")
    corpus = make_corpus(path, language="ko")
    assert not [lemma for lemma in lemmas(corpus) if "+" in lemma.strip("+")]
    plain = [w for w in words if w[2].split("+")[0] == "문제" and w[4].partition("+")[2][:1] in ("", "j")]
    plural = [w for w in words if w[2].startswith("문제+들")]
    assert sketch(corpus, "문제").frequency == len(plain) + len(plural) > 20
    assert sketch(corpus, "만들다").pos == "VERB"
    assert sketch(corpus, "만들").word == "만들다"
    assert "\t문제+가\t".encode() in b"".join(export_conllu(corpus))


def test_finnish_lemmas_have_no_marks(shared):
    path, words = source(shared, "languages/fi")
    corpus = make_corpus(path, language="fi")
    assert not [lemma for lemma in lemmas(corpus) if "#" in lemma.strip("#")]
    count = sum(word[2].lower() == "jäsen#valtio" for word in words)
    assert sketch(corpus, "jäsenvaltio").frequency == hits(corpus, q='[lemma="jäsenvaltio"]').count == count
    assert sketch(corpus, "yli#opisto").word == "yliopisto"
    assert sketch(corpus, "raaka-aine").word == "raaka-aine"


def test_arabic_is_found_with_or_without_vowels(shared):
    path, words = source(shared, "languages/ar")
    corpus, vocalised = make_corpus(path, language="ar"), "حُكُومَة"
    count = sum(word[2] == vocalised for word in words)
    for typed in ("حكومة", vocalised, "حکومة"):
        assert (sketch(corpus, typed).word, sketch(corpus, typed).frequency) == (vocalised, count)
        for query in (typed, f'[lemma="{typed}"]', f'[lemma="{typed}"%c]', f'[lemma="{typed[:-1]}[ة]"]'):
            assert hits(corpus, q=query).count == count, query
    assert completions(open_tables(corpus, "default"), "حكو", "lemma")[0].word == vocalised
    assert not [lemma for lemma in lemmas(corpus) if lemma.endswith(" س")]


def test_apostrophes_and_ligatures_make_no_other_word(shared):
    corpus = make_corpus(shared / "inputs" / "apostrophes-fr.conllu", language="fr")
    for typed in ("chef-d’œuvre", "chef-d'oeuvre", "Chef-d'Œuvre"):
        assert rows(corpus, typed) == rows(corpus, typed, unit="form") == {("adj-n", "beau"): 3}
        assert hits(corpus, q=f"beau {typed}").count == 3
    assert hits(corpus, q='[word=".*œuvre"]').count == hits(corpus, q="*oeuvre").count == 3


def test_the_first_of_several_lemmas_counts(shared):
    corpus = make_corpus(shared / "inputs" / "two-lemmas-de.conllu", language="de")
    assert rows(corpus, "hoch") == {("adj-n", "Berg"): 2}
    assert b"\tBerg|Berge\t" in b"".join(export_conllu(corpus))


HYPHENATED = conllu(
    "the/DET/5/det long/ADJ/4/amod -/PUNCT/4/punct term/NOUN/5/compound interest/NOUN/0/root",
    "Low:low/ADJ/3/amod -/PUNCT/3/punct interest/NOUN/4/compound loans:loan/NOUN/0/root",
    "good/ADJ/4/amod decision/NOUN/4/compound -/PUNCT/4/punct making/NOUN/0/root",
    "good/ADJ/2/amod decision-making/NOUN/0/root",
    "new/ADJ/2/amod mothers:mother/NOUN/0/root -/PUNCT/2/punct in/ADP/6/case -/PUNCT/6/punct law/NOUN/2/nmod",
    "a/DET/3/det long/ADJ/3/amod term/NOUN/0/root",
).replace("punct\t_\t_", "punct\t_\tSpaceAfter=No")


def test_hyphenated_words_are_whole_in_default_and_parts_in_classic():
    corpus = with_classic(make_corpus(HYPHENATED))
    assert rows(corpus, "interest") == rows(corpus, "interest", unit="form") == {("adj-n", "long-term"): 1}
    assert rows(corpus, "loan") == {("adj-n", "low-interest"): 1}
    assert rows(corpus, "decision-making") == {("adj-n", "good"): 2}
    assert rows(corpus, "mother-in-law") == {("adj-n", "new"): 1}
    assert rows(corpus, "term", "classic") == {("adj-n", "long"): 2, ("n-n", "interest"): 1}
    assert open_tables(corpus, "classic").tokens == open_tables(corpus, "default").tokens == 24

    assert marked(corpus, word="decision-making") == [["decision-making"]] * 2
    assert marked(corpus, word="loan", type="adj-n", collocate="low-interest") == [["Low-interest", "loans"]]
    assert marked(corpus, q="the long-term interest") == [["the", "long-term", "interest"]]
    searches = {
        "decision-making": 2,
        "mother-in-law": 1,
        "term": 2,
        '[lemma="term"]': 2,
        '"long" "-" "term"': 1,
    }
    assert {query: hits(corpus, q=query).count for query in searches} == searches
    assert sketch(corpus, "loan", wordings=True).columns[0].additions(0)[0].lower() == "low-interest loans"


def test_a_lemma_is_found_in_a_hyphenated_word_only_where_the_part_has_it():
    tight = "\t_\t_\t3\t{}\t_\tSpaceAfter=No\n"
    start = "1\twell\twell\tADV" + tight.format("advmod") + "2\t-\t-\tPUNCT" + tight.format("punct")
    ends = (f"3\tbeing\t{word}\t_\t_\t0\tnsubj\t_\t_\n\n" for word in ("be\tAUX", "being\tNOUN"))
    corpus = make_corpus("".join(start + end for end in ends))
    found = [hits(corpus, q=f'[lemma="{lemma}"]').count for lemma in ("be", "being", "well-being")]
    assert found == [1, 1, 2]


def test_words_typed_apart_find_the_hyphenated_word_unless_a_phrase_has_that_name():
    phrase = "It/PRON/4/nsubj may/AUX/4/aux well/ADV/4/advmod be/VERB/0/root"
    corpus = make_corpus(
        conllu(phrase, "Their/PRON/2/nmod:poss well-being/NOUN/0/root", "being:be/VERB/0/root")
    )
    assert [sketch(corpus, typed).word for typed in ("well being", "well be")] == ["well-being", "well be"]


def test_the_twin_version_goes_with_its_last_database():
    corpus = with_classic(make_corpus(HYPHENATED))
    assert sorted(corpus.versions.values_list("words", flat=True)) == ["joined", "plain"]
    delete_database(corpus.databases.get(name="classic"))
    corpus.builds.exclude(retired=None).update(retired="2000-01-01T00:00Z")
    run_jobs(delayed=True)
    assert list(corpus.versions.all()) == [corpus.version]


def test_german_reflexive_verbs_and_es_gibt(shared):
    path, words = source(shared, "de-gsd")
    corpus = with_classic(make_corpus(path, language="de"))
    there_is, give = sketch(corpus, "es gibt"), sketch(corpus, "geben")
    assert there_is.frequency + give.frequency == sketch(corpus, "geben", "classic").frequency
    assert there_is.frequency == hits(corpus, q="es gibt").count > give.frequency > 0
    assert "es gibt" in [each.word for each in related_words(open_tables(corpus, "default"), give).see_also]
    assert sketch(corpus, "sich befinden").frequency == hits(corpus, q="sich befinden").count >= 3
    assert hits(corpus, q='[lemma="befinden"]').count == sum(word[2] == "befinden" for word in words)
    assert "sich stellen" not in lemmas(corpus)  # It mostly has another object.


@pytest.mark.parametrize(
    ("name", "language", "verb", "word"),
    [
        ("fr-gsd", "fr", "agir", "s'agir"),
        ("languages/es", "es", "dar", "darse"),
        ("languages/cs", "cs", "stát", "stát se"),
    ],
)
def test_annotated_reflexive_verbs(shared, name, language, verb, word):
    path, words = source(shared, name)
    corpus = make_corpus(path, language=language)
    heads = [words[at + int(each[6]) - int(each[0])] for at, each in enumerate(words) if each[7] == "expl:pv"]
    count = sum(head[2:4] == [verb, "VERB"] for head in heads)
    assert sketch(corpus, word).frequency == hits(corpus, q=word).count == count > 2
    if language == "es":
        assert ("v-n", "cuenta") in rows(corpus, word)
