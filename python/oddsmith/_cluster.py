"""Handing ranges of trials to an executor.

A trial's outcome depends only on the seed and its number. So the executor may run a task anywhere, in any order, and
again after losing a worker, and the counts stay the same.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar

from ._numbers import quantity
from ._request import Limits, listener_of

_Part = TypeVar("_Part")

_FEWEST_TRIALS_A_TASK = 2**16
_TRIALS_A_TASK = 2**30
_FEWEST_TASKS = 64
_MOST_TASKS = 10_000
_SECONDS_BETWEEN_REPORTS = 0.05


class Executor(Protocol):
    """A Dask `Client`, or any executor of `concurrent.futures`."""

    def submit(self, function: Any, /, *arguments: Any) -> Any: ...


def for_workers(limits: Limits) -> Limits:
    """An executor has a worker for each core, so by default a task takes one thread."""
    return {"threads": 1, **limits, "progress": False}


def spread(
    executor: Executor, work: Callable[[int, int], _Part], trials: int, tasks: int | None, limits: Limits
) -> Iterator[_Part]:
    """What `work(first, count)` gives for each range of the trials. An error or Ctrl-C cancels the rest."""
    if tasks is None:
        tasks = min(max(trials // _TRIALS_A_TASK, _FEWEST_TASKS), _MOST_TASKS, -(-trials // _FEWEST_TRIALS_A_TASK))
    tasks = min(quantity(tasks, "tasks", least=1), trials)
    edges = [trials * task // tasks for task in range(tasks + 1)]
    listener = listener_of(limits)
    start = time.monotonic()
    waiting = []
    try:
        for first, end in zip(edges, edges[1:]):
            waiting.append(executor.submit(work, first, end - first))
        while waiting:
            if listener is not None:
                listener(time.monotonic() - start, "rolling", 1 - sum(not each.done() for each in waiting) / tasks)
                if not waiting[0].done():
                    time.sleep(_SECONDS_BETWEEN_REPORTS)
                    continue
            yield waiting[0].result()
            del waiting[0]
    finally:
        for future in waiting:
            future.cancel()
