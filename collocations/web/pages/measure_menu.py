"""The menu of measures, which several forms share."""

from functools import lru_cache
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from collocations.queries.learned.serving import served_trials
from collocations.queries.options import Scoring
from collocations.scoring.measures import FAMILIES, LEARNED, MEASURES, SPREAD
from corpora.models import Corpus

_OPTION = '<option value="{}" title="{}" {} {}>{}</option>'
_LEARNED = f"{LEARNED.favours} The figure is its lead over the default, in points of recall."


def measure_fields(corpus: Corpus, options: Scoring) -> dict[str, Any]:
    """The menu and the box for spread. `learned` is there once it is offered, with its lead."""
    key, learned = options.measure.removesuffix(SPREAD), ""
    if trial := served_trials(corpus.pk, options.database).get(options.unit):
        learned = f"{LEARNED.label} (+{trial.gain:.1f})"
    elif key == LEARNED.key:
        learned = f"{LEARNED.label} (not offered yet)"
    default = not type(options).model_fields["measure"].default
    return {"measure_menu": measure_menu(key, default, learned), "spread": options.measure.endswith(SPREAD)}


@lru_cache(128)
def measure_menu(selected: str, default: bool = False, learned: str = "") -> SafeString:
    def option(key: str, label: str, title: str) -> tuple[str, ...]:
        return key, title, "selected" * (key == selected), "data-no-spread" * (key not in MEASURES), label

    def group(family: str) -> SafeString:
        rows = (
            option(each.key, each.label, each.favours) for each in MEASURES.values() if each.family == family
        )
        return format_html('<optgroup label="{}">{}</optgroup>', family, format_html_join("", _OPTION, rows))

    first = [option("", "default", "t-score by spread, or plain t-score in a small database")] * default
    first += [option(LEARNED.key, learned, _LEARNED)] * bool(learned)
    return format_html_join("", _OPTION, first) + format_html_join(
        "", "{}", ((group(each),) for each in FAMILIES)
    )
