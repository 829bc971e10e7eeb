"""The `kgx` command: a thin layer on the Python API."""

import gc
import io
import os
import sys
from collections.abc import Sequence

from kgx.cli.parser import parse
from kgx.errors import KgxError, UsageError


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 failed or some inputs failed, 2 wrong call."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    options = parse(arguments)
    gc.set_threshold(50_000)  # A profile is many small objects, and none of them is garbage.
    from kgx.cli import commands

    try:
        status: int = getattr(commands, options.command)(options)
        sys.stdout.flush()
        return status
    except KgxError as error:
        commands.say(error)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        commands.say("interrupted")
        return 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # That is only `| head` having seen enough.
            commands.say(error)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
