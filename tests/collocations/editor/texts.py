from tests.support.corpus import conllu

DECISION = (
    "The/DET/2/det court/NOUN/3/nsubj made:make/VERB/0/root a/DET/6/det hard/ADJ/6/amod "
    "decision/NOUN/3/obj ./PUNCT/3/punct"
)
ARRIVAL = (
    "They/PRON/2/nsubj arrived:arrive/VERB/0/root at/ADP/5/case a/DET/5/det "
    "decision/NOUN/2/obl ./PUNCT/2/punct"
)
RAIN = "Heavy:heavy/ADJ/2/amod rain/NOUN/3/nsubj fell:fall/VERB/0/root ./PUNCT/3/punct"
REACH = "We/PRON/2/nsubj reached:reach/VERB/0/root a/DET/4/det decision/NOUN/2/obj ./PUNCT/2/punct"

TEXTS = (
    conllu(DECISION, DECISION, ARRIVAL, text="ruling", genre="law", year=1995)
    + conllu(RAIN, ARRIVAL, text="storm", genre="news", year=1999)
    + conllu(DECISION, RAIN, text="verdict", genre="news", year=2004)
)
MORE_TEXTS = conllu(REACH, DECISION, text="talks", genre="news", year=2010)
SPACY_TEXTS = conllu(
    "They/PRON/2/nsubj arrived:arrive/VERB/0/ROOT at/ADP/2/prep a/DET/5/det decision/NOUN/3/pobj",
    "We/PRON/2/nsubj reached:reach/VERB/0/ROOT a/DET/4/det decision/NOUN/2/dobj",
    "It/PRON/2/nsubj is:be/AUX/0/ROOT the/DET/4/det decision/NOUN/2/attr",
)
