"""List the files that the user's inputs stand for."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from kgx.files import RECORD

_CLUTTER_PREFIXES = (".", "~$")
_CLUTTER_NAMES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "icon\r"}


def find(inputs: Iterable[str | Path]) -> list[Path]:
    """Every file named or held in a folder, once: inputs as given, each folder in name order.

    Files in other formats, missing inputs and folders that cannot be listed are returned too,
    so that `read` can say what is wrong with them.
    """
    seen: set[str] = set()
    return [path for given in inputs for path in _walk(Path(given), seen)]


def _walk(root: Path, seen: set[str]) -> Iterator[Path]:
    pending = [root]
    while pending:
        path = pending.pop()
        real = os.path.realpath(path)
        if real in seen:
            continue
        seen.add(real)
        try:
            names = sorted(os.listdir(path), reverse=True)  # noqa: PTH208
        except OSError:
            yield path
            continue
        if RECORD not in names:
            pending.extend(path / name for name in names if not _is_clutter(name))


def _is_clutter(name: str) -> bool:
    return (
        name.startswith(_CLUTTER_PREFIXES)
        or name.lower() in _CLUTTER_NAMES
        or name.endswith(":Zone.Identifier")
    )
