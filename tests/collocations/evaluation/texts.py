"""Made-up corpora whose right answers are known."""

from itertools import product

from tests.support.corpus import conllu


def phrase(adjective, noun):
    return f"We/PRON/2/nsubj saw:see/VERB/0/root {adjective}/ADJ/4/amod {noun}/NOUN/2/obj"


# The example of Uhrig and Proisl: three of seven collocates are among the top ten.
CANDIDATES = (
    "hostile communist reverse military propose successful contest imminent chinese foreign corporate"
)
TAKEOVER = conllu(
    *[phrase(word, "takeover") for at, word in enumerate(CANDIDATES.split()) for _ in range(12 - at)],
    "company/NOUN/2/compound takeover/NOUN/0/root",
    "attempted/ADJ/0/root takeover/NOUN/1/dep",
    phrase("proposed", "bids:bid"),
)
TAKEOVER_GOLD = "headword,collocate,type,role\n" + "".join(
    f"takeover,{word},adj-n,base\n"
    for word in ("attempted", "proposed", "hostile", "company", "corporate", "communist", "military")
)

NOUNS = [f"{first}{second}" for first, second in product("bdfgk", ("al", "en", "ip", "om", "ut", "ys"))]
LIKED, COMMON = ["keen", "bold", "warm"], ["blue", "tall", "wide", "late"]
# Each noun's commonest adjectives are not the ones that the gold list likes.
PREFERENCES = conllu(
    *[
        phrase(adjective, noun)
        for number, noun in enumerate(NOUNS)
        for at, adjective in enumerate(LIKED + COMMON)
        for _ in range(1 + (number + at) % 2 + 4 * (adjective == COMMON[number % 4]))
    ]
)
PREFERENCES_GOLD = "headword,collocate,type,role\n" + "".join(
    f"{noun},{adjective},adj-n,base\n" for noun in NOUNS for adjective in LIKED
)
