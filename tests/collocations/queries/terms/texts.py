"""A small trade's texts, in two label schemes, and everyday ones."""

from tests.support.corpus import conllu

SEAL = "the/DET/3/det rotor/NOUN/3/compound seal/NOUN/4/nsubj leaks:leak/VERB/0/root"
SEALS = "rotor/NOUN/2/compound seals:seal/NOUN/3/nsubj wear/VERB/0/root"
HYPHENATED = "a/DET/2/det rotor-seal/NOUN/3/nsubj wears:wear/VERB/0/root"
VALVE = "tip/NOUN/2/compound speed/NOUN/3/compound valve/NOUN/4/nsubj opens:open/VERB/0/root"
EXPLAINED = "tip/NOUN/2/compound speed/NOUN/3/compound valve/NOUN/0/root (/PUNCT/5/punct TSV/PROPN/3/appos"
SHORT = "the/DET/2/det TSV/PROPN/3/nsubj opens:open/VERB/0/root"
ANGLE = {
    "ud": "the/DET/2/det angle/NOUN/0/root of/ADP/4/case attack/NOUN/2/nmod",
    "spacy": "the/DET/2/det angle/NOUN/0/ROOT of/ADP/2/prep attack/NOUN/3/pobj",
}
RECENT = "recent/ADJ/2/amod years:year/NOUN/3/nsubj pass/VERB/0/root"
NAME = "ask/VERB/0/root Vorna/PROPN/3/compound Hulsk/PROPN/1/dep"
APART = "give/VERB/0/root pumps:pump/NOUN/1/dep grease/NOUN/1/dep"
LONE = "a/DET/2/det seal/NOUN/0/root"
SECRET = "the/DET/3/det covert/ADJ/3/amod gasket/NOUN/0/root"


def trade(scheme="ud"):
    usual = [SEAL, SEALS, SEALS, VALVE, SHORT, ANGLE[scheme], RECENT, NAME, APART, LONE] * 2
    return (
        conllu(*usual, HYPHENATED, EXPLAINED, text="first", part="a")
        + conllu(*usual[::-1], text="second", part="a")
        + conllu(*[SECRET] * 6, text="third", part="b")
    )


# Its parser has other tags and lemmas for the same words.
EVERYDAY = conllu(
    *["recent/ADJ/2/amod years/PROPN/3/nsubj pass/VERB/0/root"] * 6,
    *["the/DET/2/det cat/NOUN/3/nsubj opens:open/VERB/0/root it/PRON/3/obj"] * 250,
    "rotor/ADJ/0/root seals/VERB/1/dep",
    *["grease/VERB/0/root"] * 40,
)
