from django.urls import path

from collocations.evaluation import pages, run_pages

urlpatterns = [
    path("lab", pages.lab, name="lab"),
    path("lab/gold", pages.upload, name="lab-upload"),
    path("lab/gold/<int:number>", pages.download_gold_list, name="lab-download-gold"),
    path("lab/gold/<int:number>/delete", pages.delete_gold_list, name="lab-delete-gold"),
    path("lab/rankers", pages.ranker_list, name="lab-rankers"),
    path("lab/rankers/train", pages.train, name="lab-train"),
    path("lab/rankers/<int:number>/delete", pages.forget, name="lab-forget"),
    path("lab/runs/<int:number>", run_pages.run_page, name="lab-run"),
    path("lab/runs/<int:number>/headword", run_pages.headword, name="lab-headword"),
    path("lab/runs/<int:number>/adopt", run_pages.make_team_view, name="lab-adopt"),
    path("lab/runs/<int:number>/delete", pages.delete_run, name="lab-delete-run"),
]
