"""Queries for sentences that define a word."""

import re

from corpora.base.errors import UserError

_TOKEN = re.compile(r'\[((?:"(?:[^"\\]|\\.)*"|[^]"])+)\]')
_SUBJECT = 'deprel="nsubj|nsubj:pass|nsubjpass|csubj|sb"'
_GAP = '[upos="ADV"]{0,2}'
_ANY_LANGUAGE = [f'SUBJECT [deprel="cop"] {_GAP} [upos="DET" & feats="Definite=Ind"]']
_PATTERNS = {
    "en": [
        f'SUBJECT [lc="is|are"] {_GAP} [lc="a|an|any"]',
        f'SUBJECT [lc="is|are"] {_GAP} [lc="the"] [upos="ADJ"]? [upos="NOUN"] [lc="of|by|that|in|to"]',
        f'SUBJECT {_GAP} [lc="means|denotes|refers"]',
        f'SUBJECT [upos="AUX"]{{1,2}} {_GAP} [lc="defined|understood"] [lc="as"]',
        '[lc="called|termed"] [lc="a|an"]? WORD [upos="PUNCT"]',
        '[lc="known"] [lc="as"] [lc="a|an"]? WORD [upos="PUNCT"]',
    ],
    "de": [
        f'SUBJECT [lc="ist|sind"] {_GAP} [lc="ein|eine"]',
        'SUBJECT [lc="bezeichnet|bedeutet"]',
        '[lc="als"] WORD [lc="bezeichnet"]',
        '[lc="unter"] [upos="DET"]? WORD [lc="versteht"]',
    ],
    "fr": [
        f'SUBJECT [lc="est|sont"] {_GAP} [lc="un|une|des"]',
        'SUBJECT [lc="désigne|signifie"]',
        '[lc="appelée?s?|appelle"] [upos="DET"]? WORD',
    ],
}


def definition_query(query: str, language: str) -> str:
    """`query` has one token for each word of the term."""
    if not (conditions := _TOKEN.findall(query)) or _TOKEN.sub("", query).strip():
        raise UserError(
            'Definitions are found for a word or a phrase. Send one token for each word, as in [lc="rain"].'
        )

    def term(head: int | None = None) -> str:
        return "".join(
            f"[({each}) & {_SUBJECT}]" if at == head else f"[{each}]" for at, each in enumerate(conditions)
        )

    # The head stands first in "give up", and last in "interest rate".
    heads = dict.fromkeys([0, len(conditions) - 1])
    tokens = {"SUBJECT": f"({' | '.join(map(term, heads))})", "WORD": term()}
    patterns = _PATTERNS.get(language, _ANY_LANGUAGE)
    return " | ".join(" ".join(tokens.get(part, part) for part in each.split()) for each in patterns)
