from django.urls import path

from collocations.comparing.pages import difference, lists, thesaurus
from collocations.pages import sketch_download
from collocations.pictures import pages as pictures

urlpatterns = [
    path("sketch/download", sketch_download.download, name="sketch-download"),
    path("difference", difference.difference, name="sketch-difference"),
    path("thesaurus", thesaurus.similar_words, name="sketch-thesaurus"),
    path("diagram", pictures.diagram, name="sketch-diagram"),
    path("expectation", pictures.plot, name="sketch-plot"),
    path("words", lists.words, name="lists"),
    path("pairs", lists.pairs, name="lists-pairs"),
]
