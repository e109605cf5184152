"""What languages.toml says of a language."""

from functools import cache

from corpora.base.facts import facts_in, main_code


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    tables = facts_in(__package__, "languages.toml")
    return {
        name: {code: value.split() for codes, value in table.items() for code in codes.split()}
        for name, table in tables.items()
    }


def fact(name: str, language: str) -> list[str]:
    table = _tables()[name]
    return table.get(language) or table.get(main_code(language), [])
