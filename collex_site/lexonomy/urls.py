from django.urls import path, re_path

from collex_site.lexonomy import views

urlpatterns = [
    path("bonito/open", views.open_page, name="lexonomy-open"),
    re_path(r"^bonito/run\.cgi/+(?P<name>\w+)$", views.call, name="lexonomy-call"),
    # Lexonomy asks for this with two slashes in front.
    re_path(r"^(?:/)?ca/api/corpora$", views.corpora, name="lexonomy-corpora"),
]
