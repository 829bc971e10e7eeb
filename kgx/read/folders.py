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
    """A folder's listing says what each entry is, so that plain files cost no system call."""
    pending = [(root, os.path.realpath(root), False)]
    while pending:
        path, real, is_file = pending.pop()
        if real in seen:
            continue
        seen.add(real)
        if is_file or (entries := _entries(path)) is None:
            yield path
        elif all(name != RECORD for name, _ in entries):
            prefix = real.rstrip(os.sep) + os.sep
            for name, is_file in entries:
                if not is_clutter(name):
                    child = path / name
                    target = prefix + name if is_file else os.path.realpath(child)
                    pending.append((child, target, is_file))


def _entries(folder: Path) -> list[tuple[str, bool]] | None:
    """Each name, the last first, with whether it is a plain file rather than a link or a folder."""
    try:
        with os.scandir(folder) as listing:
            entries = [(entry.name, entry.is_file(follow_symlinks=False)) for entry in listing]
    except OSError:
        return None
    return sorted(entries, reverse=True)


def is_clutter(name: str) -> bool:
    return (
        name.startswith(_CLUTTER_PREFIXES)
        or name.lower() in _CLUTTER_NAMES
        or name.endswith(("~", ":Zone.Identifier"))
    )
