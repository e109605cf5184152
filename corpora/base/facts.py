"""Facts about languages are data: TOML files beside the code that uses them."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def facts_in(package: str, file: str) -> dict[str, Any]:
    """All callers share the result, so none may change it."""
    return tomllib.loads(files(package).joinpath(file).read_text("utf-8"))


def main_code(language: str) -> str:
    """Without script or region: "zh" for "zh-hans"."""
    return re.split("[-_]", language.lower())[0]
