"""Sites with sentences that the tiny model knows by heart, and a corpus that lacks their word."""

from tests.support.corpus import conllu
from tests.support.sites import answer, article, search_services

MADE = [
    "The committee made a final decision.",
    "She made a difficult decision.",
    "We made a wise decision.",
    "The judge makes the final decision.",
]
PLURAL = "They make quick decisions."
REACHED = [
    "The jury reached a final decision.",
    "They reached a quick decision.",
    "The court reached a difficult decision.",
]
TEA = "She drinks strong tea."


def with_object(verb, noun):
    return f"They/PRON/2/nsubj {verb}/VERB/0/root {noun}/NOUN/2/obj ./PUNCT/2/punct"


CORPUS = conllu(*[with_object("make", "mistake")] * 2, *[with_object("drink", "tea")] * 18)


def publish(start):
    """Gives the search service. One site alone has "reach"."""
    service, texts = start(), {}
    for pages in ([MADE[:2]], [[*MADE[1:], TEA]], [REACHED[:2], REACHED[2:], [TEA]]):
        site = start()
        for number, sentences in enumerate(pages):
            site.pages[f"/{number}"] = article(f"Page <{number}>", sentences)
            texts[f"{site.url}/{number}"] = "decision" if sentences == [TEA] else " ".join(sentences)
    site.pages["/dead"], texts[f"{site.url}/dead"] = answer(status=404), "decision"
    service.pages |= search_services(texts)
    return service
