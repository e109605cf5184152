"""A corpus's own idea of a good example: its weights and its blocklist."""

import json
import re
from dataclasses import dataclass

from django.db import transaction

from collocations.queries.examples.criteria import CRITERIA
from collocations.queries.examples.models import ExampleSettings
from corpora.base import sql
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.library.revisions import Parts, check_revision, take_turn
from corpora.models import Corpus

MOST_BLOCKED, LONGEST_WORD = 10_000, 200
DEFAULT_WEIGHTS = {criterion.key: criterion.weight for criterion in CRITERIA}


@dataclass(frozen=True)
class Preferences:
    weights: dict[str, int]  # percentages, by criterion
    blocklist: tuple[str, ...] = ()

    @property
    def parts(self) -> Parts:
        """For its revision."""
        weights = {f"the weight of “{each.label}”": self.weights[each.key] for each in CRITERIA}
        return {**weights, "the blocklist": ", ".join(self.blocklist)}


def preferences_of(corpus: Corpus) -> Preferences:
    query = f"SELECT weights::text, blocklist FROM {ExampleSettings._meta.db_table} WHERE corpus_id = %s"
    [(weights, blocklist)] = sql.execute(query, [corpus.pk], prepare=True) or [("{}", "")]
    return Preferences(DEFAULT_WEIGHTS | json.loads(weights), tuple(blocklist.splitlines()))


@transaction.atomic
def save_preferences(
    corpus: Corpus, weights: dict[str, int], blocklist: str, revision: str | None = None
) -> None:
    """Line ends, tabs, commas or semicolons part the blocklist's words."""
    for key, weight in weights.items():
        if key not in DEFAULT_WEIGHTS:
            raise UserError(f"There is no criterion “{clean(key)}”. They are: {', '.join(DEFAULT_WEIGHTS)}.")
        if not 0 <= weight <= 100:
            raise UserError(f"The weight of “{key}” is a percentage. Choose one from 0 to 100.")
    words = list(dict.fromkeys(filter(None, map(clean, re.split(r"[\r\n\t,;]", blocklist)))))
    if len(words) > MOST_BLOCKED or any(len(word) > LONGEST_WORD for word in words):
        raise UserError(f"A blocklist holds up to {MOST_BLOCKED:,} words. Write one word on each line.")
    take_turn(corpus)
    wanted = Preferences(DEFAULT_WEIGHTS | weights, tuple(words))
    check_revision(revision, "the example settings", preferences_of(corpus).parts, wanted.parts)
    changed = {key: weight for key, weight in weights.items() if weight != DEFAULT_WEIGHTS[key]}
    ExampleSettings.objects.update_or_create(
        corpus=corpus, defaults={"weights": changed, "blocklist": "\n".join(words)}
    )
