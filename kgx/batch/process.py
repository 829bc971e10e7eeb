"""One worker process, and the watch that kills it if it falls silent or swells.

It is a new interpreter, not a fork: it has none of its parent's threads, locks or open files, and
does not import the parent's main script.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import IO, NamedTuple, cast

import psutil

from kgx.batch import child
from kgx.errors import KgxError

_TICK = 0.1
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[3:]; "
    "from kgx.batch.child import main; main(*map(int, sys.argv[1:3]))"
)


class Limits(NamedTuple):
    silence: float = 120
    """The seconds allowed with no result and no new page."""
    memory: float = 2**30
    """The bytes allowed beyond those of a worker that has just started."""


class Ended(KgxError):
    """The process is gone: it died, or was killed as `Silent` or `Swollen`."""


class Silent(Ended):
    pass


class Swollen(Ended):
    pass


class Process:
    """For one thread. Only `kill` may be called from another."""

    def __init__(self) -> None:
        lifeline, held = os.pipe()
        self._lifeline = os.fdopen(held, "wb")
        # The last folder is for a kgx that was found in a working directory since left.
        folders = [*map(str, sys.path), str(Path(__file__).parents[2])]
        try:
            self._popen = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(os.getpid()), str(lifeline), *folders],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=[lifeline] if sys.platform == "linux" else [],
                # In a group of its own, it does not hear Ctrl-C, and dies with its children.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            self._lifeline.close()
            cause = f"a worker cannot start: {error.strerror or error}"
            raise KgxError(f"{cause}; free some memory, or lower --jobs") from None
        finally:
            os.close(lifeline)
        self._requests = cast(IO[bytes], self._popen.stdin)
        self._replies = cast(IO[bytes], self._popen.stdout)
        self._pid, self._is_ready, self._ticks = self._popen.pid, False, 0
        self._limits: Limits | None = None
        self._verdict: Ended | None = None
        self._over, self._lock = Event(), Lock()
        Thread(target=self._watch, daemon=True).start()

    def prepare(self, setup: bytes) -> None:
        self._limits = Limits()
        self.send(setup)
        for line in self._replies:
            if line.startswith(child.HELLO):  # On Windows, what was started may be a launcher.
                self._pid = int(line.removeprefix(child.HELLO))
                break
        self.receive(Limits())
        self._is_ready = True

    def send(self, message: object) -> None:
        with suppress(OSError):  # `receive` finds out why.
            pickle.dump(message, self._requests)
            self._requests.flush()

    def receive(self, limits: Limits) -> bytes:
        self._ticks, self._limits = 0, limits
        try:
            while (message := pickle.load(self._replies)) is None:
                self._ticks = 0
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            raise self._verdict or Ended(_ending(self._popen.returncode)) from None
        finally:
            self._limits = None
        if isinstance(message, KgxError):
            raise message
        return cast(bytes, message)

    def kill(self) -> None:
        with self._lock:  # Once only: after `close`, the id may be another process's.
            if not self._over.is_set():
                self._over.set()
                child.kill(self._popen.pid)

    def close(self) -> None:
        self.kill()
        self._popen.wait()
        for pipe in self._requests, self._replies, self._lifeline:
            with suppress(OSError):
                pipe.close()

    def _watch(self) -> None:
        """Ticks are counted, not read from a clock, so a machine that sleeps blames no file."""
        floor = 0
        while not self._over.wait(_TICK):
            if not (limits := self._limits):
                continue
            self._ticks += 1
            memory, is_stopped = 0, False
            with suppress(psutil.Error):
                process = psutil.Process(self._pid)
                memory, is_stopped = process.memory_info().rss, process.status() == "stopped"
            if not self._is_ready:
                floor = memory
            if memory - floor > limits.memory:
                self._verdict = Swollen()
            elif self._ticks * _TICK > limits.silence:
                self._verdict = Ended("stopped from outside") if is_stopped else Silent()
            if self._verdict:
                self.kill()


def _ending(status: int) -> str:
    from signal import Signals

    return next((s.name for s in Signals if s == -status), f"exit status {status}")
