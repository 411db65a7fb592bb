"""Sharing points among the workers of a Dask cluster."""

from concurrent.futures import CancelledError
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from balance.analysis.sweep.batches import Answer, Finished, Work, batches, pack, work_on
from balance.design.errors import NoAnswer, bad_input, quote

PATIENCE_SECONDS = 3

_DISTRIBUTION = "balance-workbench"
_ADDRESS = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."


def on_cluster(job: Work[Answer], points: range, address: str) -> Finished[Answer]:
    """Each batch as it finishes. Closing the client drops the rest, and leaves the cluster up."""
    dask = _distributed()
    client = _connected(dask, address)
    try:
        work = batches(points, _vetted_workers(client, address))
        # As a task's result, the game travels once, and can be made again if a worker is lost.
        packed = client.submit(bytes, pack(job), pure=False)
        futures = dict(zip(client.map(work_on, work, packed=packed, pure=False), work, strict=True))
        for future in dask.as_completed(futures, loop=client.loop):
            yield futures.pop(future), future.result()
    except (OSError, CancelledError, dask.KilledWorker) as error:
        raise NoAnswer(
            f"The cluster at {quote(address)} stopped in the middle of the {job.noun}. "
            f"See its logs, and run the {job.noun} again."
        ) from error
    finally:
        client.close()


def _distributed() -> Any:
    try:
        return import_module("distributed")
    except ImportError:
        advice = f'Run pip install "{_DISTRIBUTION}[dask]", or leave the scheduler out.'
        raise bad_input("scheduler", "Dask is not installed", advice) from None


def _connected(dask: Any, address: str) -> Any:
    # Without an address, Dask would quietly start a cluster of its own.
    if not isinstance(address, str) or not address.strip():
        raise bad_input("scheduler", f"{quote(address)} is not an address", _ADDRESS)
    try:
        # A client that fails on a malformed address hangs when it is collected.
        dask.comm.get_address_host_port(address.strip())
        return dask.Client(address.strip(), timeout=PATIENCE_SECONDS, set_as_default=False)
    except OSError:
        cause = f"nothing answered at {quote(address)} within {PATIENCE_SECONDS} seconds"
        raise bad_input("scheduler", cause, f"Check that it is running. {_ADDRESS}") from None
    except (ValueError, TypeError, OverflowError, RuntimeError) as error:
        cause = f"cannot use the address {quote(address)}: {str(error).rstrip('.')}"
        raise bad_input("scheduler", cause, _ADDRESS) from None


def _vetted_workers(client: Any, address: str) -> int:
    """How many workers there are. Another version of the workbench could give other numbers."""
    try:
        client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
    except TimeoutError:
        advice = f"Start some with `dask worker {address} --nworkers auto`."
        raise bad_input("scheduler", f"{quote(address)} has no workers", advice) from None
    ours = version(_DISTRIBUTION)
    found = client.run(version, _DISTRIBUTION, on_error="return")
    for worker, theirs in found.items():
        if theirs != ours:
            has = "lacks it" if isinstance(theirs, PackageNotFoundError) else f"has {theirs}"
            cause = f"this is {_DISTRIBUTION} {ours}, but the worker {worker} {has}"
            raise bad_input("scheduler", cause, "Install the same version throughout the cluster.")
    return max(1, len(found))
