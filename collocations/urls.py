from django.urls import URLPattern, URLResolver, include, path

from collocations.pages import sketch

_IN_A_CORPUS: list[URLPattern | URLResolver] = [
    path("sketch", sketch.sketch, name="sketch"),
    path("", include("collocations.saved_views.urls")),
    path("sketch/scores", sketch.scores, name="sketch-scores"),
    path("completions", sketch.complete, name="completions"),
    path("", include("collocations.editor.urls")),
    path("", include("collocations.comparing.urls")),
    path("", include("collocations.usage.urls")),
    path("", include("collocations.evidence.urls")),
    path("", include("collocations.entries.urls")),
    path("", include("collocations.evaluation.urls")),
]

urlpatterns = [path("corpora/<str:corpus>/", include(_IN_A_CORPUS))]
