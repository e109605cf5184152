"""Queries for sentences that define a word."""

_SUBJECT = 'deprel="nsubj|nsubj:pass|nsubjpass|sb"'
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


def definition_query(condition: str, language: str) -> str:
    """`condition` is what stands within the brackets of the word's token."""
    tokens = {"SUBJECT": f"[({condition}) & {_SUBJECT}]", "WORD": f"[{condition}]"}
    patterns = _PATTERNS.get(language, _ANY_LANGUAGE)
    return " | ".join(" ".join(tokens.get(part, part) for part in each.split()) for each in patterns)
