"""The program of a worker process. Pickles come in on stdin, and go out on stdout.

In come a setup, then batches of tasks. Out go None for a sign of life, a KgxError that ends the
run, or bytes: empty once the setup is done, then the pickled result of each task.
"""

import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from threading import Lock, Thread
from typing import BinaryIO

from kgx.batch.work import attempt
from kgx.errors import KgxError
from kgx.read import pulse

HELLO = b"kgx worker "
"""Starts the line that gives the process's id. What Python printed before it is skipped."""


def main(parent: int, lifeline: int) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a library prints or reads must stay out of the exchange.
    os.dup2(nothing := os.open(os.devnull, os.O_RDWR), 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    gc.set_threshold(1_000_000)  # A profile is many small objects, and none of them is garbage.
    _end_with(parent, lifeline, replies)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # The parent has gone.
        _serve(requests, replies)
    os._exit(0)


def _serve(requests: BinaryIO, replies: BinaryIO) -> None:
    lock = Lock()

    def send(message: bytes | KgxError | None) -> None:
        with lock:
            pickle.dump(message, replies)
            replies.flush()

    replies.write(b"\n%b%d\n" % (HELLO, os.getpid()))
    replies.flush()
    pulse.listen(lambda: send(None))
    setup = pickle.load(requests)
    try:
        do = pickle.loads(setup)()
    except KgxError as error:
        return send(error)
    except Exception as error:
        return send(KgxError(f"a worker cannot start ({type(error).__name__}: {error})"))
    send(b"")
    while True:
        for task in pickle.load(requests):
            try:
                send(pickle.dumps(attempt(do, task)))
            except KgxError as error:
                return send(error)


def _end_with(parent: int, lifeline: int, replies: BinaryIO) -> None:
    """End, with any children, when the parent is killed."""
    if sys.platform == "linux":
        import fcntl

        # When the parent's end of this pipe closes, the kernel sends SIGIO to the whole group.
        # Unlike a thread, that needs nothing of a process that is stuck in C code.
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        with suppress(OSError):  # With room for its results, a worker does not wait for a reader.
            fcntl.fcntl(replies, fcntl.F_SETPIPE_SZ, 2**20)
    else:
        Thread(target=_outlive, args=[parent], daemon=True).start()


def _outlive(parent: int) -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    kill(os.getpid())


def kill(pid: int) -> None:
    """End a worker and all that it has started."""
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.Error):
            for process in [*psutil.Process(pid).children(recursive=True), psutil.Process(pid)]:
                with suppress(psutil.Error):
                    process.kill()
    else:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
