"""Reads the Corpus Query Language as Sketch Engine means it, and refuses by name what Collex lacks."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import product

from collocations.queries.cql.expressions import names_capitals, tells_case
from collocations.queries.cql.labels import with_condition
from collocations.queries.cql.syntax import (
    ANY_TOKEN,
    MOST_ALTERNATIVES,
    UNBOUNDED,
    All,
    Alternatives,
    BadQuery,
    Begins,
    Border,
    Condition,
    Either,
    Glued,
    Item,
    Lattice,
    Not,
    Query,
    Same,
    Step,
    Test,
    Within,
)

ATTRIBUTES = ("word", "lc", "lemma", "lemma_lc", "upos", "pos", "tag", "xpos", "deprel", "feats")
MOST_CHARACTERS, MOST_TOKENS, MOST_REPEATS, DEEPEST = 4000, 40, 100, 20

_BEGINNING = re.compile(
    r"""[\s(!]*(?:\[|"[^"]*"|'[^']+'(?!\w)|<\s*/?\s*[a-z]|\d+\s*:\s*[\["']|~+\d*"|(?<=\()\s*(?:meet|union)\b)"""
)
_PIECE = re.compile(
    r"""\s*(?:(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[“„”][^“”]*[“”])"""
    r"|(?P<flags>%[a-z]+)|(?P<label>[0-9]{1,9}\s*:(?!:))|(?P<labelled>[0-9]{1,9}\s*\.)"
    r"|(?P<within>!?\s*within\b)|(?P<name>\w+(?:[-.]\w+)*)"
    r"|(?P<repeat>\{[\s0-9,]*\}|[?*+])|(?P<sign>!==|!=|==|!?[<>]=|::|!\s*containing\b|\S))",
    re.DOTALL,
)
_BOUNDS = re.compile(r"\{\s*([0-9]{0,9})\s*(,?)\s*([0-9]{0,9})\s*\}")
_PLAIN = re.compile(r"(?:[^\\.^$*+?()\[\]{}|]|\\\W)*")
_OPENINGS = ("[", "(", "<", "string", "label")
_SPELLED = {"lc", "lemma", "lemma_lc"}
_EDGES = {"s": Begins("sentence"), "doc": Begins("text"), "text": Begins("text")}
_LACKING = {
    "meet": 'Write each order with a gap, as in "a" []{0,3} "b" | "b" []{0,3} "a".',
    "union": "Put | between the alternatives.",
    "containing": "Search for the inner part, and put the outer one after within.",
    "ws": "Open the row's concordance from the word sketch.",
    "term": "Type the term as a phrase.",
    "swap": "Leave it out.",
    "ccoll": "Leave it out.",
    "~": 'Look the word up in the thesaurus, and list the words, as in [lemma="big|large"].',
    "#": "Search for the token by its attributes.",
    "f": "Labels can be compared with each other, as in 1.lemma = 2.lemma.",
    "::": "Put & before a condition on labels.",
    **dict.fromkeys(
        ("<=", ">=", "!<=", "!>="), "Use a regular expression, or filter the hits by a range of metadata."
    ),
}


def is_cql(text: str) -> bool:
    return bool(_BEGINNING.match(text))


def parse_query(text: str) -> Query:
    if len(text) > MOST_CHARACTERS:
        raise BadQuery(f"A query may have {MOST_CHARACTERS:,} characters. Shorten it.")
    return _Parser(unicodedata.normalize("NFC", text)).query()


def _ways(alternatives: Alternatives) -> tuple[Lattice, ...]:
    for sequence in alternatives:
        needed = [at for at, item in enumerate(sequence) if item.least]
        if not needed:
            raise BadQuery("Everything in this query is optional. Ask for at least one token.")
        if any(item.condition in _EDGES.values() for item in sequence[needed[0] : needed[-1]]):
            raise BadQuery("A hit lies within one sentence. Put <s> or </s> only before or after its tokens.")
    return tuple((Step(0, 1, sequence),) for sequence in alternatives)


def _followed_by(left: Alternatives, right: Alternatives) -> Alternatives:
    if len(left) * len(right) > MOST_ALTERNATIVES:
        raise _too_many_alternatives()
    joined = tuple(before + after for before, after in product(left, right))
    if max(map(len, joined)) > MOST_TOKENS:
        raise BadQuery(f"A query may name {MOST_TOKENS} tokens in a row. Shorten it.")
    return joined


def _too_many_alternatives() -> BadQuery:
    return BadQuery(
        f"This query stands for more than {MOST_ALTERNATIVES} sequences. "
        'Put alternatives for one token inside its brackets, as in [lemma="make|take"].'
    )


def _lacks(feature: str, remedy: str) -> BadQuery:
    return BadQuery(f"Collex does not support {feature}. {remedy}")


class _Parser:
    def __init__(self, text: str) -> None:
        self._pieces = [
            (kind, piece[kind], piece.start(kind))
            for piece in _PIECE.finditer(text.rstrip())
            if (kind := piece.lastgroup)
        ]
        self._pieces.append(("end", "", len(text)))
        self._at = 0
        self._within: list[Within] = []
        self._texts: list[Condition] = []

    def _peek(self, *wanted: str) -> bool:
        kind, text, _ = self._pieces[self._at]
        return (text if kind == "sign" else kind) in wanted

    def _take(self, *wanted: str) -> str:
        """Empty if something else comes."""
        if not self._peek(*wanted):
            return ""
        self._at += 1
        return self._pieces[self._at - 1][1]

    def _need(self, expected: str, *wanted: str) -> str:
        if not self._peek(*wanted):
            raise self._unexpected(expected)
        return self._take(*wanted)

    def _lacking(self) -> BadQuery | None:
        text = self._pieces[self._at][1]
        remedy = _LACKING.get(text) or _LACKING.get(text.lstrip("! "))
        return _lacks(f"“{text}”", remedy) if remedy else None

    def _unexpected(self, expected: str) -> BadQuery:
        kind, text, position = self._pieces[self._at]
        if kind == "sign" and text in "\"'“„":
            return BadQuery(f"The quotation mark at character {position + 1} is never closed. Close it.")
        found = "ends" if kind == "end" else f"has “{text[:30]}” at character {position + 1}"
        return self._lacking() or BadQuery(f"The query {found}, where it needs {expected}.")

    def query(self) -> Query:
        alternatives = self._restricted(0)
        self._take(";")
        self._need('a token such as [lemma="make"], or its end', "end")
        return Query(_ways(alternatives), tuple(self._within), All(tuple(self._texts)))

    def _restricted(self, depth: int) -> Alternatives:
        """With any `within` and conditions on labels."""
        first, alternatives = self._at, self._alternatives(depth)
        restrictions = len(self._within) + len(self._texts)
        while self._peek("within", "&"):
            if self._take("&"):
                alternatives = with_condition(alternatives, self._either(depth, self._comparison))
            else:
                self._restriction(depth)
        if len(self._within) + len(self._texts) > restrictions:
            self._need_whole_query(first, "within")
        return alternatives

    def _need_whole_query(self, first: int, feature: str) -> None:
        """Nothing but parentheses and further restrictions may stand around the pieces since `first`."""
        after = (text if kind == "sign" else kind for kind, text, _ in self._pieces[self._at :])
        following = next(each for each in after if each != ")")
        is_inside = any(text != "(" for _, text, _ in self._pieces[:first])
        if is_inside or following in (*_OPENINGS, "|", "repeat"):
            raise _lacks(f"“{feature}” on a part of a query", "Put it at the query's end.")

    def _restriction(self, depth: int) -> None:
        negated = self._take("within").startswith("!") != bool(self._take("!"))
        first, name, texts = self._at, "", None
        if self._peek("<"):
            name, texts, _ = self._tag()
        elif self._pieces[self._at][1] in _EDGES:
            name = self._take("name")
        elif self._peek("name"):
            feature = f"“within {self._pieces[self._at][1][:30]}”"
            raise _lacks(feature, 'Write within <s/>, within <doc genre="news"/>, or a query after within.')
        if name not in _EDGES or self._peek(*_OPENINGS):
            self._at = first
            self._within.append(Within(_ways(self._alternatives(_deeper(depth))), negated))
        elif texts is not None:
            self._texts.append(Not(texts) if negated else texts)
        elif negated:
            raise BadQuery("Every hit lies within a sentence and a text. Leave out the !.")

    def _alternatives(self, depth: int) -> Alternatives:
        alternatives = self._sequence(depth)
        while self._take("|"):
            alternatives += self._sequence(depth)
            if len(alternatives) > MOST_ALTERNATIVES:
                raise _too_many_alternatives()
        return tuple(dict.fromkeys(alternatives))

    def _sequence(self, depth: int) -> Alternatives:
        alternatives = self._structure() if self._peek("<") else self._repeated(depth)
        while self._peek(*_OPENINGS):
            following = self._structure() if self._peek("<") else self._repeated(depth)
            alternatives = _followed_by(alternatives, following)
        return alternatives

    def _tag(self) -> tuple[str, Condition | None, bool]:
        """A structure's name, the condition on its metadata, and whether all of it is meant, as in <s/>."""
        self._take("<")
        self._take("/")
        name = self._need("a structure such as <s>", "name")
        if name not in (*_EDGES, "g"):
            raise _lacks(f"the structure <{name[:30]}>", "It has sentences <s>, texts <doc> and glue <g/>.")
        texts = None if self._peek("/", ">") else self._either(0, self._field)
        if texts is not None and _EDGES.get(name) != Begins("text"):
            raise _lacks(f"attributes of <{name}>", 'Texts have metadata, as in within <doc genre="news"/>.')
        whole = bool(self._take("/"))
        self._need("&, | or a closing >", ">")
        return name, texts, whole

    def _structure(self) -> Alternatives:
        name, texts, whole = self._tag()
        if name == "g":
            return ((Border(Glued()),),)
        if texts is not None or (whole and name != "s"):
            raise _lacks(f"this use of <{name}>", f'End the query with within <{name} genre="news"/>.')
        edge = Border(_EDGES[name])
        return ((edge, Item(ANY_TOKEN, 1, UNBOUNDED), edge) if whole else (edge,),)

    def _repeated(self, depth: int) -> Alternatives:
        label = self._take("label")
        group, (least, most) = self._element(depth), self._bounds()
        if all(len(sequence) == 1 and sequence[0] == Item(sequence[0].condition) for sequence in group):
            conditions = tuple(sequence[0].condition for sequence in group)
            condition = conditions[0] if len(group) == 1 else Either(conditions)
            return ((Item(condition, least, most, int(label[:-1]) if label else None),),)
        if label:
            raise BadQuery(f"The label {label} stands before several tokens. Put it before one.")
        if most > MOST_TOKENS:
            raise BadQuery("A group of several tokens needs a small upper bound, as in (…){1,3}.")
        repeated: Alternatives = ((),)
        alternatives = () if least else repeated
        for times in range(1, most + 1):
            repeated = _followed_by(repeated, group)
            alternatives += repeated if times >= least else ()
        return _followed_by(((),), alternatives)

    def _element(self, depth: int) -> Alternatives:
        if self._take("("):
            group = self._restricted(_deeper(depth))
            self._need("a closing )", ")")
            return group
        if self._peek("string"):
            return ((Item(self._value("word", "=")),),)
        if self._peek("!"):
            raise _lacks("“!” before a token", 'Put it inside the brackets, as in [!lemma="be"].')
        self._need('a token such as [lemma="make"]', "[")
        condition = ANY_TOKEN if self._peek("]") else self._either(depth, self._test)
        self._need("&, | or a closing ]", "]")
        return ((Item(condition),),)

    def _bounds(self) -> tuple[int, int]:
        text = self._take("repeat")
        if not text.startswith("{"):
            return {"": (1, 1), "?": (0, 1), "*": (0, UNBOUNDED), "+": (1, UNBOUNDED)}[text]
        bounds = _BOUNDS.fullmatch(text)
        if bounds and (bounds[1] or bounds[3]) and (bounds[2] or not bounds[3]):
            least = int(bounds[1] or 0)
            most = int(bounds[3] or UNBOUNDED) if bounds[2] else least
            if least <= most and max(least, int(bounds[3] or 0)) <= MOST_REPEATS:
                return least, most
        raise BadQuery(
            f"“{text[:30]}” is no repetition. Write {{2}} or {{0,3}}, with numbers up to {MOST_REPEATS}."
        )

    def _either(self, depth: int, simple: Callable[[], Condition]) -> Condition:
        parts = [self._all(depth, simple)]
        while self._take("|"):
            parts.append(self._all(depth, simple))
        return parts[0] if len(parts) == 1 else Either(tuple(parts))

    def _all(self, depth: int, simple: Callable[[], Condition]) -> Condition:
        parts = [self._single(depth, simple)]
        while self._take("&"):
            parts.append(self._single(depth, simple))
        return parts[0] if len(parts) == 1 else All(tuple(parts))

    def _single(self, depth: int, simple: Callable[[], Condition]) -> Condition:
        if self._take("!"):
            return Not(self._single(_deeper(depth), simple))
        if self._take("("):
            condition = self._either(_deeper(depth), simple)
            self._need("&, | or a closing )", ")")
            return condition
        return simple()

    def _attribute(self) -> str:
        lacking, name = self._lacking(), self._need('a condition such as lemma="make"', "name")
        if name.lower() not in ATTRIBUTES:
            raise lacking or BadQuery(
                f"There is no attribute “{name[:30]}”. The attributes are: {', '.join(ATTRIBUTES)}."
            )
        return name.lower()

    def _test(self) -> Condition:
        attribute, sign = self._attribute(), self._need("= or !=", "=", "!=", "==", "!==")
        test = self._value(attribute, sign)
        if attribute in ("lc", "lemma_lc") and names_capitals(test.value):
            raise BadQuery(f"The attribute {attribute} has no capitals. Use word or lemma.")
        cased = attribute == "lemma" and (sign.endswith("==") or tells_case(test.value))
        if attribute in _SPELLED and not cased:
            test = replace(test, attribute=attribute.removesuffix("_lc"), ignore_case=True)
        return Not(test) if sign.startswith("!") else test

    def _field(self) -> Condition:
        field = self._take("string")[1:-1] or self._need('a condition such as genre="news"', "name")
        sign = self._need("= or !=", "=", "!=", "==", "!==")
        test = self._value(field, sign)
        return Not(test) if sign.startswith("!") else test

    def _comparison(self) -> Condition:
        expected = "a comparison such as 1.tag = 2.tag"
        one, attribute = self._need(expected, "labelled"), self._attribute()
        sign = self._need("= or !=", "=", "!=")
        other, other_attribute = self._need(expected, "labelled"), self._attribute()
        if attribute != other_attribute and not {attribute, other_attribute} <= _SPELLED:
            raise _lacks(f"comparing {attribute} with {other_attribute}", "Compare like with like.")
        same = Same((attribute, other_attribute), (int(one[:-1]), int(other[:-1])))
        return Not(same) if sign == "!=" else same

    def _value(self, attribute: str, sign: str) -> Test:
        value, flags = self._need("a value in quotation marks", "string")[1:-1], self._take("flags")
        if set(flags) - set("%cl"):
            raise BadQuery(f"“{flags[:30]}” is no flag. %c ignores case, and %l takes the value literally.")
        test = Test(attribute, value, literal=False, ignore_case="c" in flags)
        if sign.endswith("==") or "l" in flags or _PLAIN.fullmatch(value):
            return replace(test, value=re.sub(r"\\(\W)", r"\1", value), literal=True)
        return test


def _deeper(depth: int) -> int:
    if depth >= DEEPEST:
        raise BadQuery(f"A query may nest {DEEPEST} levels deep. Remove some parentheses.")
    return depth + 1
