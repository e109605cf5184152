"""Small corpora for the concordance's tests."""

from tests.support.corpus import conllu

FINITE = "VerbForm=Fin"
GOOD = (
    f"Most/ADJ/2/amod people/NOUN/3/nsubj make/VERB/0/root/{FINITE} a/DET/5/det decision/NOUN/3/obj "
    "about/ADP/7/case work/NOUN/5/nmod in/ADP/10/case the/DET/10/det morning/NOUN/3/obl ./PUNCT/3/punct"
)
SHORT = (
    f"We/PRON/2/nsubj/Person=1 made:make/VERB/0/root/{FINITE} decisions:decision/NOUN/2/obj ./PUNCT/2/punct"
)
PASSIVE = (
    f"The:the/DET/2/det decision/NOUN/4/nsubj:pass was:be/AUX/4/aux:pass/{FINITE} made:make/VERB/0/root "
    "by/ADP/6/case <b>/PROPN/4/obl:agent ./PUNCT/4/punct"
)
REACH = "=reach:reach/VERB/0/root a/DET/3/det decision/NOUN/1/obj"
OTHER = f"Nothing/PRON/2/nsubj happened:happen/VERB/0/root/{FINITE} ./PUNCT/2/punct"

TEXTS = (
    conllu(OTHER, SHORT, REACH, OTHER, text="diary", genre="blog", year="2010")
    + conllu(GOOD, PASSIVE, GOOD, text="report", genre="news", year="998")
    + conllu(OTHER, text="note")
)
ROW = {"word": "decision", "type": "v-n", "collocate": "make"}


def untagged(*sentences, **metadata):
    """Words without trees: FORM or FORM:LEMMA. What has no letter is punctuation."""

    def word(spelling):
        return f"{spelling}/{'X' if any(map(str.isalpha, spelling)) else 'PUNCT'}/_/_"

    return conllu(*(" ".join(map(word, sentence.split())) for sentence in sentences), **metadata)
