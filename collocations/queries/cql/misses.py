"""Why a query in CQL misses hits: the corpus's tokens or tags are not what it supposes."""

from collections.abc import Iterator

from collocations.databases.tables import Tables
from collocations.queries.cql.conditions import Conditions
from collocations.queries.cql.expressions import Budget
from collocations.queries.cql.parser import is_cql, parse_query
from collocations.queries.cql.syntax import All, BadQuery, Condition, Either, Test
from collocations.queries.words.lookup import parts, several_tokens
from corpora.base.spelling import clean, shortened
from corpora.base.tags import UPOS

_MOST_EXPLAINED, _MOST_LISTED = 10, 70
_FORMS = ("word", "lc")


def why_missed(tables: Tables, typed: str, *, has_hits: bool) -> str | None:
    if not is_cql(typed := clean(typed)):
        return None
    try:
        items = (item for way in parse_query(typed).ways for step in way for item in step.items)
        tests = dict.fromkeys(test for item in items if item.least for test in _tests(item.condition))
        conditions = Conditions(tables, Budget())
        # French "du" is a token here and there, but mostly two.
        missing = [
            test for test in tests if test.attribute in _FORMS and len(parts(tables, test.value, "form"))
        ]
        if not has_hits:
            missing += [test for test in tests if not conditions.is_known(test)][:_MOST_EXPLAINED]
    except BadQuery:  # It was searched as a phrase.
        return None
    return next(filter(None, (_explained(tables, test) for test in missing)), None)


def _tests(condition: Condition) -> Iterator[Test]:
    if isinstance(condition, Test):
        yield condition
    elif isinstance(condition, All | Either):
        for part in condition.parts:
            yield from _tests(part)


def _explained(tables: Tables, test: Test) -> str | None:
    value, lexicon = shortened(test.value), tables.index.tokens.lexicon
    if test.attribute in (*_FORMS, "lemma"):
        if not len(words := several_tokens(tables, test.value)):
            return None
        tokens = " ".join(f'"{word}"' for word in tables.vocabulary.keys(words))
        return (
            f"CQL misses “{value}” where it is several tokens: {tokens}. Write those, or search without CQL."
        )
    own_tags = sorted(set(lexicon.xpos_names) - {"", "_"})
    known = {"deprel": sorted(lexicon.deprels), "xpos": own_tags, "tag": own_tags or UPOS, "feats": ()}
    names = known.get(test.attribute, UPOS)
    listed = f" This corpus has: {', '.join(names)}." if 0 < len(names) <= _MOST_LISTED else ""
    return f"No token has the {test.attribute} “{value}”.{listed or ' Open a line to see its tags.'}"
