"""What the commands say on stderr. The parser imports this, so what is heavy is imported late."""

import sys
from collections.abc import Sequence
from pathlib import Path

from kgx.errors import InputError

_MOST_SKIPPED_NAMED = 10


def say(message: object) -> None:
    from kgx.output.tables import printable

    for line in str(message).split("\n"):
        print(printable(line), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def name_skipped(paths: Sequence[Path]) -> None:
    from kgx.read import why_skipped

    for path in paths[:_MOST_SKIPPED_NAMED]:
        say(f"{path}: skipped; {why_skipped(path)}")
    if len(paths) > _MOST_SKIPPED_NAMED:
        say(f"{counted(len(paths) - _MOST_SKIPPED_NAMED, 'more file')} skipped likewise")


class Failures:
    """An `on_error` that names each bad input, and keeps the exit status."""

    status = 0

    def __call__(self, fault: InputError) -> None:
        self.status = 1
        say(fault)
