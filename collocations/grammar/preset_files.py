"""Reads the data in the folder presets/."""

from typing import Any

from corpora.base.facts import facts_in, main_code


def load(name: str) -> dict[str, Any]:
    return facts_in(__package__, f"presets/{name}.toml")


def with_language(layer: dict[str, Any], language: str) -> list[dict[str, Any]]:
    """The layer, and then its sections for this language, in the file's order."""
    code = main_code(language)
    return [layer, *(own for codes, own in layer.get("language", {}).items() if code in codes.split())]


def table(name: str, section: str, language: str) -> dict[str, Any]:
    """One section of a file, as the language has it."""
    layers = with_language(load(name), language)
    return {key: value for layer in layers for key, value in layer.get(section, {}).items()}
