"""Makes a compared setting the team's view."""

from django.db import transaction

from collocations.evaluation import rankers
from collocations.evaluation.gold_lists import TEAM, gold_list_of
from collocations.evaluation.models import Run
from collocations.evaluation.report import report_of
from collocations.evaluation.settings import measure_label, thresholds
from collocations.queries.learned.serving import served_trials
from collocations.saved_views.saving import make_team_view
from collocations.scoring.measures import LEARNED
from corpora.base.errors import UserError


@transaction.atomic
def adopt(run: Run, number: int) -> str:
    """Says what now holds. A threshold that no setting of the comparison has stays as it is in the view."""
    report = report_of(run)
    setting, training = report.settings[report.checked(number)], ""
    if run.corpora[setting.corpus] != run.corpus_id:
        raise UserError(f"This setting ranks the corpus “{setting.corpus}”. Choose one of this corpus.")
    if setting.measure == LEARNED.key and setting.unit not in served_trials(run.corpus_id, setting.database):
        gold_list = gold_list_of(run)
        rankers.teach(run.corpus, setting.database, setting.unit, gold_list)
        training = (
            f" It is being trained on {gold_list.name if gold_list else TEAM}."
            " Until it has clearly beaten the default measure, that one stands in."
        )
    compared = {name for each in report.settings for name in thresholds(each)}
    changes = setting.model_dump(include={"database", "unit", "measure", "min_score", *compared})
    options = make_team_view(run.corpus, changes).options
    lifted = {"min_freq": "cofreq ≥ 1"} if options.min_freq == 1 else {}  # A sketch's own may be higher.
    named = ", ".join([measure_label(options), *(lifted | thresholds(options)).values()])
    source = f"{options.unit}s in the database “{options.database}”"
    return f"The team's sketches now open with: {named}, for {source}.{training}"
