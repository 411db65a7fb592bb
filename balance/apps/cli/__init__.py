"""The `balance` command. Exit status: 0 fine, 1 a failed check or no answer, 2 bad input."""

import atexit
import gc
import io
import sys

from balance.apps.cli.app import build_app
from balance.render.symbols import IN_ASCII


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Redirected output on Windows is not Unicode, and a minus must stay a minus.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=IN_ASCII)
    # Exact coefficients can run past the length at which Python refuses to print an integer.
    sys.set_int_max_str_digits(200_000)
    # Solvers make millions of small tuples, and by default the collector goes over them too often.
    gc.set_threshold(100_000)
    # A last collection at exit frees nothing that matters, and takes a fifth of a short command.
    atexit.register(gc.freeze)
    build_app(next(iter(sys.argv[1:]), None))(prog_name="balance")
