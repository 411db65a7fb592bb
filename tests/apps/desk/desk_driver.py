"""Opens a desk in real JupyterLab, on a notebook written for the occasion."""

import json
import secrets


def open_desk(lab, browser, folder, *cells, height=1100):
    """The page and its desk, once the cells have run."""
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [code | {"id": f"c{n}", "source": text} for n, text in enumerate(cells)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    name = f"notebooks/scratch-{secrets.token_hex(3)}.ipynb"
    (folder / name).write_text(json.dumps(notebook), encoding="utf-8")
    page = lab.run_all(browser, name, height=height)
    page.wait_for_selector(".desk .grid input")
    return page, page.locator(".desk").first


def box(desk, path):
    return desk.locator(f"input[data-path='{path}']")


def type_over(field, text, key="Enter"):
    """Real key presses: `fill` sends none, so it passes a box that nobody can type in."""
    field.click()
    field.page.keyboard.press("ControlOrMeta+a")
    field.page.keyboard.type(text)
    if key:
        field.page.keyboard.press(key)


def type_in(desk, path, text, key="Enter"):
    type_over(box(desk, path), text, key)


def press(desk, name):
    desk.get_by_role("button", name=name, exact=True).click()
