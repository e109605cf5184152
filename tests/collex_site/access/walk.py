"""Finds every URL, and makes a request to it that is sound enough to reach the check of access."""

import re
import uuid
from dataclasses import dataclass
from urllib.parse import urlencode

import orjson
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from collex_site.accounts.tokens import create_token
from collex_site.api import api

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
ROW = {"word": "rain", "pos": "NOUN", "type": "adj-n", "collocate": "heavy", "lemma": "rain"}
_AS_LEXONOMY_ASKS = {
    r"^bonito/run\.cgi/+(?P<name>\w+)$": "bonito/run.cgi/<call>",
    r"^(?:/)?ca/api/corpora$": "/ca/api/corpora",
}
_IN_PATHS = {
    "name": "default",
    "username": "somebody",
    "call": "wsketch",
    "key": uuid.UUID(int=1),
    "slug": "primer",
}


def routes(patterns=None, prefix=""):
    found = []
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern)
        if hasattr(each, "url_patterns"):
            found += routes(each.url_patterns, route)
        else:
            found.append(_AS_LEXONOMY_ASKS.get(route) or re.sub(r"<\w+:", "<", route))
    return list(dict.fromkeys(found))


def path_values(route, corpus, ids):
    """`ids` are named by what precedes them in the route."""
    named = _IN_PATHS | {"corpus": corpus}
    places = re.findall(r"([^/]*)/[<{](\w+)[>}]", route)
    return {name: ids.get(before, named.get(name, 1)) for before, name in places}


def description():
    return api.get_openapi_schema()


def resolved(schema):
    reference = schema.get("$ref", "").rpartition("/")[2]
    return description()["components"]["schemas"][reference] if reference else schema


def sample(schema, name=""):
    """The least that the schema accepts."""
    schema = resolved(schema)
    if "anyOf" in schema:
        return sample(schema["anyOf"][0], name)
    if "enum" in schema:
        return schema["enum"][0]
    match schema.get("type"):
        case "object":
            return {key: sample(schema["properties"][key], key) for key in schema.get("required", [])}
        case "array":
            items = schema.get("prefixItems") or [schema.get("items")] * schema.get("minItems", 0)
            return list(map(sample, items))
        case "string":
            return (ROW | {"language": "en", "username": "somebody", "other": "snow"}).get(name, "x")
    return schema.get("minimum", 1)


def operation(method, template):
    return description()["paths"].get(template, {}).get(method.lower(), {})


def body_schema(method, template):
    content = operation(method, template).get("requestBody", {}).get("content", {})
    return resolved(content.get("application/json", {}).get("schema", {}))


def parameter_names(method, route):
    """In its path, query and body. Empty for a page, which has no description."""
    listed = operation(method, template := _template(route)).get("parameters", [])
    return {each["name"] for each in listed} | set(body_schema(method, template).get("properties", {}))


def _template(route):
    return "/" + route.replace("<", "{").replace(">", "}")


def sound_request(method, template):
    """The query and the JSON body that the API's description requires."""
    required = [each for each in operation(method, template).get("parameters", []) if each["required"]]
    query = {each["name"]: sample(each["schema"], each["name"]) for each in required if each["in"] == "query"}
    return query, sample(schema) if (schema := body_schema(method, template)) else None


@dataclass(frozen=True)
class Answer:
    status: int
    location: str
    text: str
    content_type: str = ""

    def without(self, name):
        """For comparing the answers about two corpora."""
        return Answer(self.status, *(part.replace(name, "NAME") for part in (self.location, self.text)))


class Visitor:
    """Uses a session for pages, and a token for the API and Lexonomy's calls."""

    def __init__(self, user=None, *, htmx=False):
        self.user, self._browser, self._program = user, {"HX-Request": "true"} if htmx else {}, {}
        if user:
            (client := Client()).force_login(user)
            self._browser |= {"Cookie": f"sessionid={client.cookies['sessionid'].value}"}
            self._program = {"Authorization": f"Bearer {create_token(user, 'walk')}"}

    def ask(self, method, route, corpus, ids, /, **more):
        """Whatever it changes is rolled back. `more` goes into both the query and the body."""
        values = path_values(route, corpus, ids)
        path = "/" + re.sub(r"<(\w+)>", lambda name: str(values[name[1]]), route)
        template = _template(route)
        query, body = sound_request(method, template)
        query = (
            ROW | {"corpname": corpus, "page": "wordsketch" if route == "bonito/open" else 1} | query | more
        )
        if body is None:
            body, kind = urlencode(more, doseq=True), "application/x-www-form-urlencoded"
        else:
            known = body_schema(method, template).get("properties", {})
            body = body | {name: value for name, value in more.items() if name in known} if more else body
            body, kind = orjson.dumps(body), "application/json"
        by_program = route.startswith(("api/", "bonito/run", "/ca/"))
        headers = self._program if by_program else self._browser
        with transaction.atomic():
            response = _client().generic(
                method, "/", body, kind, query_params=query, headers=headers, PATH_INFO=path
            )
            # An export reads in a transaction of its own, and its status says enough.
            text = (
                ""
                if response.streaming and route.endswith("export")
                else response.getvalue().decode(errors="replace")
            )
            transaction.set_rollback(True)
        text = re.sub(r'(csrf-token="|csrfmiddlewaretoken" value=")\w+', r"\1", text)
        return Answer(
            response.status_code, response.get("Location", ""), text, response.get("Content-Type", "")
        )


_CLIENT = Client(raise_request_exception=False)


def _client():
    """One for all, since making a client takes longer than a request."""
    _CLIENT.cookies.clear()
    return _CLIENT
