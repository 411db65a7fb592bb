"""The wheel carries everything, and works outside the checkout."""

import os
import subprocess
import sys
import zipfile

import nbformat
import pytest

from project import PROJECT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The wheel, unpacked into a folder that comes first on the import path."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def run(installed, folder, *words):
    environment = {**os.environ, "PYTHONPATH": str(installed)}
    done = subprocess.run(
        [sys.executable, *words], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def files(root):
    found = (p for part in ("notebooks", "rules", "data") for p in (root / part).rglob("*.*"))
    return {p.relative_to(root): p.read_bytes() for p in found if "checkpoint" not in str(p)}


def test_init_from_the_wheel_gives_the_whole_workspace(installed, tmp_path):
    assert str(installed) in run(
        installed, tmp_path, "-c", "import balance; print(balance.__file__)"
    )
    run(installed, tmp_path, "-m", "balance", "init", "mine")
    assert files(tmp_path / "mine") == files(PROJECT)


def test_a_starter_rule_and_its_units_are_in_the_wheel(installed, tmp_path):
    words = ("import", "--rule", "real-time", "--as", "trial")
    assert "Read 4 units" in run(installed, tmp_path, "-m", "balance", *words)


def test_a_report_from_the_wheel_leaves_the_bundled_files_alone(installed, tmp_path):
    bundled = installed / "balance/_bundled"
    before = files(bundled)
    notebook = bundled / "notebooks/04-power.ipynb"
    run(installed, tmp_path, "-m", "balance", "report", notebook)
    title = nbformat.read(notebook, 4).cells[0].source.splitlines()[0].removeprefix("# ")
    assert title in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert files(bundled) == before
