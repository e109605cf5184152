"""Random trees, and random rules that carry their meaning as plain Python. Nothing here uses the parser."""

from collections import namedtuple
from dataclasses import dataclass

TAGS = ("NOUN", "VERB", "PUNCT")
LABELS = ("obj", "obj:lvc", "conj")
LEMMAS = ("ab", "b", "ca")
CASES = {"Dat": "dative", "Acc,Dat": "accusative/dative", "Nom": "nominative"}

Word = namedtuple("Word", "lemma tag head label case xpos")


@dataclass
class Piece:
    """A test's `run` takes (sentence, position). A path's takes (sentence, base, position, split word)."""

    text: str
    run: object


def sentence(random):
    size = random.randint(1, 9)
    order = random.sample(range(size), size)
    heads = {word: random.choice(order[:index]) if index else None for index, word in enumerate(order)}
    choose = random.choice
    return [
        Word(
            choose(LEMMAS),
            choose(TAGS),
            heads[position],
            "root" if heads[position] is None else choose(LABELS),
            choose(("Dat", "Acc,Dat", "Nom", None)),
            choose(("VB", "VBN", "NN")),
        )
        for position in range(size)
    ]


def written(words):
    return " ".join(
        f"{word.lemma}/{word.tag}/{0 if word.head is None else word.head + 1}/{word.label}/xpos={word.xpos}"
        + (f"/Case={word.case}" if word.case else "")
        for word in words
    )


_SIMPLE = {
    "NOUN": lambda word: word.tag == "NOUN",
    "NOUN|VERB": lambda word: word.tag != "PUNCT",
    "tag!=VERB": lambda word: word.tag != "VERB",
    'lemma=AB|"b"': lambda word: word.lemma in ("ab", "b"),
    "form=*b": lambda word: word.lemma.endswith("b"),
    "lemma!=absent": lambda word: True,
    "Case=Dat": lambda word: "Dat" in (word.case or ""),
    "Case!=*": lambda word: word.case is None,
    "xpos=VB*": lambda word: word.xpos != "NN",
    "label=obj:*": lambda word: word.label.startswith("obj"),
}
_LABELS = {"obj": {"obj"}, "obj:*": {"obj", "obj:lvc"}, "conj|obj": {"conj", "obj"}, "*": {*LABELS}}
_WINDOWS = {"+1": (1, 1), "-2..+3": (-2, 3), "+2..": (2, 99), "..-1": (-99, -1), "anywhere": (-99, 99)}


def condition(random, depth):
    kind = random.choice(("simple", "simple", "not", "or", "and", "has", "no") if depth else ("simple",))
    if kind == "simple":
        text = random.choice(list(_SIMPLE))
        return Piece(text, lambda words, at: _SIMPLE[text](words[at]))
    if kind in ("has", "no"):
        inner = path(random, depth - 1, anchored=False)
        return Piece(
            f"{kind} {inner.text}", lambda words, at: bool(inner.run(words, at, at, None)) == (kind == "has")
        )
    one, other = condition(random, depth - 1), condition(random, depth - 1)
    if kind == "not":
        return Piece(f"not {one.text}", lambda words, at: not one.run(words, at))
    sign, combine = (" or ", any) if kind == "or" else (", ", all)
    return Piece(
        f"[{one.text}{sign}{other.text}]",
        lambda words, at: combine((one.run(words, at), other.run(words, at))),
    )


def _move(text, leads):
    return Piece(
        text,
        lambda words, base, at, split: {(to, split) for to in range(len(words)) if leads(words, at, to)},
    )


