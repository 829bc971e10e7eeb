"""Worker processes for users' queries, each with a limit on its time and its memory."""

import asyncio
import pickle
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from uuid import uuid4

from kgx.batch.process import Ended, Limits, Process, Silent, Swollen
from kgx.web import worker
from kgx.web.live import Reference
from kgx.web.worker import Job, Refusal, Result

LONGEST_QUERY = 1_000_000
"""In bytes."""
_MEMORY = 2**31
_MOST_RUNNING, _MOST_IDLE = 16, 4
_SECONDS_A_LOOK = 0.2


class _Run:
    """One job, which another thread may give up."""

    def __init__(self) -> None:
        self.process: Process | None = None
        self.is_given_up = Event()

    def give_up(self) -> None:
        self.is_given_up.set()
        if process := self.process:
            process.kill()


class Pool:
    def __init__(self, graph: Reference, timeout: float) -> None:
        self._setup = pickle.dumps(partial(worker.start, *graph))
        self._limits = Limits(timeout, _MEMORY)
        self._threads, self._drafts = ThreadPoolExecutor(_MOST_RUNNING), TemporaryDirectory()
        self._idle: list[Process] = []
        self._runs: set[_Run] = set()

    def draft(self) -> Path:
        """A new path for a job's answer. The caller deletes the file."""
        return Path(self._drafts.name, uuid4().hex)

    async def do(self, job: Job, has_left: Callable[[], Awaitable[bool]]) -> Result:
        """The query is stopped if its user `has_left`."""
        self._runs.add(run := _Run())
        future = asyncio.wrap_future(self._threads.submit(self._do, job, run))
        try:
            while not (await asyncio.wait([future], timeout=_SECONDS_A_LOOK))[0]:
                if await has_left():
                    run.give_up()
            return future.result()
        finally:
            run.give_up()
            self._runs.discard(run)

    def _do(self, job: Job, run: _Run) -> Result:
        if run.is_given_up.is_set():
            return Refusal(503, "the query was given up")
        try:
            process = run.process = self._process()
            process.send([job])
            result = pickle.loads(process.receive(self._limits))
        except Ended as end:
            return Refusal(
                503, f"the query was stopped{self._why(end)}; narrow it, or use kgx query"
            )
        run.process = None
        if len(self._idle) < _MOST_IDLE and not run.is_given_up.is_set():
            self._idle.append(process)
        else:
            process.close()
        return Refusal(500, str(result)) if isinstance(result, Exception) else result

    def _process(self) -> Process:
        with suppress(IndexError):
            return self._idle.pop()
        process = Process()
        process.prepare(self._setup)
        return process

    def _why(self, end: Ended) -> str:
        if isinstance(end, Swollen):
            return f" as it took over {_MEMORY // 2**30} GB of memory"
        return f" after {self._limits.silence:g} s" if isinstance(end, Silent) else f" ({end})"

    def close(self) -> None:
        for run in list(self._runs):
            run.give_up()
        self._threads.shutdown(cancel_futures=True)
        for process in self._idle:
            process.close()
        self._drafts.cleanup()
