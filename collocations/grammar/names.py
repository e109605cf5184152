"""Which tags, labels and attributes a rule may name, and what to say about a wrong one."""

from collections.abc import Collection

from collocations.grammar.syntax import name_match
from corpora.base.tags import UPOS

ATTRIBUTES = ("lemma", "form", "tag", "xpos", "label")

# A grammar may name these although this corpus lacks them, so that it can serve several languages.
_UD_SUBTYPES = {
    "acl": "relcl",
    "advcl": "cleft relcl",
    "advmod": "emph lmod neg",
    "aux": "caus pass tense",
    "cc": "preconj",
    "compound": "lvc nn prt smixut svc vv",
    "csubj": "pass",
    "det": "poss predet",
    "expl": "impers pass pv subj",
    "flat": "name",
    "nmod": "agent arg att clf gobj gsubj npmod poss tmod unmarked",
    "nsubj": "caus cop outer pass",
    "nummod": "gov",
    "obj": "agent lvc",
    "obl": "agent arg mod npmod patient tmod unmarked",
}


def unknown(kind: str, name: str, valid: Collection[str]) -> str:
    from difflib import get_close_matches

    by_case = {known.lower(): known for known in valid}
    close = get_close_matches(name[:50].lower(), by_case, n=1)
    hint = f" Did you mean {by_case[close[0]]}?" if close else ""
    listed = f"Valid {kind}s: {', '.join(sorted(valid))}." if valid else f"There are no {kind}s."
    return f"Unknown {kind} “{name[:50]}”.{hint} {listed}"


def tag_problem(tag: str) -> str | None:
    return None if tag == "*" or tag in UPOS else unknown("tag", tag, UPOS)


def label_problem(label: str, labels: Collection[str] | None) -> str | None:
    if "{}" in label and (label.count("{}") > 1 or "*" in label):
        return "A label that holds {} can hold no other wildcard."
    if labels is None or label in labels or label == "*":
        return None
    main, _, subtype = label.partition(":")
    universal = "acl" in labels and "cop" in labels
    if universal and main in labels and subtype in _UD_SUBTYPES.get(main, "").split():
        return None
    # Collapsed labels carry any word: prep_in, conj_and, obl:{}.
    if (label.partition("_")[0] in labels and "_" in label) or (subtype == "{}" and main in labels):
        return None
    if ("*" in label or "{}" in label) and any(name_match(label, known) for known in labels):
        return None
    return unknown("label", label, [known for known in labels if known != "_"])


def attribute_problem(name: str) -> str | None:
    if name in ATTRIBUTES or (name[0].isupper() and name.lower() not in (*ATTRIBUTES, "upos", "pos")):
        return None
    return unknown("condition", name, ATTRIBUTES) + " Features begin with a capital, as in Case=Dat."


def value_problem(attribute: str, value: str, labels: Collection[str] | None) -> str | None:
    if attribute == "tag":
        return None if value in UPOS else unknown("tag", value, UPOS)
    return label_problem(value, labels) if attribute == "label" else None
