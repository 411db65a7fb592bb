"""The kernels that run a report's notebooks."""

import os
import tempfile

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from balance.apps.report.run import Notebook, read_notebook, run_all
from balance.store.workspace import bundled

# Says whether an earlier notebook's variable, and its change to Python, can be seen.
LOOK = "import sys; print('seen' in dir(), hasattr(sys, 'seen')); seen = sys.seen = 1"


def printed(folder, *shares_kernel):
    """What each of some notebooks prints, in the order in which they ran."""
    notebooks, ran = [], []
    for shares in reversed(shares_kernel):
        metadata = {"balance": {"shares_kernel": True}} if shares else {}
        content = new_notebook(cells=[new_code_cell(LOOK)], metadata=metadata)
        notebooks.append(Notebook("one.ipynb", folder, content))
    run_all(notebooks, os.environ, ran.append)
    return ["".join(part.text for part in one.content.cells[0].outputs).strip() for one in ran]


@pytest.mark.slow
def test_only_notebooks_that_say_so_share_a_kernel_and_never_their_variables(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    assert printed(tmp_path, True, False, True) == ["False False", "False False", "False True"]


@pytest.mark.slow
def test_a_temporary_folder_may_be_too_long_for_a_socket(tmp_path, monkeypatch):
    (long := tmp_path / ("t" * 100)).mkdir()
    monkeypatch.setenv("TMPDIR", str(long))
    monkeypatch.setattr(tempfile, "tempdir", None)
    assert printed(tmp_path, False) == ["False False"]


def test_the_shipped_notebooks_share_kernels():
    files = list(bundled().glob("notebooks/**/[0-9]*.ipynb"))
    read = [read_notebook(file.read_text("utf-8"), file.name, file.parent) for file in files]
    assert read
    assert [one.place for one in read if not one.shares_kernel] == []
