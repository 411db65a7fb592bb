"""However a sweep is run, it gives the same points, and leaves nothing running."""

import os
import shutil
import socket
import subprocess
import sys
from itertools import count

import nbformat
import psutil
import pytest
from nbclient import NotebookClient

import balance
from balance import BadInput, NoAnswer
from balance.analysis.sweep import cluster, run

QUANTITIES = ["assault.win", "own-claim", "duel(armour, infantry)"]
SHARES = ["floor(1000 * A / (A + D))", "1000 * sqrt(A) / (sqrt(A) + sqrt(D))"]
GRID = {"infantry.atkLand": "0..9", "combat.share": SHARES}


@pytest.fixture
def draft(workspace):
    """A game with a variant and an edit, whose files are gone."""
    claim = '[claim.own-claim]\nvalue = "assault.loss"\nat_least = "70%"'
    workspace.variant("mine", f"format = 1\n[conditions.city]\ndefence = 1100\n{claim}")
    game = balance.load().variant("mine").edit({"infantry.hits": 3})
    shutil.rmtree(workspace / "rules")
    shutil.rmtree(workspace / "data")
    return game


def workers():
    return [one for one in psutil.Process().children() if "popen_loky" in " ".join(one.cmdline())]


def test_long_sweeps_move_to_workers_and_agree(draft, monkeypatch):
    alone = draft.sweep(QUANTITIES, GRID, workers=1)
    monkeypatch.setattr(run, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(run, "WORTH_SHARING_SECONDS", 0)
    monkeypatch.setattr(run, "core_count", lambda: 2)
    seen = []
    shared = draft.sweep(QUANTITIES, GRID, progress=lambda n, _: seen.append((n, len(workers()))))
    assert (seen[1], seen[-1], workers()) == ((1, 0), (20, 2), [])
    assert shared.points == alone.points
    fight = draft.edit({"infantry.atkLand": 9}).fight(
        "infantry", "infantry", when="city,entrenched"
    )
    assert shared.points[-2][0].value == fight.win


def test_short_sweeps_start_no_workers(game, monkeypatch):
    monkeypatch.setattr(run, "perf_counter", count(step=0.1).__next__)
    monkeypatch.setattr(run, "on_cores", lambda *_: pytest.fail("it started workers"))
    assert len(game.sweep("assault.win", {"infantry.def": "1..20"}).points) == 20


def test_an_interrupt_leaves_no_workers(game):
    started = []

    def interrupt(done, _):
        if done:
            started.extend(workers())
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        game.sweep("assault.win", {"combat.low": "0..900"}, workers=2, progress=interrupt)
    assert [one.is_running() for one in started] == [False, False]


def test_a_lost_worker_is_reported(game):
    killed = []

    def kill_one(done, _):
        if done and not killed:
            killed.append(workers()[0])
            killed[0].kill()

    with pytest.raises(NoAnswer, match="A worker stopped"):
        game.sweep("assault.win", {"combat.low": "0..900"}, workers=2, progress=kill_one)
    assert workers() == []


def test_a_script_needs_no_main_guard_even_under_spawn(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, balance\n"
        "multiprocessing.set_start_method('spawn')\n"
        "print('once')\n"
        "sweep = balance.load().sweep('assault.win', {'infantry.def': '3..8'}, workers=2)\n"
        "print(len(sweep.points))"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert (done.stdout.split(), done.stderr) == (["once", "6"], "")


@pytest.mark.slow
def test_a_notebook_shows_a_bar_and_then_the_plot():
    code = (
        "import balance, balance.progress as progress\n"
        "progress.REDRAW_SECONDS = 0\n"
        "balance.load().sweep('assault.win', {'infantry.def': '3..8'}, workers=2)"
    )
    updates = []

    class Watched(NotebookClient):
        def process_message(self, msg, cell, cell_index):
            if msg["msg_type"] == "update_display_data":
                updates.append(msg["content"]["data"]["text/plain"])
            return super().process_message(msg, cell, cell_index)

    book = Watched(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])).execute()
    assert ("6 of 6 points" in updates[-2], updates[-1]) == (True, "")
    assert "<img" in book.cells[0].outputs[-1].data["text/html"]


@pytest.mark.slow
def test_a_dask_cluster_agrees_and_is_vetted(draft, monkeypatch):
    from distributed import LocalCluster

    alone = draft.sweep(QUANTITIES, GRID, workers=1)
    with LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as local:
        address = local.scheduler_address
        # This process cannot work out a point, so the answers must come from the cluster.
        monkeypatch.setattr(run.Job, "point", None)
        assert draft.sweep(QUANTITIES, GRID, scheduler=address).points == alone.points
        # The workers report another version than this process does.
        here = os.getpid()
        with monkeypatch.context() as patch:
            patch.setattr(cluster, "version", lambda _: str(os.getpid() == here))
            with pytest.raises(BadInput, match="Install the same version"):
                draft.sweep(QUANTITIES, GRID, scheduler=address)
        local.scale(0)
        local.sync(local._correct_state)
        monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 1)
        with pytest.raises(BadInput, match="has no workers"):
            draft.sweep(QUANTITIES, GRID, scheduler=address)


def test_a_scheduler_that_does_not_answer(cli, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
    # Bound but not listening: the port is closed, and nobody else can take it.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = cli("sweep", "assault.win", "infantry.def=3", "--scheduler", address)
    assert (done.exit_code, f'nothing answered at "{address}"' in done.stderr) == (2, True)


@pytest.mark.parametrize("address", ["", "bogus://127.0.0.1:1", "127.0.0.1:x", "127.0.0.1"])
def test_a_malformed_address_starts_no_client(game, monkeypatch, address):
    monkeypatch.setattr("distributed.Client", lambda *_, **__: pytest.fail("it started one"))
    with pytest.raises(BadInput, match="Give the address"):
        game.sweep("assault.win", {"infantry.def": 3}, scheduler=address)


def test_without_the_extra(game, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(BadInput, match=r"balance-workbench\[dask\]"):
        game.sweep("assault.win", {"infantry.def": 3}, scheduler="")
