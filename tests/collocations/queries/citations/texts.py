"""Sentences in which few collocations stand in their citation form."""

from tests.support.corpus import conllu

PLURAL, PARTICIPLE = "Number=Plur", "Tense=Past|VerbForm=Part"
DEFINITE, INDEFINITE = "Definite=Def|PronType=Art", "Definite=Ind|PronType=Art"
FEMININE = "Gender=Fem|Number=Sing"


def they(verb, rest):
    return f"They/PRON/2/nsubj {verb}/VERB/0/root {rest}"


ENGLISH = [
    *[f"issues:issue/NOUN/3/nsubj:pass/{PLURAL} were:be/AUX/3/aux:pass raised:raise/VERB/0/root/{PARTICIPLE}"]
    * 2,
    they("raised:raise", f"issues:issue/NOUN/2/obj/{PLURAL}"),
    they("raised:raise", "an:a/DET/4/det issue/NOUN/2/obj"),
    f"the/DET/2/det agreement/NOUN/4/nsubj:pass was:be/AUX/4/aux:pass signed:sign/VERB/0/root/{PARTICIPLE}",
    they("reached:reach", "an:a/DET/4/det agreement/NOUN/2/obj"),
    *[
        they("acted:act", f"in/ADP/5/case {owner}/PRON/5/nmod:poss interests:interest/NOUN/2/obl/{PLURAL}")
        for owner in ("their", "our", "my", "your")
    ],
    "keep/VERB/0/root your/PRON/3/nmod:poss promise/NOUN/1/obj",
    they("made:make", "a/DET/4/det promise/NOUN/2/obj"),
    *[they("took:take", "an:a/DET/4/det interest/NOUN/2/obj in/ADP/6/case art/NOUN/4/nmod")] * 3,
    they("made:make", "the/DET/5/det strongest:strong/ADJ/5/amod/Degree=Sup case/NOUN/2/obj"),
    *[they("made:make", "a/DET/4/det case/NOUN/2/obj")] * 2,
    they("have", f"strong/ADJ/4/amod ties:tie/NOUN/2/obj/{PLURAL}"),
    *[
        f"banks:bank/NOUN/2/nsubj/{PLURAL} raise/VERB/0/root "
        f"interest/NOUN/4/compound rates:rate/NOUN/2/obj/{PLURAL}"
    ]
    * 3,
    *[they("paid:pay", "income/NOUN/4/compound tax/NOUN/2/obj")] * 3,
    *[they("lost:lose", f"their/PRON/4/nmod:poss/Number[psor]=Plur jobs:job/NOUN/2/obj/{PLURAL}")] * 3,
    "she/PRON/2/nsubj lost:lose/VERB/0/root her/PRON/4/nmod:poss job/NOUN/2/obj",
    *["we/PRON/3/nsubj never/ADV/3/advmod lift/VERB/0/root a/DET/5/det finger/NOUN/3/obj"] * 4,
    they("took:take", "it/PRON/2/obj into/ADP/5/case account/NOUN/2/obl"),
    *[they("gave:give", "us/PRON/2/iobj a/DET/5/det chance/NOUN/2/obj")] * 2,
    *[they("have", "little/ADJ/4/amod chance/NOUN/2/obj")] * 2,
    *[they("crossed:cross", "the/DET/4/det line/NOUN/2/obj")] * 3,
    *[they("drew:draw", "a/DET/4/det line/NOUN/2/obj")] * 9,
    "a/DET/2/det problem/NOUN/3/nsubj arose:arise/VERB/0/root",
]
SPACY = [
    *[
        "they/PRON/2/nsubj took:take/VERB/0/ROOT an:a/DET/4/det interest/NOUN/2/dobj "
        "in/ADP/2/prep art/NOUN/5/pobj"
    ]
    * 3,
    *[
        f"it/PRON/3/nsubjpass is:be/AUX/3/auxpass based:base/VERB/0/ROOT/{PARTICIPLE} on/ADP/3/prep "
        f"facts:fact/NOUN/4/pobj/{PLURAL}"
    ]
    * 4,
    "the/DET/2/det court/NOUN/4/poss 's/PART/2/case decision/NOUN/5/nsubj stands:stand/VERB/0/ROOT",
]
GERMAN = [
    f"eine:ein/DET/2/det/{INDEFINITE} Rolle/NOUN/4/obj/{FEMININE} "
    "zu/PART/4/mark spielen/VERB/0/root/VerbForm=Inf",
    f"in/ADP/4/case einer:ein/DET/4/det/{INDEFINITE} wichtigen:wichtig/ADJ/4/amod/Case=Dat "
    f"Rolle/NOUN/0/root/Case=Dat|{FEMININE}",
    f"wegen/ADP/4/case eines:ein/DET/4/det/{INDEFINITE} großen:groß/ADJ/4/amod/Case=Gen "
    "Erfolges:Erfolg/NOUN/0/root/Case=Gen|Gender=Masc",
    f"wir/PRON/2/nsubj stellten:stellen/VERB/0/root es/PRON/2/obj zu/ADP/6/case der/DET/6/det/{DEFINITE} "
    f"Verfügung/NOUN/2/obl/{FEMININE}",
]
FRENCH = [
    f"la:le/DET/2/det/{DEFINITE} décision/NOUN/4/nsubj:pass/{FEMININE} est:être/AUX/4/aux:pass "
    f"prise:prendre/VERB/0/root/{PARTICIPLE}",
    f"voici/VERB/0/root une:un/DET/3/det/{INDEFINITE} décision/NOUN/1/obj/{FEMININE} "
    f"importante:important/ADJ/3/amod/{FEMININE}",
    f"une:un/DET/2/det/{INDEFINITE} question/NOUN/0/root/{FEMININE} d':de/ADP/4/case ordre/NOUN/2/nmod",
    f"passons:passer/VERB/0/root au/ADP/3/case/{DEFINITE} vote/NOUN/1/obl/Gender=Masc",
    # The lemmas of "donne" and "entre" are a tagger's mistakes.
    "donner/VERB/0/root",
    f"il/PRON/3/nsubj lui/PRON/3/iobj donne/VERB/0/root une:un/DET/5/det/{INDEFINITE} "
    f"chance/NOUN/3/obj/{FEMININE}",
    *[
        f"en/PRON/2/iobj tirer/VERB/0/root un/DET/4/det/{INDEFINITE} trait/NOUN/2/obj/Gender=Masc "
        "entre:entrer/ADP/6/case Paris/PROPN/4/nmod"
    ]
    * 4,
]
SPANISH = [
    f"tomó:tomar/VERB/0/root una:uno/DET/4/det/{INDEFINITE} buena:bueno/ADJ/4/amod/{FEMININE} "
    f"decisión/NOUN/1/obj/{FEMININE}",
    f"lo/PRON/2/obj lanzó:lanzar/VERB/0/root a/ADP/5/case "
    f"el/DET/5/det/{DEFINITE} mercado/NOUN/2/obl/Gender=Masc",
]
CZECH = ["věnuje:věnovat/VERB/0/root velkou:velký/ADJ/3/amod péči:péče/NOUN/1/obj/Case=Acc"]
TURKISH = [
    "devam/NOUN/0/root etti:et/VERB/1/compound:lvc",
    "suya:su/NOUN/2/obl/Case=Dat atladı:atla/VERB/0/root",
    "gördüm:gör/VERB/0/root suyu:su/NOUN/1/obj/Case=Acc",
]
KOREAN = ["살게:살다/VERB/0/root 된다:되다/VERB/1/xcomp"]
FINNISH = ["tullut:tulla/VERB/2/acl Suomi/PROPN/0/root"]

TEXTS = {
    name: conllu(*sentences)
    for name, sentences in {
        "en": ENGLISH,
        "en-spacy": SPACY,
        "de": GERMAN,
        "fr": FRENCH,
        "es": SPANISH,
        "cs": CZECH,
        "tr": TURKISH,
        "ko": KOREAN,
        "fi": FINNISH,
    }.items()
}
TEXTS["ja"] = "".join(
    f"{number}\t{form}\t{form}\tNOUN\t{xpos}\t_\t{head}\t{label}\t_\tSpaceAfter=No\n"
    for number, form, xpos, head, label in [
        (1, "語", "名詞", 3, "compound"),
        (2, "学", "接尾辞", 3, "compound"),
        (3, "者", "接尾辞", 0, "root"),
    ]
)
