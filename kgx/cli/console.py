"""What the commands say on stderr. The parser imports this, so what is heavy is imported late."""

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import current_thread, main_thread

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


@contextmanager
def progress_bar(
    unit: str, *, scaled: bool = False, stages: tuple[str, str] | None = None
) -> Iterator[Callable[[int, int], None]]:
    """A `progress` for the API. `stages` names the work that is counted, and what follows it."""
    from tqdm import tqdm

    def progress(done: int, total: int) -> None:
        bar.total = total
        bar.update(done - bar.n)
        if stages and done in (1, total):
            bar.set_description(stages[done == total])

    with tqdm(unit=f" {unit}", unit_scale=scaled, disable=None, leave=False) as bar:
        yield progress


@contextmanager
def at_ctrl_c(handler: Callable[[int, object], None] | signal.Handlers) -> Iterator[None]:
    """Answer Ctrl-C otherwise than by KeyboardInterrupt, unless it is ignored or taken."""
    usual = signal.getsignal(signal.SIGINT)
    if usual is not signal.default_int_handler or current_thread() is not main_thread():
        yield
        return
    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


class Failures:
    """An `on_error` that names each bad input, and keeps the exit status."""

    status = 0

    def __call__(self, fault: InputError) -> None:
        self.status = 1
        say(fault)
