import gc
import json
import os
import shutil
from dataclasses import dataclass

import pytest
from typer.testing import CliRunner

import balance
from balance.cli import app
from balance.store import workspace as workspaces


def pytest_collection_modifyitems(items):
    """Files with slow tests start first, so that the workers finish together on quick ones."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)
    # Everything imported so far lives to the end, so the collector need not keep going over it.
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(scope="session")
def game():
    """The shipped game. Solver tests build their own, so that a re-tune cannot break them."""
    return balance.load("every-last-city")


@dataclass
class Workspace:
    """A fresh copy of the shipped files, which is also the current folder."""

    root: object

    def __truediv__(self, path):
        return self.root / path

    @property
    def rules(self):
        return self.root / "rules/every-last-city/rules.toml"

    @property
    def roster(self):
        return self.root / "data/every-last-city/roster.json"

    @property
    def claims(self):
        return self.root / "data/every-last-city/claims.toml"

    def replace(self, file, old, new):
        text = file.read_text(encoding="utf-8")
        assert old in text
        file.write_text(text.replace(old, new, 1), encoding="utf-8")

    def only_claims(self, text):
        shutil.rmtree(self.claims.with_suffix(""), ignore_errors=True)
        self.claims.write_text(text, encoding="utf-8")

    def variant(self, name, text):
        (self.rules.parent / "variants" / f"{name}.toml").write_text(text, encoding="utf-8")

    def change_roster(self, change, to=None):
        """Apply `change(document, units by id)` and save it, in place or as the file `to`."""
        document = json.loads(self.roster.read_text(encoding="utf-8"))
        change(document, {unit["id"]: unit for unit in document["units"]})
        file = self.root / to if to else self.roster
        file.write_text(json.dumps(document, indent=2), encoding="utf-8")
        return file


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    workspaces.init(tmp_path)
    monkeypatch.chdir(tmp_path)
    return Workspace(tmp_path)


@pytest.fixture
def cli():
    """Run a command in this process. A traceback fails the test."""
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("BALANCE_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, (shutil.which(name) for name in names if name)), None)
    if path is None:
        reason = "no Chromium on PATH; set BALANCE_CHROMIUM to its location"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield chromium
        chromium.close()
