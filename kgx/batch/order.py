"""Hand tasks out in batches, a bounded number at a time, and give the results back in order."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

from kgx.batch.tasks import Source, Task, is_pdf, size
from kgx.errors import InputError

_TASKS_A_BATCH = 16
_PDFS_A_BATCH = 2
"""A scan may take minutes, so that a long batch of them would leave other workers idle."""
_BYTES_A_BATCH = 1_000_000
_BATCHES_A_WORKER = 8
_BYTES_IN_FLIGHT = 128_000_000

Receipt = Callable[[], list[bytes]]
"""Waits for the pickled result of each task in a batch."""
_Batch = list[tuple[Source, Task]]


class Workers(Protocol):
    width: int
    """How many batches can run at once."""

    def submit(self, tasks: list[Task]) -> Receipt: ...


def in_order(
    tasks: Iterable[tuple[Source, Task]],
    workers: Workers,
    keep: Callable[[Task], bool] = lambda task: False,
) -> Iterator[tuple[Source, Any]]:
    """A fault, or a task to `keep`, is not handed out, and comes back as it is."""

    def is_sent(task: Task) -> bool:
        return not isinstance(task, InputError) and not keep(task)

    def collect() -> Iterator[tuple[Source, Any]]:
        batch, _, receipt = running.popleft()
        results = map(pickle.loads, receipt())
        return ((source, next(results) if is_sent(task) else task) for source, task in batch)

    running: deque[tuple[_Batch, int, Receipt]] = deque()
    for batch, volume in _batches(tasks):
        sent = [task for _, task in batch if is_sent(task)]
        running.append((batch, volume, workers.submit(sent) if sent else list))
        while len(running) > workers.width * _BATCHES_A_WORKER or (
            len(running) > workers.width and sum(v for _, v, _ in running) > _BYTES_IN_FLIGHT
        ):
            yield from collect()
    while running:
        yield from collect()


def _batches(tasks: Iterable[tuple[Source, Task]]) -> Iterator[tuple[_Batch, int]]:
    """Each with its size in bytes."""
    batch, volume, pdfs = [], 0, 0
    for source, task in tasks:
        batch.append((source, task))
        volume, pdfs = volume + size(task), pdfs + is_pdf(task)
        if len(batch) == _TASKS_A_BATCH or volume >= _BYTES_A_BATCH or pdfs == _PDFS_A_BATCH:
            yield batch, volume
            batch, volume, pdfs = [], 0, 0
    if batch:
        yield batch, volume
