from django.contrib.auth.views import LogoutView
from django.urls import path

from collex_site.accounts import pages, views

urlpatterns = [
    path("login/", views.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", views.ChangePassword.as_view(), name="password_change"),
    path("setup/<slug:token>/", views.set_up, name="setup"),
    path("invitation/<slug:secret>/", views.invitation, name="invitation"),
    path("reset/<slug:uidb64>/<slug:token>/", views.ResetPassword.as_view(), name="password_reset"),
    path("tokens/", pages.tokens, name="tokens"),
    path("people/", pages.administration, name="people"),
]
