"""What runs inside a Dask worker. Each of its threads borrows a worker process, as a local run has.

So no profile is shared between threads, and a bad file takes down no part of the cluster.
"""

import pickle
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory
from threading import Lock, Timer
from typing import NamedTuple

from kgx.batch.process import Limits
from kgx.batch.recipe import Recipe
from kgx.batch.work import Converter
from kgx.batch.worker import Worker


class Kit(NamedTuple):
    """What is sent once for a whole run."""

    recipe: Recipe
    converter: Converter[object]
    limits: Limits
    linger: float
    """The seconds for which an idle process is kept. A killed client cannot say that it is done."""


class _Seat:
    def __init__(self, kit: Kit, scratch: str) -> None:
        self.linger = kit.linger
        self.folder = TemporaryDirectory(prefix="kgx-", dir=scratch, ignore_cleanup_errors=True)
        recipe = replace(kit.recipe, folder=self.folder.name)
        self.worker = Worker(partial(recipe.extractor, kit.converter), kit.limits)

    def close(self) -> None:
        self.worker.close()
        self.folder.cleanup()


_idle: dict[_Seat, tuple[str, Timer]] = {}
"""The run that each serves, and the timer that will close it."""
_lock = Lock()


def do(run: str, kit: bytes, tasks: bytes, scratch: str) -> list[bytes]:
    seat = _take(run) or _Seat(pickle.loads(kit), scratch)
    try:
        results = seat.worker.do(pickle.loads(tasks))
    except BaseException:
        seat.close()
        raise
    timer = Timer(seat.linger, _expire, [seat])
    timer.daemon = True
    with _lock:
        _idle[seat] = run, timer
        timer.start()
    return results


def _take(run: str) -> _Seat | None:
    with _lock:
        if seat := next((seat for seat, (own, _) in _idle.items() if own == run), None):
            _idle.pop(seat)[1].cancel()
    return seat


def _expire(seat: _Seat) -> None:
    with _lock:
        was_idle = _idle.pop(seat, None)
    if was_idle:
        seat.close()
