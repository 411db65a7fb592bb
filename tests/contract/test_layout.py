"""A feature is one folder and one line, and no files import each other in a circle."""

import json
import os
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

from project import PROJECT


def python(folder, *words):
    environment = os.environ | {"PYTHONPATH": str(folder)}
    done = subprocess.run(
        [sys.executable, *words], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_mechanic_is_one_folder_and_one_line(workspace):
    package = shutil.copytree(PROJECT / "balance", workspace / "balance")
    shutil.copytree(Path(__file__).with_name("toy"), package / "mechanics/upkeep")
    line = '"balance.mechanics.supply",'
    workspace.replace(package / "game/features.py", line, f'{line} "balance.mechanics.upkeep",')
    workspace.rules.write_text(
        workspace.rules.read_text("utf-8") + "\n[upkeep]\nperHit = 7\n", "utf-8"
    )
    workspace.only_claims('[claim.dear]\nvalue = "infantry.upkeep"\nequals = 42\n')

    def balance(*words):
        return python(workspace.root, "-m", "balance", *words)

    assert "It costs 42 a turn." in balance("upkeep", "infantry")
    assert json.loads(balance("check", "--json"))["claims"][0]["verdict"] == "holds"
    question = "import balance; print(balance.load().edit({'upkeep.perHit': 2}).upkeep('infantry'))"
    assert "It costs 12 a turn." in python(workspace.root, "-c", question)


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("balance", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    # The two lazy ways up: from a result to its drawing, and from a game to its widgets.
    imports["balance.result"].remove("balance.render")
    imports["balance.game"] -= graph.find_descendants("balance.apps")
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_the_odds_load_no_mechanic_beyond_its_rules():
    code = (
        "import sys; from balance.apps.cli.app import build_app\n"
        "build_app('odds')(['odds', 'infantry', 'infantry'], standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    loaded = set(python(PROJECT, "-c", code).split())
    assert "balance.systems.race" in loaded
    assert not loaded & {"balance.mechanics.production.words", "balance.systems.stack"}
    assert not loaded & {"matplotlib", "numpy", "pandas", "scipy", "sympy"}
