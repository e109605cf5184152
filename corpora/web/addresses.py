"""Writes every address. An address holds the whole state of a view, so links, Back and downloads agree."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.encoding import escape_uri_path


class Address:
    """It never changes. Parameters are encoded once, since a page derives hundreds of links from one."""

    __slots__ = ("_parameters", "path")

    def __init__(self, path: str, parameters: dict[str, str] | None = None) -> None:
        self.path, self._parameters = path, parameters or {}

    def but(self, **changes: Any) -> "Address":
        """None takes a parameter away, and a list repeats it."""
        parameters = self._parameters.copy()
        for name, value in changes.items():
            if value is None or value == []:
                parameters.pop(name, None)
            else:
                parameters[name] = _encoded(name, value)
        return Address(self.path, parameters)

    def each(self, **values: Iterable[Any]) -> list[str]:
        """One for each row of a list: `sketch.each(word=words, pos=tags)`"""
        columns: dict[str, Iterable[str]] = {name: repeat(each) for name, each in self._parameters.items()}
        columns |= {name: [_encoded(name, each) for each in column] for name, column in values.items()}
        return [f"{self.path}?{'&'.join(row)}" for row in zip(*columns.values(), strict=False)]

    def only(self, *names: str) -> "Address":
        return Address(self.path, {name: each for name, each in self._parameters.items() if name in names})

    def at(self, name: str, *arguments: Any) -> "Address":
        """Another page, with the same parameters."""
        return Address(_path(name, *arguments), self._parameters)

    def __str__(self) -> str:
        return f"{self.path}?{'&'.join(self._parameters.values())}" if self._parameters else self.path


@lru_cache(4096)
def _path(name: str, *arguments: Any) -> str:
    return reverse(name, args=arguments)


def _encoded(name: str, value: Any) -> str:
    if isinstance(value, str) and value.isalnum() and value.isascii():  # as most are
        return f"{name}={value}"
    if isinstance(value, list | tuple):
        return "&".join(_encoded(name, each) for each in value)
    return f"{name}={_quoted(str(int(value) if isinstance(value, bool) else value))}"


@lru_cache(1024)  # Every sketch names the same columns.
def _quoted(text: str) -> str:
    return quote(text, safe="")


def address(name: str, /, *arguments: Any, **parameters: Any) -> Address:
    """`address("sketch", corpus.name, word="rain")`"""
    return Address(_path(name, *arguments)).but(**parameters)


def requested(request: HttpRequest) -> Address:
    parameters = {
        (key := quote(name, safe="")): _encoded(key, values) for name, values in request.GET.lists()
    }
    return Address(escape_uri_path(request.path), parameters)


def public_address(request: HttpRequest, path: Address | str) -> str:
    """The address as a colleague must type it."""
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(str(path))
