"""A corpus in which each habit has one pair, against a background without habits."""

from tests.support.corpus import conllu

THE, A = "the/DET/{}/det/Definite=Def|PronType=Art", "{}:a/DET/{}/det/Definite=Ind|PronType=Art"
FINITE, PLURAL, STOP = "VerbForm=Fin", "Number=Plur", "./PUNCT/{}/punct"


def simple(verb, noun, adjective=None):
    at = 5 if adjective else 4
    article = A.format("an" if (adjective or noun)[0] in "aeiou" else "a", at)
    between = f"{adjective}/ADJ/{at}/amod" if adjective else ""
    return (
        f"We/PRON/2/nsubj {verb}/VERB/0/root/{FINITE} {article} {between} {noun}/NOUN/2/obj {STOP.format(2)}"
    )


def plural(verb, noun):
    return f"We/PRON/2/nsubj {verb}/VERB/0/root/{FINITE} {noun}s:{noun}/NOUN/2/obj/{PLURAL} {STOP.format(2)}"


PASSIVE = (
    f"{THE.format(2)} law/NOUN/4/nsubj:pass was:be/AUX/4/aux:pass/{FINITE} "
    f"repealed:repeal/VERB/0/root/VerbForm=Part|Tense=Past {STOP.format(4)}"
)
NEGATED = (
    f"We/PRON/3/nsubj never/ADV/3/advmod lift/VERB/0/root/{FINITE} {A.format('a', 5)} finger/NOUN/3/obj "
    + STOP.format(3)
)
REFLEXIVE = (
    f"We/PRON/2/nsubj pride/VERB/0/root/{FINITE} ourselves/PRON/2/obj on/ADP/5/case quality/NOUN/2/obl "
    + STOP.format(2)
)
CARE = (
    f"We/PRON/2/nsubj take/VERB/0/root/{FINITE} care/NOUN/2/obj of/ADP/5/case it/PRON/2/obl {STOP.format(2)}"
)
PHRASAL = f"We/PRON/2/nsubj turn/VERB/0/root/{FINITE} {THE.format(4)} radio/NOUN/2/obj off/ADP/2/compound:prt"
APART = (
    f"We/PRON/2/nsubj sell/VERB/0/root/{FINITE} ,/PUNCT/4/punct sadly/ADV/2/advmod ,/PUNCT/4/punct "
    "bread/NOUN/2/obj"
)
TO_LEAVE = f"{THE.format(2)} decision/NOUN/0/root to/PART/4/mark leave/VERB/2/acl/VerbForm=Inf"
THAT = (
    f"{THE.format(2)} decision/NOUN/0/root that/SCONJ/5/mark we/PRON/5/nsubj left:leave/VERB/2/acl/{FINITE}"
)
WEAPONS = f"weapons:weapon/NOUN/0/root/{PLURAL} of/ADP/4/case mass/ADJ/4/amod destruction/NOUN/1/nmod"


def joined(first, second):
    return f"{first}/NOUN/0/root and/CCONJ/3/cc {second}/NOUN/1/conj"


EVERYWHERE = [
    *[simple(verb, noun) for verb in ("see", "buy", "want") for noun in ("car", "dog", "hat", "tax")],
    simple("make", "decision"),
    simple("made:make", "decision"),
    plural("make", "decision"),
    simple("play", "role", "important"),
    simple("play", "role"),
    simple("play", "role"),
    plural("levy", "tax").replace("taxs", "taxes"),
    plural("see", "boat"),
    simple("see", "boat"),
    plural("wear", "jean"),
    plural("buy", "jean"),
    plural("collect", "stamp"),
    plural("collect", "coin"),
    joined("salt", "pepper"),
    joined("cat", "dog"),
    joined("dog", "cat"),
    *(PASSIVE, NEGATED, REFLEXIVE, CARE, PHRASAL, APART, TO_LEAVE, WEAPONS),
]
GENRES = ["news", "fiction", "law", "talk"]


def _text(number):
    genre = GENRES[number % 4]
    own = [simple("file", "suit")] if genre == "law" else [simple("wear", "suit")]
    rare = [simple("reach", "decision", "<b>"), THAT, simple("play", "role", "key")] if number < 2 else []
    return conllu(*EVERYWHERE, *own, *rare, text=f"text-{number}", genre=genre)


TEXTS = "".join(map(_text, range(24)))
