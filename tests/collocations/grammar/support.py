from collocations.grammar import Matcher, grammar_from_data
from tests.support.indexes import tokens_from_conllu


def parsed(*sentences, language="en"):
    """Each word is form/TAG/head/label, then any of /lemma, /Feature=Value and /xpos=TAG."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, tag, *rest = word.split("/")
            head, label, *more = rest or ("_", "_")
            lemma = next((part for part in more if "=" not in part), form)
            xpos = next((part[5:] for part in more if part.startswith("xpos=")), "_")
            feats = "|".join(part for part in more if "=" in part and part[0].isupper()) or "_"
            lines.append("\t".join([str(number), form, lemma, tag, xpos, feats, head, label, "_", "_"]))
        lines.append("")
    return tokens_from_conllu(("\n".join(lines) + "\n").encode(), language)


def grammar_of(*rules, define=None, **fields):
    return grammar_from_data({"define": define or {}, "types": {"t": {"rules": list(rules), **fields}}})


def hits(matcher, tokens, keys=None):
    """Type, base, collocate and split word, as often as they come."""
    found = []
    for matches in matcher.match(tokens, keys):
        splits = [None] * len(matches) if matches.split is None else map(matcher.split_name, matches.split)
        rows = zip(matches.base.tolist(), matches.collocate.tolist(), splits, strict=True)
        found += [(matches.type.key, *row) for row in rows]
    return found


def lemma_pairs(grammar, tokens, key):
    """Sorted texts: "base + collocate", and any split word in brackets."""
    lemmas = tokens.lexicon.vocabulary.keys(tokens.lexicon.lemma[tokens.entry])
    return sorted(
        f"{lemmas[base]} + {lemmas[collocate]}" + (f" ({split})" if split else "")
        for _, base, collocate, split in hits(Matcher(grammar, tokens.lexicon), tokens, [key])
    )
