"""From a user's choice to a loaded parser."""

import re
from dataclasses import replace
from functools import lru_cache, partial
from importlib.util import find_spec
from pathlib import Path

from corpora.base.errors import UserError
from corpora.parsers.choice import ModelOption, ModelUnavailable, ParserChoice
from corpora.parsers.failures import cause_of, lacks_memory
from corpora.parsers.language_codes import WITHOUT_PARSER, language_code, languages
from corpora.parsers.sentences import Parser
from corpora.parsers.spacy_pipelines import find_pipeline, installed_pipelines
from corpora.parsers.stanza_downloads import download, downloaded_model
from corpora.parsers.stanza_folders import PACKAGES, StanzaModel, installed_models, require_models

# Rough words per second on one core.
_QUICK = 3000
_ACCURATE = 800
_SPACY = 7000


def model_choices(models_dir: Path) -> list[ModelOption]:
    """The menu of models. The first is the default."""
    installed = [
        ModelOption(
            "stanza",
            name,
            f"Installed: {name}",
            tuple(models),
            _ACCURATE if any(model.has_character_models for model in models.values()) else _QUICK,
        )
        for name, models in installed_models(models_dir).items()
    ]
    quick = ModelOption("stanza", "", "Quick (recommended)", None, _QUICK)
    options = [quick]
    if installed:
        options = [
            replace(quick, label="The installed model, or else the quick one (recommended)"),
            *installed,
            replace(quick, model="default_fast", label="Quick"),
        ]
    options.append(ModelOption("stanza", "default", "Accurate, but several times slower", None, _ACCURATE))
    options += [
        ModelOption("spacy", name, f"spaCy: {name}", (language,), _ACCURATE if "_trf" in name else _SPACY)
        for name, language in installed_pipelines().items()
    ]
    return options


def check_choice(choice: ParserChoice, models_dir: Path) -> None:
    """Refuse a choice that cannot work. Quick, and needs no network."""
    _find(_standard(choice), models_dir)


def missing_parser(choice: ParserChoice, models_dir: Path) -> str:
    """What to tell the user if the choice has no model for its language, here or published. Else empty."""
    if (
        choice.parser != "stanza"
        or choice.model not in ("", *PACKAGES)
        or choice.language not in WITHOUT_PARSER
    ):
        return ""
    installed = (language for models in installed_models(models_dir).values() for language in models)
    if downloaded_model(choice.language, choice.model, models_dir) or (
        not choice.model and choice.language in installed
    ):
        return ""
    return (
        f"Stanza publishes no parser for {languages()[choice.language]}. You can add files that are parsed "
        "already, such as CoNLL-U. For raw text, an administrator must first install a model."
    )


def ensure_model(choice: ParserChoice, models_dir: Path, *, progress: bool = False) -> None:
    """Download the model if it is not here yet, or raise ModelUnavailable."""
    _provide(_standard(choice), models_dir, progress)


def load_parser(choice: ParserChoice, models_dir: Path) -> Parser:
    """The parser, downloaded if need be and kept for the next call. Call it after forking, not before."""
    model = _provide(_standard(choice), models_dir, progress=False)
    # A model that was installed again under its old name is loaded again.
    installed_at = model.path(*model.files[0]).stat().st_mtime_ns if isinstance(model, StanzaModel) else 0
    return _load(model, installed_at, models_dir)


@lru_cache(maxsize=2)
def _load(model: StanzaModel | str, installed_at: int, models_dir: Path) -> Parser:
    try:
        from corpora.parsers.devices import PlacedParser, best_device

        return PlacedParser(partial(_on_device, model), best_device(models_dir))
    except Exception as error:  # A damaged or outdated model file can fail in any way.
        if lacks_memory(error):
            raise MemoryError(cause_of(error)) from error
        place = model.folder if isinstance(model, StanzaModel) else model
        remedy = (
            "One of Collex's libraries is missing or broken. An administrator should install it again."
            if isinstance(error, ImportError)
            else "Its files may be damaged, or made for another version of the parser. "
            "An administrator should remove it and install it again."
        )
        raise ModelUnavailable(
            f"The model {place} could not be loaded ({cause_of(error)}). {remedy}"
        ) from error


def _on_device(model: StanzaModel | str, device: str) -> Parser:
    if isinstance(model, StanzaModel):
        from corpora.parsers.stanza_parser import StanzaParser

        return StanzaParser(model, device=device)
    from corpora.parsers.spacy_parser import SpacyParser

    return SpacyParser(model, device)


def _standard(choice: ParserChoice) -> ParserChoice:
    return replace(choice, language=language_code(choice.language))


def _provide(choice: ParserChoice, models_dir: Path, progress: bool) -> StanzaModel | str:
    return _find(choice, models_dir) or download(choice.language, choice.model, models_dir, progress=progress)


def _find(choice: ParserChoice, models_dir: Path) -> StanzaModel | str | None:
    """Stanza's model or spaCy's pipeline; None for a published package that has yet to be downloaded."""
    if choice.parser == "spacy":
        return find_pipeline(choice)
    if choice.parser != "stanza":
        raise UserError(f"There is no parser called “{choice.parser}”. Choose stanza or spacy.")
    if Path(choice.model).is_absolute():
        return _for_language(require_models(Path(choice.model)), choice)
    installed = installed_models(models_dir)
    if choice.model in installed:
        return _for_language(installed[choice.model], choice)
    if not choice.model:
        for models in installed.values():
            if choice.language in models:
                return models[choice.language]
    if choice.model == "default_accurate" and not find_spec("transformers"):
        raise ModelUnavailable(
            "The model default_accurate needs the transformers library. An administrator can add it with "
            "`pip install transformers peft` in Collex's environment. Or choose the model default."
        )
    downloaded = downloaded_model(choice.language, choice.model, models_dir)
    if downloaded or choice.model in ("", *PACKAGES):
        return downloaded
    remedy = f"Choose one of these: {', '.join([*installed, *PACKAGES])}."
    if re.fullmatch(r"[\w-]+", choice.model):
        remedy += (
            " If it is one of Stanza's packages for a single treebank, fetch it first: "
            f"`collex models download {choice.language} --model {choice.model}`."
        )
    raise UserError(f"There is no model called “{choice.model}”. {remedy}")


def _for_language(models: dict[str, StanzaModel], choice: ParserChoice) -> StanzaModel:
    if choice.language not in models:
        served = ", ".join(languages().get(code, code) for code in models)
        raise UserError(
            f"The model {choice.model} parses {served}, not {languages()[choice.language]}. "
            "Choose another model, or check the language."
        )
    return models[choice.language]
