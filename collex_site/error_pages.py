"""Pages for requests that fail."""

from django.conf import settings
from django.core import exceptions
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from corpora.base import limits
from corpora.library.budget import OverBudget
from corpora.web.api.routes import json_response


def _page(
    request: HttpRequest, status: int, heading: str, advice: str, *, bare: bool = False, hint: bool = True
) -> HttpResponse:
    """A `bare` page does not look up who is signed in. The `hint` is that signing in may help."""
    if request.path.startswith("/api/"):
        return json_response({"detail": f"{heading}. {advice}"}, status)
    if "HX-Request" in request.headers and status in (401, 409, 413, 414, 429):  # It is shown as an alert.
        return HttpResponse(f"{heading}. {advice}", "text/plain; charset=utf-8", status)
    context = {
        "user": None,  # The request brings the real one.
        "heading": heading,
        "advice": advice,
        "signing_in_may_help": hint and not bare and status in (403, 404, 413, 429),
    }
    page = render_to_string("error.html", context, None if bare else request)
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    match exception:
        case exceptions.DisallowedHost():
            advice = (
                "Collex does not know itself under this address. The administrator can name it in "
                "COLLEX_PUBLIC_URL or COLLEX_ALLOWED_HOSTS."
            )
        case exceptions.TooManyFilesSent():
            advice = (
                f"One upload can hold {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files. "
                "Pack them into a .zip file and upload that."
            )
        case exceptions.RequestDataTooBig():
            advice = "That is too much text for a form. Save it as a file and upload that."
        case _:
            advice = "Go back, reload the page and try again."
    return _page(request, 400, "Collex cannot accept this request", advice, bare=True)


def too_large(request: HttpRequest) -> HttpResponse:
    advice = (
        f"One upload can hold {limits.UPLOAD_BYTES // limits.GB} GB. Compress or split it, "
        "or ask the administrator to load it with the command collex add."
    )
    return _page(request, 413, "This upload is too large", advice)


def too_large_for_visitors(request: HttpRequest) -> HttpResponse:
    advice = (
        f"Without signing in, a request can hold {limits.ANONYMOUS_BODY_BYTES // limits.MB} MB. "
        "You may have been signed out: sign in and send it again. Scripts send an API token."
    )
    return _page(request, 413, "This is too much to send without signing in", advice)


def signed_out(request: HttpRequest) -> HttpResponse:
    """For a page's script, which would follow a redirect and take the sign-in form for its answer."""
    return _page(request, 401, "You have been signed out", "Sign in again in another tab, then retry.")


def broken_off(request: HttpRequest) -> HttpResponse:
    return _page(request, 400, "The request did not arrive in full", "Nothing was changed. Send it again.")


def address_too_long(request: HttpRequest) -> HttpResponse:
    return _page(request, 414, "This address is too long", limits.ADDRESS_TOO_LONG, bare=True)


def no_room(request: HttpRequest) -> HttpResponse:
    advice = "Ask the administrator to make some, and send it again."
    return _page(request, 507, "The server's disk has too little room for this upload", advice)


def over_budget(request: HttpRequest, refusal: OverBudget) -> HttpResponse:
    response = _page(request, 429, "Too many requests", str(refusal))
    response["Retry-After"] = refusal.seconds
    return response


def being_prepared(request: HttpRequest, _: object = None) -> HttpResponse:
    advice = "Ask again shortly." if request.path.startswith("/api/") else "The answer will appear by itself."
    response = _page(request, 409, "The corpus is being prepared for this", advice)
    response["Retry-After"] = response["Refresh"] = 2
    return response


def forbidden(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    advice = str(exception or "") or "Ask the corpus's owner or an administrator for access."
    return _page(request, 403, "You may not do this", advice)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    # One wording for all, so that a private corpus looks like one that does not exist.
    advice = "The address may be mistyped, or what it showed was renamed, deleted or not shared with you."
    return _page(request, 404, "Page not found", advice)


def dead_link(request: HttpRequest, remedy: str) -> HttpResponse:
    advice = f"It has been used, has expired, or was not copied whole. {remedy}"
    return _page(request, 404, "This link does not work", advice, hint=False)


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Nothing was changed. Go back, reload the page and try again. Collex needs cookies."
    if reason.startswith("Origin checking failed"):
        advice += " If Collex runs behind a proxy, the administrator must set COLLEX_PUBLIC_URL."
    return _page(request, 403, "This form has expired", advice, bare=True)


def server_error(request: HttpRequest) -> HttpResponse:
    # The page asks nothing of the database, which may be what failed.
    advice = (
        "Try again in a moment. If it keeps happening, the administrator finds the cause in Collex's output."
    )
    return _page(request, 500, "Something went wrong", advice, bare=True)
