from django.urls import path

from corpora.sharing import pages

urlpatterns = [
    path("team", pages.people, name="team"),
    path("team/change", pages.change, name="team-change"),
    path("team/leave", pages.leave, name="team-leave"),
]
