"""A dictionary's words, and what readers may type for them."""

from collocations.learners.publishing.finding import Index, Listed, packed, plain

FORMS = {
    "child": "children",
    "decide": "decided",
    "decision": "decisions",
    "give up": "gave up",
    "interest rate": "interest rates",
    "leave": "left",
    "left": "",
    "make": "made",
    "œuvre": "",
    "schon": "",
    "schön": "",
    "Straße": "",
    "well-being": "",
}
COLLOCATES = {"make", "decide"}
WORDS = [
    Listed(word, word not in COLLOCATES, [plain(each, "fr") for each in (word, form) if each])
    for word, form in FORMS.items()
]
INDEX = Index(packed(WORDS), "fr")

SURE = {
    " Decision ": ["decision"],
    "children": ["child"],
    "gave up": ["give up"],
    "left": ["left", "leave"],
    "schön": ["schön", "schon"],
    "schon": ["schon", "schön"],
    "STRASSE": ["Straße"],
    "oeuvre": ["œuvre"],
    "Œuvre": ["œuvre"],
    "well being": ["well-being"],
}
GUESSED = {
    "desicion": ["decision"],
    "chlidren": ["child"],
    "deci": ["decision", "decide"],
    "rate": ["interest rate"],
    "decisioning": ["decision"],
    "made a decison": ["decision", "make"],
    "xylophone": [],
    "-": [],
}
