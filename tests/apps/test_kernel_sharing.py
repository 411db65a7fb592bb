"""A report's kernel goes on to another notebook only if the last cannot have changed it."""

from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from balance.apps.report.run import Notebook, leaves_no_trace


@pytest.mark.parametrize(
    ("code", "shared"),
    [
        ("import balance\ngame = balance.load()\ngame.power()", True),
        ("import balance, os", False),
        ("from matplotlib import rcParams", False),
        ("balance.load = print", False),
        ("%cd ..", False),
        ("get_ipython().run_line_magic('precision', '2')", False),
    ],
)
def test_only_a_notebook_of_plain_questions_shares_its_kernel(code, shared):
    content = new_notebook(cells=[new_markdown_cell("# How to import?"), new_code_cell(code)])
    assert leaves_no_trace(Notebook("one.ipynb", Path(), content)) is shared
