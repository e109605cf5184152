from django.urls import path

from collocations.saved_views import pages

urlpatterns = [
    path("views", pages.listing, name="team-views"),
    path("views/edit", pages.edit, name="team-views-edit"),
    path("views/delete", pages.delete, name="team-views-delete"),
]
