from django.urls import URLPattern, URLResolver, include, path

from corpora.web.pages import (
    adding,
    combining,
    corrections,
    harvests,
    home,
    metadata,
    overview,
    parallel,
    settings,
    sharing,
    texts,
)

_IN_A_CORPUS: list[URLPattern | URLResolver] = [
    path("", overview.overview, name="corpus"),
    path("status", overview.status, name="corpus-status"),
    path("work", overview.steer, name="corpus-work"),
    path("report", overview.report, name="corpus-report"),
    path("repeats", overview.repeats, name="corpus-repeats"),
    path("duplicates", texts.near_duplicates, name="corpus-duplicates"),
    path("duplicates/remove", texts.remove_copies, name="corpus-remove-copies"),
    path("export", overview.export, name="corpus-export"),
    path("add", adding.add, name="corpus-add"),
    path("web", harvests.listing, name="harvests"),
    path("web/<int:number>", harvests.harvest, name="harvest"),
    path("texts", texts.listing, name="corpus-texts"),
    path("texts/remove", texts.remove, name="corpus-remove"),
    path("texts/<int:text_id>", texts.text, name="corpus-text"),
    path("parallel", parallel.translations, name="corpus-parallel"),
    path("metadata", metadata.metadata, name="corpus-metadata"),
    path("metadata/field", metadata.change, name="corpus-field"),
    path("parts", combining.parts, name="corpus-parts"),
    path("settings", settings.settings, name="corpus-settings"),
    path("delete", settings.delete, name="corpus-delete"),
    path("corrections", corrections.listing, name="team-corrections"),
    path("corrections/change", corrections.change, name="team-corrections-change"),
    path("team", sharing.people, name="team"),
    path("team/change", sharing.change, name="team-change"),
    path("team/leave", sharing.leave, name="team-leave"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("new", adding.new, name="new-corpus"),
    path("new/combination", combining.new, name="new-combination"),
    path("new/web", harvests.new, name="new-harvest"),
    path("web-access", harvests.access, name="web-access"),
    path("corpora/<str:corpus>/", include(_IN_A_CORPUS)),
]
