"""Stanza's model folders: what they hold, and those that an administrator has installed.

Each folder in the models directory is one installed model, except `downloads`.
"""

import json
import re
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corpora.base.errors import UserError

INDEX = "resources.json"
DOWNLOADS = "downloads"
# Stanza's published packages, quickest first.
PACKAGES = ("default_fast", "default", "default_accurate")
_NEEDED = ("tokenize", "pos", "lemma", "depparse")


@dataclass(frozen=True)
class StanzaModel:
    """One package for one language: its processors, and the files that they need."""

    folder: Path
    language: str
    package: str
    processors: dict[str, str] = field(compare=False)
    files: tuple[tuple[str, str], ...]  # The kind of model and its name.

    def path(self, kind: str, name: str) -> Path:
        return self.folder / self.language / kind / f"{name}.pt"

    @property
    def complete(self) -> bool:
        return all(self.path(*file).is_file() for file in self.files)

    @property
    def has_character_models(self) -> bool:
        return any(kind.endswith("charlm") for kind, _ in self.files)


def read_index(folder: Path) -> dict[str, Any]:
    """A folder's list of models; empty where that is missing or unreadable."""
    try:
        index = json.loads((folder / INDEX).read_bytes())
    except (OSError, ValueError):
        return {}
    return index if isinstance(index, dict) else {}


def listed_models(folder: Path, index: dict[str, Any], language: str) -> dict[str, StanzaModel]:
    """The packages that can parse the language, quickest first, whether or not their files are there."""
    models = {}
    try:
        entry = index[language]
        for package in dict.fromkeys([*PACKAGES, *entry["packages"]]):
            members = entry["packages"].get(package, {})
            if not all(kind in members for kind in _NEEDED):
                continue
            processors = {kind: members[kind] for kind in (*_NEEDED, "mwt") if kind in members}
            files = [(kind, name) for kind, name in processors.items() if name in entry.get(kind, {})]
            files += [
                (needed["model"], needed["package"])
                for kind, name in files
                for needed in entry[kind][name].get("dependencies", [])
            ]
            # An index may come from the network, and its names become paths.
            if files and all(re.fullmatch(r"\w[\w.+-]*", part) for file in files for part in file):
                models[package] = StanzaModel(folder, language, package, processors, (*dict.fromkeys(files),))
    except (KeyError, TypeError, AttributeError):
        return {}
    return models


def models_in(folder: Path) -> dict[str, StanzaModel]:
    """For each language, the quickest package whose files are all in the folder."""
    index = read_index(folder)
    found = {}
    for language in index:
        if re.fullmatch(r"[\w-]+", language) and (folder / language).is_dir():
            complete = (model for model in listed_models(folder, index, language).values() if model.complete)
            if model := next(complete, None):
                found[language] = model
    return found


def require_models(folder: Path) -> dict[str, StanzaModel]:
    if not (folder / INDEX).is_file():
        raise UserError(f"{folder} is not a Stanza model folder. Name the folder that holds {INDEX}.")
    if not (models := models_in(folder)):
        raise UserError(
            f"{folder} holds no complete Stanza model. It needs a package in {INDEX} with "
            f"{', '.join(_NEEDED)}, and that package's files, word vectors and character models included."
        )
    return models


def installed_models(models_dir: Path) -> dict[str, dict[str, StanzaModel]]:
    """Installed models by name, then by language."""
    folders = (index.parent for index in sorted(models_dir.glob(f"[!.]*/{INDEX}")))
    return {folder.name: models for folder in folders if (models := models_in(folder))}


def install(folder: Path, name: str, models_dir: Path) -> list[str]:
    """Copy the files that parsing needs into the models directory. Returns the languages."""
    models = require_models(folder)
    if not re.fullmatch(r"\w[\w.-]{0,63}", name) or name in (DOWNLOADS, *PACKAGES):
        raise UserError(f"A model cannot be called “{name}”. Give it a name of letters and digits: --name.")
    if (models_dir / name).exists():
        raise UserError(f"A model called “{name}” is installed already. Remove it first, or use --name.")
    models_dir.mkdir(parents=True, exist_ok=True)
    # What a killed attempt to add this model left.
    for leftover in models_dir.glob(f".{name}~*"):
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=models_dir, prefix=f".{name}~") as scratch:
        copy = Path(scratch, name)
        for path in [
            folder / INDEX,
            *(model.path(*file) for model in models.values() for file in model.files),
        ]:
            target = copy / path.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
        copy.rename(models_dir / name)
    return list(models)


def remove(name: str, models_dir: Path) -> None:
    """Delete an installed model by its name, or a language's downloads by its code."""
    folders = {path.name: path for path in (*models_dir.glob(f"{DOWNLOADS}/*"), *models_dir.glob("[!.]*"))}
    folders = {key: path for key, path in folders.items() if path.is_dir() and key != DOWNLOADS}
    if name not in folders:
        known = f"Choose one of these: {', '.join(sorted(folders))}." if folders else "None is installed."
        raise UserError(f"There is no model called “{name}”. {known}")
    if folders[name].is_symlink():
        folders[name].unlink()
    else:
        shutil.rmtree(folders[name])
