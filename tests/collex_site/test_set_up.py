"""The scripts behind `make run`, with stand-ins for other Pythons, uv, nvidia-smi and the indexes."""

import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pip
import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
TOOLS = ("awk", "cat", "cksum", "cp", "dirname", "grep", "id", "mkdir", "mktemp", "rm", "uname")

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Other systems have one build of PyTorch.")


def program(path, code):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{code}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def run(tmp_path):
    """With no package manager, and only the programs in `bin`."""
    (tmp_path / "bin").mkdir()
    for name in TOOLS:
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    return lambda *command, **variables: subprocess.run(
        command, env={"PATH": str(tmp_path / "bin"), **variables}, capture_output=True, text=True
    )


def python_of(version, path, uv="/nowhere"):
    """It answers questions as that version would. An environment of its making has a pip that installs uv."""
    pip_there = program(path.parent / f".pip{version}", f'[ "$1" != install ] || cp {uv} "${{0%/*}}/uv"')
    pretence = f"import sys, sysconfig; sys.version_info = ({version.replace('.', ', ')}, 0, 'final')"
    return program(
        path,
        f"""[ "$1" != -c ] || exec {sys.executable} -Sc "{pretence}; exec(sys.argv[1])" "$2"
        for folder; do :; done
        mkdir -p "$folder/bin" && cp {path} "$folder/bin/python" && cp {pip_there} "$folder/bin/pip"
        """,
    )


@pytest.mark.parametrize(
    ("system", "beside", "online", "chosen"),
    [
        ("3.10", None, True, "3, 12"),
        ("3.15", None, True, "3, 12"),
        ("3.15", "3.13", False, "3, 13"),
        ("3.14", None, False, "3, 14"),
        ("3.10", None, False, None),
    ],
)
def test_a_python_that_works_is_found_or_fetched(system, beside, online, chosen, run, tmp_path):
    scripts = shutil.copytree(SCRIPTS, tmp_path / "checkout/scripts")
    (scripts.parent / "pyproject.toml").touch()
    program(scripts / "install-torch", '"$1" -c "print(sys.version_info[:2])"; exit 1')
    fetched = python_of("3.12", tmp_path / "fetched/python")
    uv = program(tmp_path / "uv", f'[ "$2" != find ] || echo {fetched}' if online else "exit 2")
    python = python_of(system, tmp_path / "bin/python3", uv)
    if beside:
        python_of(beside, tmp_path / f"bin/python{beside}")
    if system == "3.15":  # What a failed attempt has left.
        run(python, "-m", "venv", scripts.parent / ".venv")
    result = run(scripts / "set-up", DATABASE_URL="given", REDIS_URL="given", TMPDIR=str(tmp_path))
    assert result.stdout == (f"({chosen})\n" if chosen else "")
    assert ("needs Python 3.11 to 3.14" in result.stderr) == (chosen is None)
    assert not list(tmp_path.glob("tmp.*"))


def index_of(folder, *versions):
    """An index with empty packages called torch."""
    (folder / "torch").mkdir(parents=True)
    for version in versions:
        with zipfile.ZipFile(folder / f"torch/torch-{version}-py3-none-any.whl", "w") as wheel:
            about = f"torch-{version}.dist-info"
            wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n")
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{about}/RECORD", "")
    links = (f'<a href="{wheel.name}">{wheel.name}</a>' for wheel in folder.glob("torch/*.whl"))
    (folder / "torch/index.html").write_text("\n".join(links))
    return folder.as_uri()


@pytest.mark.parametrize(
    ("gpu", "on_mirror", "at_pytorch", "installed"),
    [
        pytest.param("", [], ["2.13.0+cpu", "2.99.0+cpu"], "2.13.0+cpu", id="no GPU"),
        pytest.param("", ["2.13.0+cpu"], [], "2.13.0+cpu", id="only a mirror"),
        pytest.param("", [], ["2.99.0+cpu"], "2.99.0+cpu", id="not the tested version"),
        pytest.param("8.6, 580.65.06", [], [], "2.13.0", id="a GPU"),
        pytest.param("6.1, 580.65.06\n8.6, 535.5", [], ["2.13.0+cpu"], "2.13.0+cpu", id="old card or driver"),
    ],
)
@pytest.mark.slow
def test_the_tested_pytorch_comes_first(gpu, on_mirror, at_pytorch, installed, run, tmp_path):
    venv.create(tmp_path / "venv", symlinks=True)
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "pip").symlink_to(Path(pip.__file__).parent)
    if gpu:
        program(tmp_path / "bin/nvidia-smi", f'if [ "$1" = -L ]; then echo "GPU 0"; else echo "{gpu}"; fi')
    result = run(
        SCRIPTS / "install-torch",
        tmp_path / "venv/bin/python",
        PIP_CONFIG_FILE="/dev/null",
        PIP_INDEX_URL=index_of(tmp_path / "pypi", "2.13.0", "2.99.0", *on_mirror),
        COLLEX_TORCH_INDEX=index_of(tmp_path / "pytorch", *at_pytorch),
    )
    assert result.returncode == 0, result.stderr
    assert [each.name for each in packages.glob("torch*")] == [f"torch-{installed}.dist-info"]
