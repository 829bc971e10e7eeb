"""Read and extract many inputs, in order, in this process or in several."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import chain, islice
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

from kgx.errors import InputError, KgxError
from kgx.model import Document, Extraction
from kgx.pipeline import extract
from kgx.profile import Profile
from kgx.read import holds_many, read
from kgx.read.jsonl import LineDocument

T = TypeVar("T")
Task = Path | Document | InputError
Converter = Callable[[Profile], Callable[[Extraction], T]]
"""Makes the function that turns an extraction into a result. It must be fit to pickle."""

_TASKS_A_BATCH = 8
_FEW_TASKS = 32
"""Up to here, starting other processes takes longer than it saves."""

_worker: tuple[Profile, Callable[[Extraction], Any]]


def run(
    sources: Iterable[Path | Document],
    profile: Profile,
    converter: Converter[T],
    jobs: int,
    scheduler: str | None = None,
) -> Iterator[tuple[Path | Document, T | InputError]]:
    """Yield each result or fault with the source that it came from."""
    if scheduler is not None:
        raise KgxError("this version cannot use a Dask cluster; leave out --scheduler")
    tasks = _tasks(sources)
    first = list(islice(tasks, _FEW_TASKS + 1 if jobs > 1 else 0))
    if len(first) > _FEW_TASKS:
        yield from _in_processes(chain(first, tasks), profile, converter, jobs)
        return
    convert = converter(profile)
    for source, task in chain(first, tasks):
        yield source, _do(task, profile, convert)


def count(sources: Iterable[Path | Document]) -> int:
    """The number of results that `run` will yield."""
    return sum(1 for _ in _tasks(sources))


def _tasks(sources: Iterable[Path | Document]) -> Iterator[tuple[Path | Document, Task]]:
    """One task a document. Workers read files, but a file of many documents is shared out."""
    for source in sources:
        if isinstance(source, Path) and holds_many(source):
            yield from ((source, document) for document in read(source))
        else:
            yield source, source


def _do(task: Task, profile: Profile, convert: Callable[[Extraction], T]) -> T | InputError:
    document = next(read(task)) if isinstance(task, Path) else task
    if isinstance(document, InputError):
        return document
    try:
        return convert(extract(document, profile))
    except InputError as fault:
        if isinstance(document, LineDocument):
            return InputError(fault.path, fault.cause, document.line)
        return fault


def _in_processes(
    tasks: Iterator[tuple[Path | Document, Task]],
    profile: Profile,
    converter: Converter[T],
    jobs: int,
) -> Iterator[tuple[Path | Document, T | InputError]]:
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_start, initargs=(profile, converter))
    running: deque[tuple[list[Path | Document], Future[list[T | InputError]]]] = deque()
    try:
        while (batch := list(islice(tasks, _TASKS_A_BATCH))) or running:
            if batch:
                future = pool.submit(_work, [task for _, task in batch])
                running.append(([source for source, _ in batch], future))
            if not batch or len(running) > 4 * jobs:
                sources, future = running.popleft()
                yield from zip(sources, future.result(), strict=True)
    except BrokenExecutor:
        raise KgxError("a worker process died; run the command again with --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(profile: Profile, converter: Converter[T]) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    Thread(target=_end_with_parent, daemon=True).start()
    _worker = profile, converter(profile)


def _end_with_parent() -> None:
    """The workers of a killed build would otherwise wait for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(tasks: list[Task]) -> list[Any]:
    return [_do(task, *_worker) for task in tasks]
