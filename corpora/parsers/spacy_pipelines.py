"""Which spaCy pipelines this machine has, found without importing spaCy."""

import json
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from corpora.base.errors import UserError
from corpora.parsers.choice import ModelUnavailable, ParserChoice
from corpora.parsers.language_codes import language_code, languages


def installed_pipelines() -> dict[str, str]:
    """The names and languages of the installed pipelines that have a parser, smallest first."""
    if not find_spec("spacy"):
        return {}
    found = {}
    for name in sorted(entry_points(group="spacy_models").names, key=lambda n: (not n.endswith("_sm"), n)):
        spec = find_spec(name)
        if spec and spec.origin and (language := _parsed_language(Path(spec.origin).parent)):
            found[name] = language
    return found


def find_pipeline(choice: ParserChoice) -> str:
    """The name or folder to give to `spacy.load`."""
    if not find_spec("spacy"):
        raise ModelUnavailable(
            "spaCy is not installed. An administrator can add it with `pip install spacy` in Collex's "
            "environment. Or choose Stanza as the parser."
        )
    language = languages()[choice.language]
    if Path(choice.model).is_absolute():
        if _parsed_language(Path(choice.model)) != choice.language:
            raise UserError(
                f"{choice.model} is not a spaCy pipeline with a parser for {language}. "
                "Name the folder that holds its meta.json, and check the language."
            )
        return choice.model
    fitting = [name for name, code in installed_pipelines().items() if code == choice.language]
    if fitting and choice.model in ("", *fitting):
        return choice.model or fitting[0]
    if fitting:
        remedy = f"Choose one of these: {', '.join(fitting)}."
    else:
        example = "en_core_web_sm" if choice.language == "en" else "NAME"
        remedy = (
            f"An administrator can add one from spacy.io/models with `python -m spacy download {example}` "
            "in Collex's environment. Or choose Stanza as the parser."
        )
    named = f" “{choice.model}”" if choice.model else ""
    raise ModelUnavailable(f"No spaCy pipeline{named} for {language} is installed. {remedy}")


def _parsed_language(folder: Path) -> str | None:
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        return language_code(meta["lang"]) if "parser" in meta["pipeline"] else None
    except (OSError, ValueError, KeyError, TypeError, UserError):
        return None
