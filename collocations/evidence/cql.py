"""Reads the common core of the Corpus Query Language."""

import re
import unicodedata
from dataclasses import dataclass, replace

from corpora.errors import UserError

ATTRIBUTES = ("word", "lc", "lemma", "lemma_lc", "upos", "pos", "tag", "xpos", "deprel", "feats")
MOST_CHARACTERS, MOST_TOKENS, MOST_ALTERNATIVES, MOST_REPEATS, DEEPEST = 4000, 40, 64, 100, 20
UNBOUNDED = 1 << 15  # No sentence is longer.

_PIECE = re.compile(
    r"""\s*(?:(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[“„”][^“”]*[“”])"""
    r"|(?P<flags>%[a-z]+)|(?P<within>within\s*(?:<\s*s\s*/?\s*>|s\b))|(?P<name>\w+)"
    r"|(?P<repeat>\{[\s0-9,]*\}|[?*+])|(?P<sign>!==|!=|==|\S))",
    re.DOTALL,
)
_BOUNDS = re.compile(r"\{\s*([0-9]{0,9})\s*(,?)\s*([0-9]{0,9})\s*\}")
_PLAIN = re.compile(r"(?:[^\\.^$*+?()\[\]{}|]|\\\W)*")


class BadQuery(UserError):
    pass


@dataclass(frozen=True)
class Test:
    attribute: str
    value: str
    literal: bool = True  # or else a regular expression for the whole value
    ignore_case: bool = False


@dataclass(frozen=True)
class Not:
    part: "Condition"


@dataclass(frozen=True)
class All:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Either:
    parts: tuple["Condition", ...]


Condition = Test | Not | All | Either
ANY_TOKEN = All(())


@dataclass(frozen=True)
class Item:
    condition: Condition
    least: int = 1
    most: int = 1


Sequence = tuple[Item, ...]
Query = tuple[Sequence, ...]  # alternatives


def is_cql(text: str) -> bool:
    return bool(re.match(r"""[\s(]*(\[|"[^"]*")""", text))


def unquoted(text: str) -> str:
    """People put a phrase in quotation marks, as they would for a search engine."""
    quoted = re.fullmatch(r"""\s*["“„]([\w'’,-]+(?:\s+[\w'’,-]+)+)["”“]\s*""", text)
    return quoted[1] if quoted else text


def parse_query(text: str) -> Query:
    if len(text) > MOST_CHARACTERS:
        raise BadQuery(f"A query may have {MOST_CHARACTERS:,} characters. Shorten it.")
    query = _Parser(unicodedata.normalize("NFC", text)).query()
    if not all(any(item.least for item in sequence) for sequence in query):
        raise BadQuery("Everything in this query is optional. Ask for at least one token.")
    return query


def followed_by(left: Query, right: Query) -> Query:
    if len(left) * len(right) > MOST_ALTERNATIVES:
        raise _too_many_alternatives()
    joined = tuple(before + after for before in left for after in right)
    if max(map(len, joined)) > MOST_TOKENS:
        raise BadQuery(f"A query may name {MOST_TOKENS} tokens in a row. Shorten it.")
    return joined


def _too_many_alternatives() -> BadQuery:
    return BadQuery(
        f"This query stands for more than {MOST_ALTERNATIVES} sequences. "
        'Put alternatives for one token inside its brackets, as in [lemma="make|take"].'
    )


class _Parser:
    def __init__(self, text: str) -> None:
        self._pieces = [
            (kind, piece[kind], piece.start(kind))
            for piece in _PIECE.finditer(text.rstrip())
            if (kind := piece.lastgroup)
        ]
        self._pieces.append(("end", "", len(text)))
        self._at = 0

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

    def _unexpected(self, expected: str) -> BadQuery:
        kind, text, position = self._pieces[self._at]
        if kind == "sign" and text in "\"'“„":
            return BadQuery(f"The quotation mark at character {position + 1} is never closed. Close it.")
        found = "ends" if kind == "end" else f"has “{text[:30]}” at character {position + 1}"
        return BadQuery(f"The query {found}, where it needs {expected}.")

    def query(self) -> Query:
        query = self._alternatives(0)
        self._take("within")
        self._take(";")
        self._need('a token such as [lemma="make"], or its end', "end")
        return query

    def _alternatives(self, depth: int) -> Query:
        query = self._sequence(depth)
        while self._take("|"):
            query += self._sequence(depth)
            if len(query) > MOST_ALTERNATIVES:
                raise _too_many_alternatives()
        return tuple(dict.fromkeys(query))

    def _sequence(self, depth: int) -> Query:
        query = self._repeated(depth)
        while self._peek("[", "(", "string"):
            query = followed_by(query, self._repeated(depth))
        return query

    def _repeated(self, depth: int) -> Query:
        group, (least, most) = self._element(depth), self._bounds()
        if all(len(sequence) == 1 and sequence[0] == Item(sequence[0].condition) for sequence in group):
            conditions = tuple(sequence[0].condition for sequence in group)
            return ((Item(conditions[0] if len(group) == 1 else Either(conditions), least, most),),)
        if most > MOST_TOKENS:
            raise BadQuery("A group of several tokens needs a small upper bound, as in (…){1,3}.")
        repeated: Query = ((),)
        query = () if least else repeated
        for times in range(1, most + 1):
            repeated = followed_by(repeated, group)
            query += repeated if times >= least else ()
        return followed_by(((),), query)

    def _element(self, depth: int) -> Query:
        if self._take("("):
            group = self._alternatives(_deeper(depth))
            self._need("a closing )", ")")
            return group
        if self._peek("string"):
            return ((Item(self._value("word", literal=False)),),)
        self._need('a token such as [lemma="make"]', "[")
        condition = ANY_TOKEN if self._peek("]") else self._either(depth)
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

    def _either(self, depth: int) -> Condition:
        parts = [self._all(depth)]
        while self._take("|"):
            parts.append(self._all(depth))
        return parts[0] if len(parts) == 1 else Either(tuple(parts))

    def _all(self, depth: int) -> Condition:
        parts = [self._single(depth)]
        while self._take("&"):
            parts.append(self._single(depth))
        return parts[0] if len(parts) == 1 else All(tuple(parts))

    def _single(self, depth: int) -> Condition:
        if self._take("!"):
            return Not(self._single(_deeper(depth)))
        if self._take("("):
            condition = self._either(_deeper(depth))
            self._need("&, | or a closing )", ")")
            return condition
        name = self._need('a condition such as lemma="make"', "name")
        if name.lower() not in ATTRIBUTES:
            raise BadQuery(
                f"There is no attribute “{name[:30]}”. The attributes are: {', '.join(ATTRIBUTES)}."
            )
        sign = self._need("= or !=", "=", "!=", "==", "!==")
        test = self._value(name.lower().removesuffix("_lc"), literal=sign.endswith("=="))
        return Not(test) if sign.startswith("!") else test

    def _value(self, attribute: str, literal: bool) -> Test:
        value, flags = self._need("a value in quotation marks", "string")[1:-1], self._take("flags")
        if set(flags) - set("%cl"):
            raise BadQuery(f"“{flags[:30]}” is no flag. %c ignores case, and %l takes the value literally.")
        test = Test(attribute, value, literal=False, ignore_case="c" in flags)
        if literal or "l" in flags or _PLAIN.fullmatch(value):
            return replace(test, value=re.sub(r"\\(\W)", r"\1", value), literal=True)
        return test


def _deeper(depth: int) -> int:
    if depth == DEEPEST:
        raise BadQuery(f"A query may nest {DEEPEST} levels deep. Remove some parentheses.")
    return depth + 1
