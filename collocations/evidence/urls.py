from django.urls import path

from collocations.evidence import pages, settings_page

urlpatterns = [
    path("concordance", pages.lines, name="concordance"),
    path("concordance/collocates", pages.collocates, name="concordance-collocates"),
    path("concordance/spread", pages.spread_view, name="concordance-spread"),
    path("concordance/examples", pages.examples, name="concordance-examples"),
    path("concordance/sentence", pages.sentence, name="concordance-sentence"),
    path("concordance/count", pages.count, name="concordance-count"),
    path("concordance/filters", pages.filters, name="concordance-filters"),
    path("concordance/settings", settings_page.example_settings, name="concordance-settings"),
]
