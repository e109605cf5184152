"""Stanza's published models, downloaded once per language and package.

Stanza's own downloader has no timeouts, loads PyTorch and stores every file twice.
"""

import hashlib
import json
import os
from importlib.metadata import version
from pathlib import Path
from typing import Any

from corpora.base.errors import UserError
from corpora.parsers.choice import ModelUnavailable
from corpora.parsers.language_codes import languages
from corpora.parsers.stanza_folders import DOWNLOADS, INDEX, StanzaModel, listed_models, read_index

_INDEX_URL = "https://raw.githubusercontent.com/stanfordnlp/stanza-resources/main"
_TIMEOUTS = (10, 60)  # Seconds to connect, and seconds of silence.


def resources_version() -> str:
    major, minor, *_ = version("stanza").split(".")
    return os.environ.get("STANZA_RESOURCES_VERSION", f"{major}.{minor}.0")


def downloaded_model(language: str, package: str, models_dir: Path) -> StanzaModel | None:
    folder = models_dir / DOWNLOADS / language
    model = _pick(listed_models(folder, read_index(folder), language), package)
    return model if model and model.complete else None


def downloaded_models(models_dir: Path) -> list[StanzaModel]:
    return [
        model
        for index in sorted((models_dir / DOWNLOADS).glob(f"*/{INDEX}"))
        for model in listed_models(index.parent, read_index(index.parent), index.parent.name).values()
        if model.complete
    ]


def download(language: str, package: str, models_dir: Path, *, progress: bool = False) -> StanzaModel:
    """The package, fetched unless it is here already. An empty `package` stands for the quickest."""
    if model := downloaded_model(language, package, models_dir):
        return model

    import requests
    from filelock import FileLock

    folder = models_dir / DOWNLOADS / language
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / f"{language}.lock"):
            # Another worker may have fetched it while this one waited.
            return downloaded_model(language, package, models_dir) or _fetch(
                language, package, folder, progress
            )
    except requests.HTTPError as error:
        cause = f"the server answered with {error}"
    except (requests.JSONDecodeError, _Damaged):
        cause = "the server sent a damaged file"
    except requests.RequestException as error:
        cause = f"the connection failed or broke off{f' ({error.request.url!s})' if error.request else ''}"
    except OSError as error:
        cause = f"it cannot be saved in {folder} ({error.strerror})"
    raise ModelUnavailable(
        f"Stanza's model for {languages()[language]} could not be downloaded: {cause}. "
        "Check this computer's internet connection and try again. Without one, an administrator can "
        "bring a Stanza model folder from another computer and run `collex models add FOLDER`."
    )


class _Damaged(Exception):
    pass


def _pick(models: dict[str, StanzaModel], package: str) -> StanzaModel | None:
    if package in ("", "default_fast"):
        # Languages without character models may have no separate quick package.
        return models.get("default_fast") or models.get("default")
    return models.get(package)


def _fetch(language: str, package: str, folder: Path, progress: bool) -> StanzaModel:
    import requests

    address = os.environ.get("STANZA_RESOURCES_URL", _INDEX_URL)
    response = requests.get(f"{address}/resources_{resources_version()}.json", timeout=_TIMEOUTS)
    response.raise_for_status()
    index = response.json()
    models = listed_models(folder, index, language)
    if not (model := _pick(models, package)):
        offer = (
            f"Choose one of these: {', '.join(models)}." if models else "Install one: `collex models add`."
        )
        raise UserError(
            f"Stanza publishes no model “{package or 'default'}” for {languages()[language]}. {offer}"
        )
    template = os.environ.get("STANZA_MODEL_URL", "default")
    try:
        template = index["url"] if template == "default" else template
        for kind, name in model.files:
            url = template.format(
                resources_version=resources_version(), lang=language, filename=f"{kind}/{name}.pt"
            )
            _fetch_file(url, model.path(kind, name), index[language][kind][name], progress)
    except KeyError as error:
        raise _Damaged from error
    partial = folder / f"{INDEX}.part"
    partial.write_text(json.dumps({language: index[language], "url": template}), encoding="utf-8")
    partial.replace(folder / INDEX)
    return model


def _fetch_file(url: str, path: Path, entry: dict[str, Any], progress: bool) -> None:
    """A file gets its name only when it is whole, so an interrupted download is never loaded."""
    import requests
    from tqdm import tqdm

    checksums = (entry["md5"], entry.get("alternate_md5"))
    if path.is_file() and _md5(path) in checksums:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".part")
    try:
        with requests.get(url, stream=True, timeout=_TIMEOUTS) as response, partial.open("wb") as file:
            response.raise_for_status()
            size = int(response.headers.get("content-length", 0))
            with tqdm(
                total=size, desc=path.parent.name, unit="B", unit_scale=True, disable=not progress
            ) as bar:
                for block in response.iter_content(1 << 20):
                    bar.update(file.write(block))
            file.flush()
            os.fsync(file.fileno())
        if _md5(partial) not in checksums:
            raise _Damaged
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
