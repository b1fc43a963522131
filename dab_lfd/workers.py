"""Doing one job for many items, on every core."""

import atexit
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Job = Callable[[], AbstractContextManager[Callable[[Item], Result]]]
"""Sets up what one process needs for all of its items, and gives the function to call on each."""

_work: Callable[[Any], Any]


@contextmanager
def spread(job: Job[Item, Result], items: Sequence[Item], share: int) -> Iterator[Iterator[Result]]:
    """The results, in order. Starting a process pays once it has `share` items to do."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if (workers := min(cores, math.ceil(len(items) / share))) <= 1:
        with job() as work:
            yield map(work, items)
        return
    # A forked process would inherit a renderer whose threads are gone.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _begin, (job,))
    try:
        yield pool.map(_do, items)
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(job: Job) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    until_exit = ExitStack()
    atexit.register(until_exit.close)
    _work = until_exit.enter_context(job())


def _do(item: Any) -> Any:
    return _work(item)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