def step(random):
    kind = random.choice(("up", "up", "down", "down", "window", "neighbour", "sister"))
    name = random.choice(list(_LABELS))
    labels = _LABELS[name]
    word, side = random.choice((("next", 1), ("previous", -1)))
    if kind == "neighbour":
        return _move(word, lambda words, at, to: to == at + side)
    if kind == "window":
        text = random.choice(list(_WINDOWS))

        def within(words, at, to):
            counted = [position for position, word in enumerate(words) if word.tag != "PUNCT"]
            first, last = _WINDOWS[text]
            return (
                at != to and {at, to} <= {*counted} and first <= counted.index(to) - counted.index(at) <= last
            )

        return _move(text, within)
    if kind == "sister":

        def beside(words, at, to):
            family = [
                n for n, word in enumerate(words) if word.head == words[at].head and word.label in labels
            ]
            return {at, to} <= {*family} and family.index(to) - family.index(at) == side

        return _move(f"{word}:{name}", beside)
    order, sides = random.choice((("", (1, -1)), ("", (1, -1)), (" [before]", (-1,)), (" [after]", (1,))))

    def edge(words, at, to):
        dependent, head = (at, to) if kind == "up" else (to, at)
        return (
            words[dependent].head == head
            and words[dependent].label in labels
            and (1 if to > at else -1) in sides
        )

    return _move((f"<{name}" if kind == "up" else f"{name}>") + order, edge)


def _filter(text, keeps):
    return Piece(text, lambda words, base, at, split: {(at, split)} if keeps(words, base, at) else set())


def word(random, depth, anchored):
    kind = random.choice(("any", "any", "tag", "condition", "condition", "order" if anchored else "any"))
    if kind == "tag":
        return _filter("NOUN|VERB", lambda words, base, at: words[at].tag != "PUNCT")
    if kind == "order":
        if random.random() < 0.5:
            return _filter("*[before base]", lambda words, base, at: at < base)
        return _filter("*[after base]", lambda words, base, at: at > base)
    if kind == "condition":
        test = condition(random, depth)
        return _filter(f"*[{test.text}]", lambda words, base, at: test.run(words, at))
    return _filter("*", lambda words, base, at: True)


def chain(*pieces):
    def run(words, base, at, split):
        states = {(at, split)}
        for piece in pieces:
            states = {new for state in states for new in piece.run(words, base, *state)}
        return states

    return Piece(" ".join(piece.text for piece in pieces), run)


def path(random, depth, anchored):
    kind = random.choice(("step", "step", "chain", "or", "repeat") if depth else ("step",))
    if kind == "step":
        return chain(step(random), word(random, depth, anchored))
    one, other = path(random, depth - 1, anchored), path(random, depth - 1, anchored)
    if kind == "chain":
        return chain(one, other)
    if kind == "or":
        return Piece(f"({one.text} or {other.text})", lambda *state: one.run(*state) | other.run(*state))
    repeats = {"?": (0, 1), "{2}": (2, 2), "{1,3}": (1, 3)} | (
        {"*": (0, 20), "+": (1, 20)} if depth == 1 else {}
    )
    sign = random.choice(list(repeats))

    def run(words, base, at, split):
        rounds = [{(at, split)}]
        for _ in range(repeats[sign][1]):
            rounds.append({new for state in rounds[-1] for new in one.run(words, base, *state)})
        return set().union(*rounds[repeats[sign][0] :])

    return Piece(f"({one.text}){sign}", run)


def splitter(random):
    def by_word(words, base, at, split):
        return {(at, words[at].lemma)}

    def by_dependent(words, base, at, split):
        return {(at, word.lemma) for word in words if word.head == at and word.tag == "NOUN"}

    def by_feature(words, base, at, split):
        return {(at, CASES[words[at].case])} if words[at].case else set()

    def by_label(words, base, at, split):
        return {(words[at].head, "lvc")} if words[at].label == "obj:lvc" else set()

    return random.choice(
        (
            chain(step(random), Piece("{*}", by_word)),
            Piece("[has *> {NOUN}]", by_dependent),
            Piece("[Case={}]", by_feature),
            Piece("<obj:{} *", by_label),
        )
    )


def rule(random, splits, symmetric):
    pieces = [path(random, 2, anchored=not symmetric)]
    if splits:
        pieces.insert(random.randint(0, 1), splitter(random))
    return chain(word(random, 1, anchored=False), *pieces)


def matches(rules, sentences, symmetric):
    found, start = set(), 0
    for words in sentences:
        for base in range(len(words)):
            for piece in rules:
                ends = piece.run(words, base, base, None)
                found |= {(start + base, start + end, split) for end, split in ends if end != base}
        start += len(words)
    return found | {(end, base, split) for base, end, split in found if symmetric}
