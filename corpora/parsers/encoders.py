"""Which sentence encoder to use, and how it gets onto this machine. Only the model travels, never a text."""

import json
import shutil
import tempfile
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from corpora.base.errors import UserError
from corpora.parsers.choice import ModelUnavailable
from corpora.parsers.failures import cause_of, lacks_memory

if TYPE_CHECKING:
    from corpora.parsers.encoder import Encoder

DEFAULT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
INSTALLED, NONE = "encoder", "none"
_FILES = ["config.json", "tokenizer.json", "model.safetensors"]
_KINDS = ("bert", "roberta", "xlm-roberta")


def is_encoder(folder: Path) -> bool:
    return all((folder / name).is_file() for name in _FILES)


def present_encoders(models_dir: Path) -> list[str]:
    return [folder.name for folder in sorted(models_dir.glob("[!.]*")) if is_encoder(folder)]


def install(folder: Path, models_dir: Path) -> None:
    """It takes the default's place."""
    _check(folder)
    if (models_dir / INSTALLED).exists():
        raise UserError(
            f"An encoder is installed already. Remove it first: `collex models remove {INSTALLED}`."
        )
    _fill(
        models_dir / INSTALLED, lambda copy: [shutil.copyfile(folder / name, copy / name) for name in _FILES]
    )


def provide(choice: str, models_dir: Path) -> Path:
    """`choice` is a folder, a name on the model hub, or empty. What is not here yet is downloaded."""
    if Path(choice).is_absolute():
        return Path(choice)
    if not choice and is_encoder(models_dir / INSTALLED):
        return models_dir / INSTALLED
    name = choice or DEFAULT
    if is_encoder(folder := models_dir / name.replace("/", "--")):
        return folder

    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(name, _FILES[0]))  # Offline, a download would go on trying.
        _fill(folder, lambda copy: [hf_hub_download(name, each, local_dir=copy) for each in _FILES])
    except Exception as error:  # The hub's client passes on those of the libraries below it.
        raise ModelUnavailable(
            f"The encoder {name} could not be downloaded ({cause_of(error)}). Check this computer's internet "
            "connection. Without one, an administrator can run `collex models add FOLDER`."
        ) from error
    return folder


def load_encoder(choice: str, models_dir: Path) -> "Encoder":
    """Kept for the next call. Call it after forking, not before."""
    folder = provide(choice, models_dir)
    _check(folder)
    return _load(folder, (folder / _FILES[-1]).stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _load(folder: Path, installed_at: int) -> "Encoder":
    from corpora.parsers.encoder import Encoder

    try:
        return Encoder(folder)
    except Exception as error:  # A damaged file can fail in any way.
        if lacks_memory(error):
            raise MemoryError(cause_of(error)) from error
        raise ModelUnavailable(
            f"The encoder {folder.name} could not be loaded ({cause_of(error)}). "
            "An administrator should remove it and install it again."
        ) from error


def _check(folder: Path) -> None:
    try:
        is_known = (
            is_encoder(folder) and json.loads((folder / _FILES[0]).read_bytes())["model_type"] in _KINDS
        )
    except (ValueError, KeyError, TypeError):
        is_known = False
    if not is_known:
        raise ModelUnavailable(
            f"{folder.name} is no encoder that Collex can run. That takes a folder with {', '.join(_FILES)}, "
            f"for a model of the type {' or '.join(_KINDS)}."
        )


def _fill(folder: Path, write: Callable[[Path], object]) -> None:
    """It gets its name only when it is whole."""
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / ".encoder.lock"):
        if is_encoder(folder):
            return  # Another worker was quicker.
        for leftover in (folder, *folder.parent.glob(".encoder~*")):
            shutil.rmtree(leftover, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".encoder~") as scratch:
            (copy := Path(scratch, "copy")).mkdir()
            write(copy)
            copy.rename(folder)
