"""What is typed as it stands in a text is found."""

import random
from functools import partial
from itertools import product

import pytest

from collocations.databases.tables import open_tables
from collocations.queries.concordance.options import HitOptions
from collocations.queries.concordance.search import search
from collocations.queries.hits.lines import lines_of
from collocations.queries.words.lookup import find_word
from corpora.base.errors import UserError
from corpora.base.schemes import SCHEMES
from tests.support.corpus import conllu


def found_text(tables, query, **options):
    found = search(tables, HitOptions(q=query, **options)).found
    lines = lines_of(tables, found.all, phrases=found.phrases)
    assert len(lines) == found.count
    return [line.parts()[1] for line in lines]


# Each as it is written, and then its words if it is a multiword token.
TOKENS = [
    *([sign] for sign in "*?|\\\"'’“[]()<>-.:~_1as中国कि"),
    *([word] for word in ["as", "can", "Can", "not", "n't", "'s", "U.S.", "--", "meet", "中国"]),
    *([word] for word in ["ΟΔΟΣ", "İz", "10 000 km", "a*", '"a"', "x" * 120]),
    ["im", "in", "dem"],
    ["cannot", "can", "not"],
    ["won’t", "will", "not"],
]
# Sentences that look like queries. A space stands only before the tokens with a +.
LOOKALIKES = """
" a " +" Can . " +" a +as ? "
' a ' +' s ' +' s +as +a '
[ s ] +[ ] +< s > +a
1 : [ a ] +( meet +a ) +" a ) "
[ lc = " a " ] +within +< s / >
a \\ ? +a -- s +a +| +s +" not , " +can
""".strip().splitlines()
LABELS = {
    "ud2": ("root", "obj", "compound:prt"),
    "ud1": ("root", "dobj", "name"),
    "spacy": ("ROOT", "dative", "prt"),
    "stanford": ("root", "nn", "prt"),
    "tags": ("_", "_", "_"),
    "other": ("ROOT", "oa", "svp"),
}


def written_out(tokens, scheme, dice):
    """A sentence's text and its CoNLL-U. Each token comes with whether a space stands before it."""
    text, lines, number, (root, *labels) = "", [], 0, LABELS[scheme]
    for (spaced, (form, *words)), (space_after, _) in zip(tokens, [*tokens[1:], (True, None)], strict=True):
        text += " " * spaced + form
        misc = "_" if space_after else "SpaceAfter=No"
        if words:
            lines.append([f"{number + 1}-{number + len(words)}", form, *"_" * 7, misc])
        line_break = [" "] * (scheme == "spacy" and space_after and dice.random() < 0.2)
        for word in [*(words or [form]), *line_break]:
            number += 1
            head, label = (0, root) if number == 1 else (1, dice.choice(labels))
            lemma, tag = dice.choice([word, word, "a", "_"]), dice.choice(["VERB", "NOUN"])
            head = "_" if scheme == "tags" else head
            lines.append([number, word, lemma, tag, "_", "_", head, label, "_", "_" if words else misc])
    return text.strip(), "".join("\t".join(map(str, line)) + "\n" for line in lines) + "\n"


@pytest.mark.parametrize("scheme", SCHEMES)
def test_any_run_of_words_finds_its_sentence(build, scheme):
    dice = random.Random(scheme)
    sentences = [
        *([(token[0] == "+", [token.lstrip("+")]) for token in each.split()] for each in LOOKALIKES),
        *([(dice.random() < 0.5, token) for token in dice.choices(TOKENS, k=7)] for _ in range(12)),
    ]
    texts, parts = zip(*(written_out(tokens, scheme, dice) for tokens in sentences), strict=True)
    corpus = build("".join(parts), f"runs-{scheme}")
    tables = open_tables(corpus, "default")
    assert (corpus.scheme, tables.index.tokens.sentence_count) == (scheme, len(texts))
    for number, (text, tokens) in enumerate(zip(texts, sentences, strict=True)):
        words = [f" {word}" for word in text.split()]
        pieces = [" " * spaced + form for spaced, (form, *_) in tokens]
        runs = product((words, pieces), range(len(words) + len(pieces)), (1, 2, 3))
        for run in sorted({"".join(each[at : at + size]).strip() for each, at, size in runs} - {""}):
            found = search(tables, HitOptions(q=run, unit=dice.choice(["lemma", "form"]))).found
            assert number in tables.index.tokens.sentence_of(found.all.base), (run, text)


