"""How every route of the API checks access and answers."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar

import orjson
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from ninja import Router
from pydantic import BaseModel

from corpora.library.access import corpus_for
from corpora.models import Corpus, Role
from corpora.web.access import writer

Function = TypeVar("Function", bound=Callable[..., Any])


def _as_json(value: Any) -> bytes:
    return orjson.dumps(value, default=BaseModel.model_dump)


def json_response(value: Any, status: int = 200, encode: Callable[[Any], bytes] = _as_json) -> HttpResponse:
    """Results are dataclasses already. Validating them again would take longer than computing them."""
    return HttpResponse(encode(value), "application/json", status)


class Routes:
    """A section of the API. `role` is what its routes take unless they name their own.

    Beside Ninja's parameters, a route's function may ask for the `request`, for the path's `corpus: Corpus`,
    and for the signed-in `user`. It returns its answer, which its annotation describes. None gives 204.
    With `sign_in_first`, a change without an account is refused before the corpus is looked for.
    """

    def __init__(
        self, tag: str, role: Role = Role.READER, *, encode: Any = _as_json, sign_in_first: bool = False
    ) -> None:
        self.router = Router(tags=[tag])
        self._role, self._encode, self._sign_in_first = role, encode, sign_in_first
        self.get, self.post, self.put, self.patch, self.delete = (
            partial(self._route, method) for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        )

    def _route(
        self, method: str, path: str, role: Role | None = None, status: int = 200, **described: Any
    ) -> Callable[[Function], Function]:
        """`response` describes an answer that the function gives as a dict, or sends itself."""

        def add(function: Function) -> Function:
            signature = inspect.signature(function)
            wanted, answer = signature.parameters, described.pop("response", signature.return_annotation)

            @wraps(function)
            def view(request: HttpRequest, **given: Any) -> HttpResponseBase:
                if self._sign_in_first and method != "GET":
                    writer(request)
                if "corpus" in wanted and wanted["corpus"].annotation is Corpus:
                    given["corpus"] = corpus_for(request.user, given["corpus"], role or self._role)
                if "user" in wanted:
                    given["user"] = writer(request)
                result = function(request, **given) if "request" in wanted else function(**given)
                if answer is None:
                    return HttpResponse(status=204)
                return (
                    result
                    if isinstance(result, HttpResponseBase)
                    else json_response(result, status, self._encode)
                )

            sent = [
                each.replace(annotation=str) if each.name == "corpus" else each
                for each in wanted.values()
                if each.annotation is not User
            ]
            vars(view)["__signature__"] = signature.replace(parameters=sent)
            if answer is not HttpResponseBase:
                described["response"] = {204 if answer is None else status: answer}
            self.router.add_api_operation(path, [method], view, **described)
            return function

        return add
