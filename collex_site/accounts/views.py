from typing import Any

from django.contrib import messages
from django.contrib.auth import forms, login, views
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy

from collex_site.accounts import first_administrator, rate_limit
from collex_site.accounts.models import Token
from collex_site.error_pages import dead_link
from corpora.models import Corpus
from corpora.sharing import invitations
from corpora.sharing.members import owns
from corpora.web.access import writer


class SignInForm(forms.AuthenticationForm):
    error_messages = {
        **forms.AuthenticationForm.error_messages,
        "invalid_login": "The name or the password is wrong. Capital letters matter in both.",
    }

    def clean(self) -> dict[str, Any]:
        username = self.cleaned_data.get("username")
        if not (self.request and username and self.cleaned_data.get("password")):
            return self.cleaned_data
        if not rate_limit.allow(self.request, username):
            message = f"Too many failed attempts. Wait {rate_limit.MINUTES} minutes and try again."
            raise ValidationError(message, code="rate_limit")
        cleaned = super().clean()
        rate_limit.forgive(self.request, username)
        return cleaned


class SignIn(views.LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"

    def get_success_url(self) -> str:
        # Every page links here with its own address, and these are no place to come back to.
        wanted = super().get_success_url()
        return (
            reverse("home")
            if wanted.startswith((self.request.path, "/accounts/setup/", "/accounts/reset/"))
            else wanted
        )

    def form_invalid(self, form: forms.AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error("__all__", "rate_limit"):
            response.status_code = 429
            response["Retry-After"] = rate_limit.MINUTES * 60
        return response

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(needs_setup=first_administrator.is_needed(), **kwargs)


class ChangePassword(views.PasswordChangeView):
    template_name = "accounts/change_password.html"
    success_url = reverse_lazy("home")

    def form_valid(self, form: forms.PasswordChangeForm) -> HttpResponse:
        messages.success(self.request, "Your password has been changed.")
        return super().form_valid(form)


class NewAccountForm(forms.UserCreationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = "Letters and digits, without spaces."
        self.fields["password1"].help_text = "At least 8 characters, and not a common password."
        self.fields["password2"].help_text = ""


def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if first_administrator.is_valid(token):
        form = NewAccountForm(request.POST or None)
        if not form.is_valid():
            return render(request, "accounts/set_up.html", {"form": form})
        user = form.save(commit=False)
        if first_administrator.appoint(user, token):
            login(request, user)
            return redirect("home")
    return dead_link(request, "Until there is an administrator, Collex prints the link each time it starts.")


def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST uses the link up, so a mail program's preview does no harm."""
    remedy = "Ask the person who sent it for a new one."
    if (found := invitations.find(secret)) is None:
        return dead_link(request, remedy)
    corpus, user = found.corpus, request.user
    if user.is_authenticated and (corpus is None or _holds(user, corpus, found.role)):
        messages.info(request, "You do not need this invitation, so it stays open for someone else.")
        return redirect(corpus or "home")
    form = (
        None if user.is_authenticated else NewAccountForm(request.POST if request.method == "POST" else None)
    )
    if request.method != "POST" or (form and not form.is_valid()):
        return render(request, "accounts/invitation.html", {"form": form, "invitation": found})
    joiner = form.save(commit=False) if form else writer(request)
    try:
        if not invitations.accept(found, joiner):
            return dead_link(request, remedy)
    except IntegrityError:
        messages.error(request, "Someone has just taken this name. Choose another.")
        return redirect("invitation", secret)
    if form:
        login(request, joiner)
    if corpus is None:
        return redirect("home")
    messages.success(request, f"You have joined “{corpus.title}” as {found.get_role_display()}.")
    return redirect("sketch", corpus.name)


def _holds(user: User, corpus: Corpus, role: int) -> bool:
    return owns(user, corpus) or corpus.memberships.filter(user=user, role__gte=role).exists()


class ResetPassword(views.PasswordResetConfirmView):
    template_name = "accounts/reset_password.html"
    success_url = reverse_lazy("home")
    post_reset_login = True

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def form_valid(self, form: forms.SetPasswordForm) -> HttpResponse:
        # Whoever knew the old password may have made a token.
        Token.objects.filter(user_id=form.user.pk).delete()
        messages.success(self.request, "Your password has been changed.")
        return super().form_valid(form)

    def render_to_response(self, context: dict[str, Any], **arguments: Any) -> HttpResponse:
        if not context["validlink"]:
            return dead_link(self.request, "Ask an administrator for a new one.")
        return super().render_to_response(context, **arguments)
