"""Share work that releases the interpreter's lock, such as parsing and sorting, among threads."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, islice
from threading import RLock
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

VALUES_IN_A_BLOCK = 2**19


def allowed_threads() -> int:
    """This process's share of the cores: joblib and Dask set the variable, SLURM the affinity."""
    if (share := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(share), 1)
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Runs of rows that fit the processor's cache, as their temporary copies then do too."""
    return pieces(max(rows, 1), max(1, VALUES_IN_A_BLOCK // max(columns, 1)))


def pieces(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]


class _SerialBlas:
    """BLAS has one set of threads, for which ours would queue, and its split changes its sums.

    Its limit holds for the whole process, so the last pool to close is the one to lift it.
    """

    def __init__(self) -> None:
        self._lock, self._pools = RLock(), 0

    @cached_property
    def _blas(self) -> Any:
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._pools:
                self._limit = self._blas.limit(limits=1)
            self._pools += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._pools -= 1
            if not self._pools:
                self._limit.restore_original_limits()


_SERIAL_BLAS = _SerialBlas()


@contextmanager
def thread_pool(workers: int | None = None) -> Iterator[Executor]:
    with _SERIAL_BLAS, ThreadPoolExecutor(workers or allowed_threads()) as pool:
        yield pool


def in_parallel(function: Callable[[T], R], items: Iterable[T], most: int = 8) -> Iterator[R]:
    """Like map, on a few threads, with only a few items in memory at once."""
    items = iter(items)
    first = list(islice(items, 2))
    workers = min(allowed_threads(), most)
    if len(first) < 2 or workers == 1:
        yield from map(function, chain(first, items))
        return
    with thread_pool(workers) as pool:
        running: deque[Future[R]] = deque()
        for item in chain(first, items):
            running.append(pool.submit(function, item))
            if len(running) > workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def on_blocks(work: Callable[[slice], object], rows: int, columns: int) -> None:
    """Work on each run of a matrix's rows, on threads."""
    deque(in_parallel(work, row_blocks(rows, columns)), maxlen=0)
