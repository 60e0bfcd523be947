"""Share work that releases the interpreter's lock, such as parsing and sorting, among threads."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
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
    step = max(1, VALUES_IN_A_BLOCK // max(columns, 1))
    return [slice(start, start + step) for start in range(0, max(rows, 1), step)]


@cache
def _numpy_blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def in_parallel(function: Callable[[T], R], items: Iterable[T], most: int = 8) -> Iterator[R]:
    """Like map, on a few threads, with only a few items in memory at once."""
    items = iter(items)
    first = list(islice(items, 2))
    workers = min(allowed_threads(), most)
    if len(first) < 2 or workers == 1:
        yield from map(function, chain(first, items))
        return
    # BLAS has one set of threads of its own, for which ours would queue.
    with _numpy_blas().limit(limits=1), ThreadPoolExecutor(workers) as pool:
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
