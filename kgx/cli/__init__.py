"""The `kgx` command: a thin layer on the Python API."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from kgx.cli.console import say
from kgx.errors import KgxError, UsageError


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 failed or some inputs failed, 2 wrong call."""
    try:
        return _run(arguments)
    except KeyboardInterrupt as stop:
        print("interrupted", *getattr(stop, "__notes__", ()), sep="; ", file=sys.stderr)
        return 130


def _run(arguments: Sequence[str] | None) -> int:
    """The imports are in here, where Ctrl-C is answered."""
    from kgx.cli.parser import parse

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    options = parse(arguments)
    gc.set_threshold(1_000_000)  # A profile is many small objects, and none of them is garbage.
    atexit.register(gc.freeze)  # Or Python would look through them all once more as it ends.
    from kgx.cli import commands

    try:
        run = getattr(options, "run", None) or getattr(commands, options.command)
        status: int = run(options)
        sys.stdout.flush()
        return status
    except KgxError as error:
        say(error)
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # That is only `| head` having seen enough.
            say(error)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
