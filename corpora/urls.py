from django.urls import path

from corpora.pages import overview

urlpatterns = [
    path("", overview.home, name="home"),
    path("corpora/<str:corpus>/", overview.corpus, name="corpus"),
]
