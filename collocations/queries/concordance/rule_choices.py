"""The rules that can be searched for two words of a line's tree."""

from dataclasses import dataclass

from collocations.queries.concordance.options import SentenceOptions
from collocations.queries.concordance.sentence import sentence_in_full
from collocations.queries.proposals import for_lemmas, proposals
from collocations.queries.sources import Source
from corpora.base.sheets import Sheet
from corpora.base.tags import tag_name


@dataclass(frozen=True)
class RuleChoice:
    rule: str
    finds: str


@dataclass(frozen=True)
class RuleChoices:
    rules: list[RuleChoice]  # the narrowest first

    def sheet(self) -> Sheet:
        return Sheet.of("rules", RuleChoice, self.rules)


def rules_for_words(source: Source, options: SentenceOptions) -> RuleChoices:
    sentence, tokens = sentence_in_full(source, options), source.tables.index.tokens
    nodes, places = sentence.tokens, [position - sentence.line.start for position in sentence.line.positions]
    number = int(tokens.sentence_starts.searchsorted(nodes[0].position))
    # One with its own preposition comes before the one with any.
    found = proposals(tokens.sentences(number, number + 1), *places)
    found[:2] = sorted(found[:2], key=lambda each: each.split)
    base, collocate = (nodes[place].lemma for place in places)
    any_base, any_collocate = (
        f"any {tag_name(nodes[place].upos.replace('PROPN', 'NOUN'))}" for place in places
    )
    rules = [
        RuleChoice(for_lemmas(found[0].rule, one, other), f"{one or any_base} + {other or any_collocate}")
        for one, other in ((base, collocate), (base, None), (None, collocate))
    ]
    for each in found:
        how = "with any preposition" if each.split else each.meaning
        rules.append(RuleChoice(each.rule, f"{any_base} + {any_collocate}, {how}"))
    return RuleChoices(rules)
