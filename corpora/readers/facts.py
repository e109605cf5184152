"""What languages.toml says of a language."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    tables = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
    return {
        name: {code: value.split() for codes, value in table.items() for code in codes.split()}
        for name, table in tables.items()
    }


def fact(name: str, language: str) -> list[str]:
    table = _tables()[name]
    return table.get(language) or table.get(language.split("-")[0], [])
