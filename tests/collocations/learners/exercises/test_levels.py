import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from collocations.entries.keys import Key
from collocations.learners.levels.levels import levels_of
from collocations.learners.levels.word_lists import read_word_list
from collocations.queries.sources import Source
from corpora.base.errors import UserError
from tests.support.corpus import conllu, make_corpus


def read(text):
    found = read_word_list("levels.csv", io.BytesIO(text.encode()), "en")
    return [(word, tag, found.levels[level]) for word, tag, level in found.words], found.skipped


@pytest.mark.parametrize(
    "text",
    [
        "headword,pos,CEFR,Topic\ncolor/colour,noun,A1,art\nabandon,verb,B1,\n",
        "My list\n\nLevel;Word;Part of speech\n b1 ;Abandon;v.\na 1;color / colour (paint);NOUN\n",
        "color/colour\tnoun\tA1\nabandon\tverb\tB1\n",
        "Rang,Eintrag,Art,Stufe\n1,color/colour,n,A1\nRang,Eintrag,Art,Stufe\n2,abandon,v,B1\n",
    ],
)
def test_a_list_is_read_as_it_comes(text):
    assert read(text) == ([("color", "NOUN", "A1"), ("colour", "NOUN", "A1"), ("abandon", "VERB", "B1")], [])


@pytest.mark.parametrize("names", ["N5 N4 N3", "1 2 10", "easy medium hard", "Pre-A1 A1 A1+"])
def test_levels_run_from_easy_to_hard(names):
    rows = [
        f"{word},{level}\n" for word, level in zip(["go", "borrow", "peruse"], names.split(), strict=True)
    ]
    assert [level for *_, level in read("word,level\n" + "".join(rows[::-1]))[0]] == names.split()


def test_what_cannot_be_read_is_named():
    words, skipped = read("word,level\n" + "".join(f"w{'o' * n},A1\n" for n in range(20)) + "cat,\ndog,AI\n")
    assert (len(words), skipped) == (20, ["Line 22 has no level", "“dog” has the level “AI”"])
    with pytest.raises(UserError, match="no column of levels"):
        read("word,count\ncat,12\n")
    with pytest.raises(UserError, match="has 40 values"):
        read("word,level\n" + "".join(f"cat,{number}\n" for number in range(40)))


@given(
    st.dictionaries(
        st.text("abcdéñß", min_size=3, max_size=8), st.sampled_from(["A1", "B2", "C1"]), min_size=1
    )
)
def test_each_word_keeps_its_level(listed):
    words, _ = read("word,level\n" + "".join(f"{word},{level}\n" for word, level in listed.items()))
    assert {word: level for word, _, level in words} == listed


def test_bands_count_a_burst_for_little(transactional_db):
    def sentence(word):
        return f"{word}/NOUN/0/root"

    letters = "abcdefghij"
    spread = [sentence(f"w{a}{b}{c}") for a in letters[:8] for b in letters for c in letters]
    corpus = make_corpus(conllu(*[sentence("burst")] * 6, *spread * 4, sentence("once")))
    levels = levels_of(Source.open(corpus, "default"))
    assert (levels.are_bands, levels.names) == (True, ["1", "2", "3", "4", "5"])
    assert [levels.of_word((word, "NOUN")) for word in ("waaa", "burst", "once")] == [0, 1, 4]


def test_graded_lists_follow_words_frequency_and_lexicographers(api, corpus, teacher):
    def listed(**options):
        return {(row["key"]["collocate"], row["headword"]): row for row in api("graded", **options)["items"]}

    rows = listed(text="The dinner was long. They boiled it, after a fish had been served.")
    assert {noun for _, noun in rows} == {"dinner", "fish"}
    assert [rows[verb, "fish"]["level"] for verb in ("cook", "order", "boil")] == ["A1", "A2", "B1"]
    assert [rows[verb, "fish"]["in_text"] for verb in ("serve", "cook")] == [True, False]
    assert {*listed(text="fish", level="A2", exact=1)} == {("order", "fish")}
    assert {noun for _, noun in listed(where="topic=bill")} == {"bill", "debt", "fee", "tax"}

    key = rows["boil", "fish"]["key"]
    mirrored = key | {
        "word": "boil",
        "pos": "VERB",
        "role": "collocate",
        "collocate": "fish",
        "collocate_pos": "NOUN",
    }
    api("levels/collocation", "put", 204, **mirrored, level="a1", seen="")
    api("levels/collocation", "put", 409, **key, level="B2", seen="")
    assert listed(text="fish", level="A1")["boil", "fish"]["chosen"]
    file = (
        teacher.get("/corpora/test/graded", {"level": "A1", "download": "csv"}).getvalue().decode("utf-8-sig")
    )
    whole = list(csv.DictReader(io.StringIO(file)))
    assert len({row["headword"] for row in whole}) >= 20 and {row["level"] for row in whole} == {"A1"}
    assert {"boil", "hum"} & {row["collocation"].split()[0] for row in whole} == {"boil"}
    assert not any("laboratory" in row["example"] for row in whole)
    api("levels/collocation", "put", 204, **key, level="", seen="A1")
    assert ("boil", "fish") not in listed(text="fish", level="A1")

    levels = levels_of(Source.open(corpus, "default"))
    assert levels.of_text("Zuzana cooked a hot dinner in 2020.") == 0
    assert levels.of_text("We ostensibly hummed.") == levels.named("B2")
    common = Key.of([*rows["cook", "fish"]["key"].values(), []])
    rates = [levels.computed(common, rate * levels.tables.tokens / 1e6) for rate in (6, 2, 0.5)]
    assert rates == [0, 1, 2]

    api("levels", "delete", 204)
    page = teacher.get("/corpora/test/graded").text
    assert "not CEFR levels" in page and "A1" not in page
