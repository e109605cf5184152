"""How every page answers: whole or in part, and with its problem if it has one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.utils.cache import patch_vary_headers

from corpora.base.errors import UserError
from corpora.base.options import Options
from corpora.web.addresses import Address, requested

View = Callable[..., HttpResponseBase]
Form = TypeVar("Form", bound=Options)


def wants_part(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers and "HX-History-Restore-Request" not in request.headers


def show(
    request: HttpRequest,
    template: str,
    context: dict[str, Any],
    problem: UserError | None = None,
    moves: bool = False,
) -> HttpResponse:
    """A script gets only the template's block `result`, and a browser the whole page, at the same address.

    The template gets the request's `corpus`, and its address as `here`, unless the context has others.
    A part that `moves` the page makes `here` the browser's address.
    """
    given = {"corpus": vars(request).get("corpus"), "here": requested(request)}
    context = given | context | {"problem": problem, "in_part": wants_part(request)}
    response = render(request, template, context, status=problem.page_status if problem else 200)
    if moves:
        response["HX-Push-Url"] = str(context["here"])
    patch_vary_headers(response, ["HX-Request"])
    return response


def take_form(
    request: HttpRequest,
    kind: type[Form],
    act: Callable[[Form], Address | None],
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    """A page with a form. What `act` has done is followed by a redirect, so that a reload cannot repeat it.

    It leads to the address that `act` gives, or else to this page. A refusal shows `problem` and `typed`.
    """
    problem = None
    if request.method == "POST":
        try:
            return HttpResponseRedirect(str(act(kind.of(request.POST)) or requested(request)))
        except UserError as error:
            problem = error
    return show(request, template, {"typed": kind.as_typed(request.POST)} | context, problem)


@contextmanager
def telling_failure(request: HttpRequest) -> Iterator[None]:
    """For a button with nothing typed to keep: a `UserError` ends the block, and shows on the next page."""
    try:
        yield
    except UserError as error:
        messages.error(request, str(error))


def show_to_copy(request: HttpRequest, message: str, secret: str) -> None:
    """A link or a token, ready to be copied from the next page. It travels there in the user's own cookie."""
    messages.success(request, message, extra_tags=secret)


def show_once(request: HttpRequest, message: str, secret: str) -> None:
    show_to_copy(request, f"{message} Copy it now: it is not shown again.", secret)
