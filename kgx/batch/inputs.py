"""From the paths that a user names to the files to read, and from results to their faults."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from kgx import read
from kgx.errors import InputError, UsageError
from kgx.files import exists

T = TypeVar("T")
Inputs = str | Path | Iterable[str | Path]
"""Files and folders. Folders are read recursively."""
OnError = Callable[[InputError], None]


def find_inputs(inputs: Inputs) -> tuple[list[Path], list[Path]]:
    """The files to read, and those met in folders that are not documents."""
    given = listed(inputs)
    if not given or "" in given:
        cause = "an input's path is empty" if given else "no input"
        raise UsageError(f'{cause}; name a file or a folder, or "." for the current one')
    named = list(map(Path, given))
    paths: list[Path] = []
    skipped: list[Path] = []
    explicit = set(named)
    for path in read.find(named):
        (skipped if path not in explicit and read.why_skipped(path) else paths).append(path)
    if not paths:
        cause = "no text, PDF, HTML, XML or JSON Lines file that holds documents; check the path"
        raise InputError(", ".join(map(str, named)), cause)
    if not any(map(exists, paths)):
        faults = [f for path in paths for f in read.read(path) if isinstance(f, InputError)]
        alike = [fault.path for fault in faults if fault.cause == faults[0].cause]
        raise InputError(", ".join(alike), faults[0].cause)
    return paths, skipped


def listed(inputs: Inputs) -> list[str | Path]:
    return [inputs] if isinstance(inputs, str | Path) else list(inputs)


def sifted(
    results: Iterable[tuple[object, T | InputError]], on_error: OnError | None
) -> Iterator[T]:
    for _, result in results:
        if not isinstance(result, InputError):
            yield result
        elif on_error:
            on_error(result)
        else:
            raise result
