from django.urls import include, path

from collex_site import health

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("", include("corpora.urls")),
    path("", include("collocations.urls")),
]
