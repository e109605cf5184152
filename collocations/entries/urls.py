from django.urls import path

from collocations.entries import pages

urlpatterns = [
    path("entries", pages.headword_list, name="entries"),
    path("entries/entry", pages.entry, name="entries-entry"),
    path("entries/from-word-list", pages.from_word_list, name="entries-from-word-list"),
    path("entries/next", pages.next_headword, name="entries-next"),
    path("entries/decisions", pages.review, name="entries-review"),
    path("entries/export", pages.export, name="entries-export"),
    path("entries/print", pages.printable, name="entries-print"),
]
