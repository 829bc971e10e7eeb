"""A worker that outlives its processes, so that a crash or a hang costs one document at most."""

import pickle
from collections import deque
from collections.abc import Iterator
from threading import Lock

from kgx.batch.process import Ended, Limits, Process, Silent, Swollen
from kgx.batch.tasks import Task, blame, is_pdf, size
from kgx.batch.work import Setup
from kgx.errors import KgxError

LIMITS = Limits()

_LONG_TEXT = 5_000_000
"""Beyond this size, the limits grow with a file, unless it is a PDF."""
_ATTEMPTS = {Ended: 3, Swollen: 2, Silent: 1}
"""A process may be killed from outside, or be swollen by earlier files. A hang is its file's."""


class Worker:
    """For one thread. Only `stop` may be called from another."""

    def __init__(self, setup: Setup, limits: Limits) -> None:
        self._setup, self._limits = pickle.dumps(setup), limits
        self._process: Process | None = None
        self._is_stopped, self._lock = False, Lock()

    def do(self, tasks: list[Task]) -> list[bytes]:
        """The pickled result or fault of each task."""
        results, waiting, failures = [], deque(tasks), 0
        while waiting:
            try:
                for result in self._ask([waiting[0]] if failures else list(waiting)):
                    results.append(result)
                    waiting.popleft()
                    failures = 0
            except Ended as end:
                self._process = None
                if (failures := failures + 1) >= _ATTEMPTS[type(end)]:
                    task, failures = waiting.popleft(), 0
                    results.append(pickle.dumps(blame(task, _cause(end, self._limits_of(task)))))
        return results

    def stop(self) -> None:
        """Kill the process, and start no other."""
        with self._lock:
            self._is_stopped = True
            if process := self._process:
                process.kill()

    def close(self) -> None:
        if process := self._process:
            process.close()
        self._process = None

    def _ask(self, tasks: list[Task]) -> Iterator[bytes]:
        process = self._process or self._start()
        process.send(tasks)
        return (process.receive(self._limits_of(task)) for task in tasks)

    def _start(self) -> Process:
        for _ in range(_ATTEMPTS[Ended]):
            with self._lock:
                if self._is_stopped:
                    raise KgxError("the workers were stopped")
                self._process = process = Process()
            try:
                process.prepare(self._setup)
                return process
            except Ended as end:
                self._process, how = None, str(end) or "no answer"
        remedy = "check that kgx is installed whole, and that there is memory for --jobs workers"
        raise KgxError(f"a worker cannot start ({how}); {remedy}")

    def _limits_of(self, task: Task) -> Limits:
        scale = 1 if is_pdf(task) else max(1, size(task) / _LONG_TEXT)
        return Limits(self._limits.silence * scale, self._limits.memory * scale)


def _cause(end: Ended, limits: Limits) -> str:
    remedy = "it may be damaged: fetch it again, or save it as text"
    if isinstance(end, Silent):
        return f"given up after {limits.silence:.0f} s with no progress; {remedy}"
    if isinstance(end, Swollen):
        return f"needs more than {limits.memory / 2**20:,.0f} MB of memory; {remedy}"
    if str(end) == "SIGKILL":
        remedy = "the machine may be short of memory: lower --jobs, or split the file"
    return f"its worker died at each try ({end}); {remedy}"
