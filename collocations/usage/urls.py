from django.urls import path

from collocations.usage import longer_page, pages

urlpatterns = [
    path("sketch/wordings", pages.wordings, name="sketch-wordings"),
    path("sketch/usage", pages.row_usage, name="sketch-usage"),
    path("patterns", pages.patterns, name="patterns"),
    path("patterns/marked", pages.marked_patterns, name="patterns-marked"),
    path("longer", longer_page.longer, name="longer"),
]