@pytest.fixture(scope="module")
def tables(build):
    words = conllu(
        "She/PRON/2/nsubj gave:give/VERB/0/root up/ADP/2/compound:prt well/ADV/6/advmod -/PUNCT/6/punct "
        "paid/ADJ/7/amod work/NOUN/2/obj",
        "I/PRON/4/nsubj do/AUX/4/aux n’t:not/PART/4/advmod give/VERB/0/root it/PRON/4/obj "
        "up/ADP/4/compound:prt ?/PUNCT/4/punct",
        "Tour/NOUN/0/root de/ADP/4/case le/DET/4/det monde/NOUN/1/nmod",
        "Rêve/NOUN/0/root de/ADP/4/mark le/PRON/4/obj voir/VERB/1/acl",
        "Data:datum/NOUN/4/nsubj Can:can/AUX/4/aux not/PART/4/advmod be/VERB/0/root data/NOUN/4/obj",
        "Tests:test/NOUN/4/nsubj can/AUX/4/aux not/PART/4/advmod be/VERB/0/root testy/ADJ/4/xcomp",
        "Take/VERB/0/root into/ADP/3/case account/NOUN/1/obl its/PRON/5/nmod datum/NOUN/1/obj",
        "We/PRON/2/nsubj took:take/VERB/0/root no/DET/4/det account/NOUN/2/obj cannot/AUX/2/aux",
        '"/PUNCT/2/punct Tour/NOUN/0/root "/PUNCT/2/punct',
    )
    words = words.replace("2\tde\t", "2-3\tdu" + "\t_" * 8 + "\n2\tde\t", 1)
    words = words.replace(
        "Can\tcan\tAUX\t_\t_\t4\taux\t_\t_", "Can\tcan\tAUX\t_\t_\t4\taux\t_\tSpaceAfter=No"
    )
    words = words.replace("punct\t_\t_\n2\tTour", "punct\t_\tSpaceAfter=No\n2\tTour")
    words = words.replace("do\tAUX\t_\t_\t4\taux\t_\t_", "do\tAUX\t_\t_\t4\taux\t_\tSpaceAfter=No")
    return open_tables(build(words, "phrases"), "default")


@pytest.fixture(scope="module")
def found(tables):
    return partial(found_text, tables)


def test_a_word_finds_its_spelling_and_its_lemma(found):
    assert found("data") == found("DATA", unit="form") == ["Data", "data"]
    assert found("datum") == ["Data", "datum"]
    assert found("give") == ["gave", "give"]
    assert found("gave") == ["gave"]
    with pytest.raises(UserError, match=r"“acount” does not occur.*account"):
        found("acount")


def test_phrases_are_found_however_they_were_cut_into_tokens(found):
    assert found("cannot") == ["Cannot", "cannot"]
    assert found("cannot be") == ["Cannot be"]
    assert found("can not be") == ["Cannot be", "can not be"]
    assert found("well-paid work") == ["well- paid work"]
    assert found("don't") == ["don’t"]
    assert found("du") == ["du"]
    assert found("tour du monde") == ["Tour du monde"]
    assert found("GIVE  up") == found('"give up"') == ["gave up", "give it up"]
    assert found("give up", unit="form") == found("give . up") == []


def test_cql_says_why_it_misses_hits(tables, found):
    def hint(query):
        return search(tables, HitOptions(q=query)).hint()

    assert 'several tokens: "de" "le"' in hint('"du" "monde"') == hint('"du" | "work"')
    assert 'several tokens: "do" "n\'t"' in hint('[lc="don\'t"]')
    assert "deprel “dobj”. This corpus has: acl, advmod" in hint('[deprel="dobj" & upos="NOUN"]')
    for sound in ('"work" "monde"', '"nowhere"', '"work" [deprel="dobj"]?', '[deprel="dobj|obj"]', "du"):
        assert hint(sound) is None
    assert found('[deprel="ROOT" & upos="noun"]') == ["Tour", "Rêve", "Tour"]


def test_a_word_is_said_to_be_absent_only_if_it_is_and_briefly(tables, found):
    with pytest.raises(UserError, match=r"several words.*Try do \(AUX\), not \(PART\)"):
        find_word(tables, "don't", "", "lemma")
    for absent in ("giveit", "x" * 900):
        for look_up in (found, lambda word: find_word(tables, word, "", "lemma")):
            with pytest.raises(UserError, match=r"^“.{6,60}” does not occur"):
                look_up(absent)


def test_wildcards(found):
    assert found("test*") == ["Tests", "testy"]
    assert found("take * account") == ["Take into account", "took no account"]
    assert found("take * account", unit="form") == ["Take into account"]
    assert found("g?ve", unit="form") == ["gave", "give"]
    assert found("tour * monde") == ["Tour du monde"]
    assert found("*-paid") == found("well--paid") == ["well- paid"]
    assert found("work|no account") == ["work", "no account"]
    assert found("it?") == ["its"]
    assert found("up?") == found(r"up\?") == found("up ?") == ["up?"]
    assert found(r"it\?") == found("*") == []


def test_a_query_keeps_its_meaning_where_the_text_has_its_signs(found):
    assert found('"Tour"') == ["Tour", "Tour"]
    assert found('"tour"') == []


@pytest.mark.parametrize(
    ("query", "sign"),
    [
        ("(its|take account|no)", "("),
        ("test.*", ".*"),
        ("take [] account", "["),
        ('lemma="take"', "="),
        ("take AND account", "AND"),
    ],
)
def test_syntax_that_a_phrase_lacks_is_named(found, query, sign):
    with pytest.raises(UserError, match="no special meaning") as refusal:
        found(query)
    assert f"“{sign}”" in str(refusal.value)
