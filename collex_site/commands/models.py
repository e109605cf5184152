"""`collex models`: the parsers' models and the encoder on this machine."""

from pathlib import Path

import click

from collex_site import bootstrap
from corpora import parsers
from corpora.parsers import encoders, spacy_pipelines, stanza_downloads, stanza_folders


def _models_dir() -> Path:
    from django.conf import settings

    bootstrap.configure()
    return settings.MODELS_DIR


def _names(codes: list[str]) -> str:
    return ", ".join(parsers.languages().get(code, code) for code in codes)


@click.group()
def models() -> None:
    """List, download, add and remove parser models, and the encoder for senses."""


@models.command("list")
def list_models() -> None:
    """List the models on this machine."""
    folder = _models_dir()
    rows = [
        (name, "stanza", "installed", _names(list(by_language)))
        for name, by_language in stanza_folders.installed_models(folder).items()
    ]
    rows += [
        (model.package, "stanza", "downloaded", f"{_names([model.language])} ({model.language})")
        for model in stanza_downloads.downloaded_models(folder)
    ]
    rows += [
        (name, "spacy", "installed", _names([language]))
        for name, language in spacy_pipelines.installed_pipelines().items()
    ]
    rows += [
        (name, "", "installed" if name == encoders.INSTALLED else "downloaded", "(the encoder for senses)")
        for name in encoders.present_encoders(folder)
    ]
    if not rows:
        click.echo("No models yet. Collex downloads one when it first parses a language.", err=True)
        return
    width = max(len("Model"), *(len(row[0]) for row in rows))
    for name, parser, origin, served in [("Model", "Parser", "Origin", "Languages"), *rows]:
        click.echo(f"{name:{width}}  {parser:6}  {origin:10}  {served}")


@models.command()
def languages() -> None:
    """List the languages, and say which of them have no parser."""
    folder = _models_dir()
    for code, name in parsers.languages().items():
        missing = parsers.missing_parser(parsers.ParserChoice(language=code), folder)
        click.echo(f"{code:9}{name}{' (no parser: parsed files only)' if missing else ''}")


@models.command()
@click.argument("language")
@click.option("--model", default="", help="A Stanza package, such as default. Without it, the quick one.")
def download(language: str, model: str) -> None:
    """Download Stanza's model for LANGUAGE now. For the encoder for senses, write `encoder`."""
    if language == encoders.INSTALLED:
        from django.conf import settings

        folder = _models_dir()
        choice = "" if settings.ENCODER == encoders.NONE else settings.ENCODER
        click.echo(f"The encoder is ready in {encoders.provide(choice, folder)}.")
        return
    found = stanza_downloads.download(parsers.language_code(language), model, _models_dir(), progress=True)
    click.echo(f"The model {found.package} for {_names([found.language])} is ready.")


@models.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--name", help="What users see in the menu. Without it, the folder's name.")
def add(folder: Path, name: str | None) -> None:
    """Install a Stanza model FOLDER, which holds resources.json, or an encoder's, which holds config.json.

    It becomes the default for its languages. Install only models from a source that you trust.
    """
    if (folder / "config.json").exists() and not (folder / stanza_folders.INDEX).exists():
        encoders.install(folder, _models_dir())
        click.echo("Installed the encoder for senses.")
        return
    name = name or "-".join(folder.resolve().name.split()).lstrip(".")
    served = stanza_folders.install(folder, name, _models_dir())
    click.echo(f"Installed the model {name} for {_names(served)}.")


@models.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove an installed model by NAME, or a language's downloads by its code."""
    stanza_folders.remove(name, _models_dir())
    click.echo(f"Removed {name}.")
