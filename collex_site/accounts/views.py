from typing import Any

from django.contrib import messages
from django.contrib.auth import forms, login, views
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.views.decorators.cache import never_cache

from collex_site.accounts import first_administrator, rate_limit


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
        # Every page links here with its own address, and these two are no place to come back to.
        wanted = super().get_success_url()
        return reverse("home") if wanted.startswith((self.request.path, "/accounts/setup/")) else wanted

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


class AdministratorForm(forms.UserCreationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = "Letters and digits, without spaces."
        self.fields["password1"].help_text = "At least 8 characters, and not a common password."
        self.fields["password2"].help_text = ""


@never_cache
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if first_administrator.is_valid(token):
        form = AdministratorForm(request.POST or None)
        if not form.is_valid():
            return render(request, "accounts/set_up.html", {"form": form})
        user = form.save(commit=False)
        if first_administrator.appoint(user, token):
            login(request, user)
            return redirect("home")
    context = {
        "heading": "This link does not work",
        "advice": "It has been used, or was not copied whole. Until there is an administrator, "
        "Collex prints the link each time it starts.",
        "signing_in_may_help": True,
    }
    return render(request, "accounts/error.html", context, status=404)
