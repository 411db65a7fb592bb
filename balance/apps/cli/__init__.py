"""The `balance` command. Exit status: 0 fine, 1 a failed check or no answer, 2 bad input."""

# ruff: noqa: F401
import atexit
import gc
import io
import sys

from balance.analysis.metagame import commands as metagame
from balance.analysis.purchases import commands as purchases
from balance.analysis.retune import commands as retune
from balance.analysis.sweep import commands as sweeps
from balance.apps.cli import changes, questions, roster, tables, workbench
from balance.apps.cli.app import app
from balance.mechanics.point_buy import commands as point_buy
from balance.mechanics.production import commands as production
from balance.mechanics.structures import commands as structures
from balance.mechanics.supply import commands as supply

__all__ = ["app", "main"]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A console that cannot show a name should show something else, not crash.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Exact coefficients can run past the length at which Python refuses to print an integer.
    sys.set_int_max_str_digits(200_000)
    # Solvers make millions of small tuples, and by default the collector goes over them too often.
    gc.set_threshold(100_000)
    # A last collection at exit frees nothing that matters, and takes a fifth of a short command.
    atexit.register(gc.freeze)
    app(prog_name="balance")
