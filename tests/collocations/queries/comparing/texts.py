"""A small world in which food is cooked and eaten, vehicles are driven and parked, and all is bought."""

from tests.support.corpus import conllu

FOOD, VEHICLES = ["soup", "rice", "bread"], ["car", "bus", "van"]


def does(verb, noun, times=1):
    return [f"{verb}/VERB/0/root {noun}/NOUN/1/obj"] * times


def described(adjective, noun, times=1):
    return [f"{adjective}/ADJ/2/amod {noun}/NOUN/0/root"] * times


def _text(number, nouns, verbs, adjectives, *more):
    sentences = [
        sentence
        for noun in nouns
        for each in (
            *(does(verb, noun) for verb in (*verbs, "buy")),
            *(described(adjective, noun) for adjective in adjectives),
        )
        for sentence in each
    ]
    genre = "kitchen" if nouns is FOOD else "road"
    return conllu(*sentences, *more, text=f"{genre}-{number}", genre=genre)


_KITCHEN = (FOOD, ["cook", "eat", "serve", "taste"], ["hot", "fresh", "salty"])
_ROAD = (VEHICLES, ["drive", "park", "repair", "rent"], ["fast", "rusty", "parked"])
_ODD = [*does("buy", "<b>&amp;"), *does("buy", "=1+1"), *does("buy", "soups:soup"), *does("buy", "שלום")]

TEXTS = "".join(
    [
        *(_text(number, *_KITCHEN) for number in range(4)),
        *(_text(number, *_ROAD) for number in range(4)),
        _text(4, *_KITCHEN, *_ODD, *does("stir", "soup", 20), "sit/VERB/0/root in/ADP/3/case car/NOUN/1/obl"),
    ]
)
