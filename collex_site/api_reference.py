"""The API's description as a page. The usual ones load their scripts from a CDN."""

from collections import defaultdict
from functools import cache
from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from collex_site.api import api
from corpora.web.addresses import public_address

Json = dict[str, Any]


def _resolved(schema: Json, schemas: Json) -> Json:
    return schemas[schema["$ref"].rpartition("/")[2]] | schema if "$ref" in schema else schema


def _shape(schema: Json, schemas: Json, within: tuple[str, ...] = ()) -> Any:
    """JSON of the same build, with types in place of values."""
    if (reference := schema.get("$ref", "")) in within:
        return "…"
    schema, within = _resolved(schema, schemas), (*within, reference) if reference else within
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    if "anyOf" in schema:
        shapes = [_shape(each, schemas, within) for each in schema["anyOf"]]
        return " | ".join(shapes) if all(isinstance(each, str) for each in shapes) else shapes[0]
    if "properties" in schema:
        return {name: _shape(each, schemas, within) for name, each in schema["properties"].items()}
    if isinstance(schema.get("additionalProperties"), dict):
        return {"…": _shape(schema["additionalProperties"], schemas, within)}
    if schema.get("type") == "array":
        return [
            _shape(each, schemas, within) for each in schema.get("prefixItems") or [schema.get("items", {})]
        ]
    return schema.get("format") or schema.get("type", "any")


def _body(part: Json, schemas: Json) -> Json | None:
    for media_type, content in part.get("content", {}).items():
        shape = orjson.dumps(_shape(content.get("schema", {}), schemas), option=orjson.OPT_INDENT_2).decode()
        fields = _resolved(content.get("schema", {}), schemas).get("properties", {})
        notes = {name: each["description"] for name, each in fields.items() if "description" in each}
        return {"media_type": media_type, "shape": shape, "notes": notes}
    return None


def _parameter(parameter: Json, schemas: Json) -> Json:
    shape, default = _shape(parameter["schema"], schemas), parameter["schema"].get("default")
    return parameter | {
        "type": shape.removesuffix(" | null") if isinstance(shape, str) else f"{shape[0]}, repeated",
        "default": "" if default in (None, "", []) else orjson.dumps(default).decode().strip('"'),
    }


@cache
def _sections() -> dict[str, list[Json]]:
    description, sections = api.get_openapi_schema(), defaultdict(list)
    schemas = description["components"]["schemas"]
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            status = min(operation["responses"], key=int)
            parameters = [each for each in operation["parameters"] if each["in"] == "query"]
            sections[operation.get("tags", ["other"])[0]].append(
                {
                    "method": method.upper(),
                    "path": path.removeprefix("/api/v1"),
                    "description": operation.get("description") or operation["summary"],
                    "parameters": [_parameter(each, schemas) for each in parameters],
                    "request": _body(operation.get("requestBody", {}), schemas),
                    "status": status,
                    "answer": _body(operation["responses"][status], schemas),
                }
            )
    return dict(sections)


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    context = {"sections": _sections(), "failures": api.FAILURES, "base": public_address(request, "/api/v1")}
    return render(request, "api_reference.html", context)
