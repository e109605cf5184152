from django.urls import include, path

from collex_site import api_reference, error_pages, health, manual
from collex_site.api import api

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("manual/", manual.page, name="manual"),
    path("manual/<str:name>", manual.page, name="manual"),
    path("api/v1/docs", api_reference.reference, name="api-reference"),
    path("api/v1/", api.urls),
    path("accounts/", include("collex_site.accounts.urls")),
    path("", include("collex_site.lexonomy.urls")),
    path("", include("corpora.web.urls")),
    path("", include("collocations.web.urls")),
    path("", include("collocations.web.learners.urls")),
]

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error
