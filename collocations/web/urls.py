from django.urls import URLPattern, URLResolver, include, path

from collocations.queries.catalogue import QUERIES
from collocations.web.pages import (
    comparing,
    concordance,
    databases,
    entries,
    example_settings,
    house_style,
    lab,
    lab_runs,
    saved_views,
    sketch,
    wordings,
)
from collocations.web.query_page import QueryPage

# The queries whose page has more to it than a form and a result.
_PAGES: dict[str, type[QueryPage]] = {
    "difference": comparing.DifferencePage,
    "expectation": comparing.ExpectationPage,
    "thesaurus": comparing.ThesaurusPage,
    "pairs": comparing.PairsPage,
    "pairs-expectation": comparing.PairPlotPage,
    "concordance": concordance.LinesPage,
    "concordance-collocates": concordance.HitsPage,
    "concordance-spread": concordance.DistributionPage,
    "concordance-sentence": concordance.SentencePage,
    "sketch": sketch.SketchPage,
    "longer": wordings.LongerPage,
}

_IN_A_CORPUS: list[URLPattern | URLResolver] = [
    *(_PAGES.get(name, QueryPage).route(query) for name, query in QUERIES.items()),
    path("views", saved_views.listing, name="team-views"),
    path("views/edit", saved_views.edit, name="team-views-edit"),
    path("views/delete", saved_views.delete, name="team-views-delete"),
    path("sketch/scores", sketch.scores, name="sketch-scores"),
    path("completions", sketch.complete, name="completions"),
    path("databases", databases.listing, name="databases"),
    path("databases/new", databases.new, name="databases-new"),
    path("databases/relations", databases.relations, name="databases-relations"),
    path("databases/<str:name>/edit", databases.edit, name="databases-edit"),
    path("databases/<str:name>/act", databases.act, name="databases-act"),
    path("databases/<str:name>/grammar.toml", databases.export, name="databases-export"),
    path("sketch/download", sketch.all_columns, name="sketch-download"),
    path("sketch/wordings", wordings.of_rows, name="sketch-wordings"),
    path("sketch/usage", wordings.of_row, name="sketch-wording"),
    path("longer/citations", wordings.of_longer_rows, name="longer-citations"),
    path("patterns/marked", wordings.marked_patterns, name="patterns-marked"),
    path("concordance/examples", concordance.examples, name="concordance-examples"),
    path("concordance/count", concordance.count, name="concordance-count"),
    path("concordance/settings", example_settings.example_settings, name="concordance-settings"),
    path("entries", entries.headword_list, name="entries"),
    path("entries/entry", entries.entry, name="entries-entry"),
    path("entries/from-word-list", entries.from_word_list, name="entries-from-word-list"),
    path("entries/next", entries.next_headword, name="entries-next"),
    path("entries/decisions", entries.review, name="entries-review"),
    path("entries/style", house_style.house_style, name="entries-style"),
    path("entries/export", entries.export, name="entries-export"),
    path("entries/print", entries.printable, name="entries-print"),
    path("lab", lab.lab, name="lab"),
    path("lab/gold", lab.upload, name="lab-upload"),
    path("lab/gold/<int:number>", lab.download_gold_list, name="lab-download-gold"),
    path("lab/gold/<int:number>/delete", lab.delete_gold_list, name="lab-delete-gold"),
    path("lab/rankers", lab.ranker_list, name="lab-rankers"),
    path("lab/rankers/train", lab.train, name="lab-train"),
    path("lab/rankers/<int:number>/delete", lab.forget, name="lab-forget"),
    path("lab/runs/<int:number>", lab_runs.run_page, name="lab-run"),
    path("lab/runs/<int:number>/headword", lab_runs.headword, name="lab-headword"),
    path("lab/runs/<int:number>/adopt", lab_runs.make_team_view, name="lab-adopt"),
    path("lab/runs/<int:number>/delete", lab.delete_run, name="lab-delete-run"),
]

urlpatterns = [path("corpora/<str:corpus>/", include(_IN_A_CORPUS))]
