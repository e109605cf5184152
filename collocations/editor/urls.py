from django.urls import path

from collocations.editor import views

urlpatterns = [
    path("databases", views.listing, name="databases"),
    path("databases/new", views.new, name="databases-new"),
    path("databases/relations", views.relations, name="databases-relations"),
    path("databases/<str:name>/edit", views.edit, name="databases-edit"),
    path("databases/<str:name>/act", views.act, name="databases-act"),
    path("databases/<str:name>/grammar.toml", views.export, name="databases-export"),
]
