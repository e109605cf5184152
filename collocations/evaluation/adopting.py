"""What the lab changes in the team's saved views."""

from collocations.evaluation.models import Ranker, Run
from collocations.evaluation.report import report_of
from collocations.queries.learned.serving import NotOffered, served_trials
from collocations.queries.options import Scoring
from collocations.saved_views.models import SavedView
from collocations.saved_views.saving import make_team_view
from collocations.scoring.measures import LEARNED
from corpora.base.errors import UserError


def adopt(run: Run, number: int) -> str:
    """Makes a setting the team's view, and gives its label."""
    report = report_of(run)
    setting = report.settings[report.checked(number)]
    if run.corpora[setting.corpus] != run.corpus_id:
        raise UserError(f"This setting ranks the corpus “{setting.corpus}”. Choose one of this corpus.")
    if setting.measure == LEARNED.key and setting.unit not in served_trials(run.corpus_id, setting.database):
        raise NotOffered(setting.unit)
    make_team_view(run.corpus, setting.model_dump(include=set(Scoring.model_fields)))
    return report.labels[number]


def release_views(ranker: Ranker) -> None:
    """Views that rank by this ranker go back to the default measure."""
    for view in SavedView.objects.filter(database=ranker.database, settings__measure=LEARNED.key):
        if view.settings.get("unit", "lemma") == ranker.unit:
            view.settings = {
                key: value for key, value in view.settings.items() if key not in ("measure", "min_score")
            }
            view.save(update_fields=["settings"])
