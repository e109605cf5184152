"""Collex installed from a wheel, outside the checkout."""

import re
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support.server import ROOT, Collex

pytestmark = pytest.mark.processes


def test_wheel_holds_everything_and_serves(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name.removeprefix("collex_site/") for name in archive.namelist()}
    needed = {
        str(path.relative_to(ROOT))
        for folder in ("corpora", "collocations", "templates", "static", "docs")
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }
    assert needed <= packed

    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    install = ["--python", home / "bin/python", "install", "--quiet", "--no-deps", "--no-index", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    # It borrows the libraries. A folder named this way does not bring the checkout with it.
    packages = Path(sysconfig.get_path("purelib", vars={"base": home}))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    with Collex(tmp_path / "elsewhere", program=home / "bin/collex", PYTHONPATH="") as collex:
        server = collex.serve("--workers", "0")
        files = re.findall(r'"(/static/[^"]+)"', server.get("/accounts/login/").text)
        assert any(file.endswith(".css") for file in files)
        for file in files:
            response = server.get(file)
            assert response.ok and "max-age" in response.headers["Cache-Control"]
        assert "Your first entry" in server.get("/manual/").text
        assert server.get("/manual/collex-demo.conllu").text.startswith("# ")
