"""Requests made from the OpenAPI description, valid and not. None may end in a server error."""

import json
import os

import pytest
import schemathesis
from django.contrib.auth.models import User
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from django.test import Client
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from collex_site.accounts.tokens import create_token
from corpora.models import Membership, Role
from tests.collex_site.access.support import made_things
from tests.collex_site.access.walk import (
    ROW,
    body_schema,
    description,
    path_values,
    resolved,
    sample,
    sound_request,
)

pytestmark = pytest.mark.slow


EXAMPLES = int(os.environ.get("COLLEX_TEST_EXAMPLES", 8))  # per operation


@pytest.fixture
def ids(corpus, owner):
    User.objects.filter(pk=owner.pk).update(is_superuser=True)
    Membership.objects.create(corpus=corpus, user=User.objects.create_user("somebody"), role=Role.EDITOR)
    return made_things(corpus, owner, "heavy")


@pytest.fixture
def application(ids):
    """A request leaves the connection open. Django's test client would undo this, so it comes last."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def mixed(made, real, chance):
    """Real names with a few generated values among them. Else little would get past "no such word"."""
    if not (isinstance(made, dict) and isinstance(real, dict)) or chance.random() < 0.15:
        return made
    return real | {
        name: made[name] for name in chance.sample(sorted(made), min(len(made), chance.randrange(3)))
    }


def test_no_request_gives_a_server_error(corpus, owner, ids, application):
    headers = {"Authorization": f"Bearer {create_token(owner, 'test')}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    operations = [result.ok() for result in schema.get_all_operations()]
    failures, reached = {}, set()

    def attempt(operation):
        query, body = sound_request(operation.method, operation.path)
        cases = st.one_of(
            [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
        )

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(cases, st.randoms(use_true_random=True))
        def run(case, chance):
            for name, value in path_values(operation.path, corpus.name, ids).items():
                if chance.random() < (0.95 if name == "corpus" else 0.7):
                    case.path_parameters[name] = value
            case.query, case.body = mixed(case.query, ROW | query, chance), mixed(case.body, body, chance)
            case.headers = {}
            with transaction.atomic():
                response = case.call(headers=headers)
                transaction.set_rollback(True)
            if response.status_code >= 500:
                failures[operation.label] = (case.path_parameters, case.query, case.body)
            elif response.status_code < 300:
                reached.add(operation.label)

        run()

    for operation in operations:
        # The export sets up a transaction of its own, and takes no parameter.
        if operation.label != "GET /api/v1/corpora/{corpus}/export":
            attempt(operation)
    assert not failures, "\n".join(map(ascii, failures.items()))
    assert len(reached) > 0.6 * len(operations), "Too few requests got past the checks of their names."


def awkward(schema):
    """What PostgreSQL, NumPy and the JSON encoder refuse, and chance rarely brings to the right place."""
    schema = resolved(resolved(schema).get("anyOf", [schema])[0])
    match schema:
        case {"enum": _}:
            return []
        case {"type": "string"}:
            return ["a\0b", "\ud800", "", "("]
        case {"type": "integer" | "number"}:
            return [-1, 0, 2**31, 2**63, 10**30]
        case {"items": items}:
            return [[], *([value] for value in awkward(items))]
        case {"properties": fields}:
            return [sample(schema) | {name: value} for name in fields for value in awkward(fields[name])]
        case {"type": "object"}:
            return [{"a\0": "b\0"}, {"\ud800": "\ud800"}, {"genre": ["\0"]}]
    return []


def awkward_requests(method, template, place):
    """Sound but for one value. Each is the values in the path, the query and the body."""
    query, body = sound_request(method, template)
    for parameter in description()["paths"][template][method]["parameters"]:
        for value in awkward(parameter["schema"]):
            if "\\ud800" not in ascii(value) and not isinstance(value, dict):  # No address can hold these.
                changed = {parameter["name"]: value}
                yield (
                    (place, query | changed, body)
                    if parameter["in"] == "query"
                    else (place | changed, query, body)
                )
    for value in awkward(body_schema(method, template)):
        yield place, query, value


def test_no_awkward_value_gives_a_server_error(corpus, owner, ids):
    client = Client(
        raise_request_exception=False, headers={"Authorization": f"Bearer {create_token(owner, 'test')}"}
    )
    failures = []
    for template, methods in description()["paths"].items():
        for method in methods:
            for place, query, body in awkward_requests(
                method, template, path_values(template, corpus.name, ids)
            ):
                where = {"query_params": ROW | query, "PATH_INFO": template.format(**place)}
                with transaction.atomic():
                    response = client.generic(
                        method.upper(), "/", json.dumps(body), "application/json", **where
                    )
                    transaction.set_rollback(True)
                if response.status_code >= 500:
                    failures.append(ascii((method, where, body)))
    assert not failures, "\n".join(failures)
