"""Work that can be shared out: numbered points, each of which depends on its number alone."""

import pickle
import threading
import zlib
from collections.abc import Generator
from functools import lru_cache
from typing import Any, Protocol, TypeVar

Answer = TypeVar("Answer", covariant=True)
Finished = Generator[tuple[range, list[Answer]], None, None]

# Enough batches to keep every worker busy to the end, and the progress bar moving.
_BATCHES_EACH = 16
_LARGEST_BATCH = 200

# Dask runs batches on threads, and pydantic builds its models lazily without a lock.
_ONE_AT_A_TIME = threading.Lock()


class Work(Protocol[Answer]):
    """It must pickle. `noun` names it in a message."""

    @property
    def noun(self) -> str: ...

    def __len__(self) -> int: ...

    def point(self, index: int) -> Answer: ...


def pack(job: Work[Any]) -> bytes:
    return zlib.compress(pickle.dumps(job))


def batches(points: range, workers: int) -> list[range]:
    step = max(1, min(_LARGEST_BATCH, len(points) // (workers * _BATCHES_EACH)))
    return [points[start : start + step] for start in range(0, len(points), step)]


def work_on(batch: range, packed: bytes) -> list[Any]:
    """What a worker runs."""
    with _ONE_AT_A_TIME:
        return list(map(_unpacked(packed).point, batch))


def in_worker() -> bool:
    """Whether this process is at work on a batch, and so must not share out work of its own."""
    return _ONE_AT_A_TIME.locked()


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> Work[Any]:
    job: Work[Any] = pickle.loads(zlib.decompress(packed))
    return job
