"""A small world in which it is known what goes with what: each field's words keep to themselves."""

import random

from tests.support.corpus import conllu

# Nouns, verbs and adjectives.
FIELDS = [
    ("dinner meal fish rice", "cook serve order boil", "hot salty oily"),
    ("door window gate box", "open close lock paint", "wide narrow iron"),
    ("song tune opera melody", "play hum record perform", "loud sad old"),
    ("question problem riddle puzzle", "answer solve pose discuss", "hard tricky easy"),
    ("bill debt fee tax", "owe raise collect refund", "high annual unpaid"),
]
FIELD_OF = {word: number for number, field in enumerate(FIELDS) for words in field for word in words.split()}
# Only "door" is slammed, though windows are its like. And no gate happens to be painted.
ONLY, BY_CHANCE = ("slam", "door"), ("paint", "gate")
FIELD_OF["slam"] = FIELD_OF["door"]
PLACES = ["house", "town", "school", "city", "village", "laboratory"]
LEVELS = "word,level\n" + "".join(
    f"{word},{'B2' if word in ('hum', 'refund', 'laboratory', 'ostensibly') else 'A1'}\n"
    for word in [*FIELD_OF, *PLACES, "we", "a", "an", "in", "the", "with", "our", "friend", "ostensibly"]
).replace("order,A1", "order,A2").replace("boil,A1", "boil,B1")


def past(verb):
    return {"hum": "hummed", "slam": "slammed"}.get(verb, verb.removesuffix("e") + "ed")


def _sentence(draw, verb, adjective, noun):
    form, tense = draw.choice([(verb, "Pres"), (past(verb), "Past")])
    place = draw.choice(PLACES)
    hard = " ostensibly/ADV/2/advmod" * (place == "laboratory")
    return (
        f"We:we/PRON/2/nsubj/Person=1 {form}:{verb}/VERB/0/root/Tense={tense}|VerbForm=Fin "
        f"{'an' if adjective[0] in 'aeiou' else 'a'}:a/DET/5/det {adjective}/ADJ/5/amod {noun}/NOUN/2/obj "
        f"in/ADP/8/case the/DET/8/det {place}/NOUN/2/obl with/ADP/11/case our/DET/11/det/Person=1 "
        f"friends:friend/NOUN/2/obl{hard} ./PUNCT/2/punct"
    )


def _texts():
    draw = random.Random(1)
    for number, (nouns, verbs, adjectives) in enumerate(FIELDS):
        pairs = [
            (verb, noun) for verb in verbs.split() for noun in nouns.split() if (verb, noun) != BY_CHANCE
        ]
        pairs += [ONLY] * 3 * (FIELD_OF["door"] == number)
        for part in range(6):
            sentences = [
                _sentence(draw, verb, draw.choice(adjectives.split()), noun) for verb, noun in pairs * 2
            ]
            yield conllu(*sentences, text=f"text-{number}-{part}", topic=nouns.split()[0])


TEXTS = "".join(_texts())
