"""How the record names files. These are strings, as pathlib is slow on 60,000 of them."""
# ruff: noqa: PTH100, PTH116, PTH118

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from kgx.files import exists
from kgx.version import __version__


class Place(NamedTuple):
    path: str
    """With its folders' links resolved. A link to a file is a file of its own."""
    route: str
    """The path by which it was last reached."""

    @classmethod
    def of(cls, path: str | Path, real: Callable[[str], str] = os.path.realpath) -> "Place":
        folder, name = os.path.split(path)
        resolved, spelt = os.path.join(real(folder), name), os.path.abspath(path)
        # After a link, ".." does not lead where it seems to.
        return cls(resolved, resolved if os.pardir in folder.split(os.sep) else spelt)  # noqa: PTH206

    def is_in(self, folders: tuple[str, ...]) -> bool:
        return self.path.startswith(folders) or self.route.startswith(folders)

    @property
    def is_gone(self) -> bool:
        """A file that cannot be looked at may well be there."""
        try:
            os.stat(self.route)
        except OSError as error:
            return isinstance(error, FileNotFoundError | NotADirectoryError)
        return False


def stamp_of(path: Path) -> str:
    """Changes with the file, and with kgx, whose readers may then find another text in it."""
    try:
        status = path.stat()
    except OSError:
        return "missing"
    return f"{__version__} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def is_unchanged(path: Path, stamp: str) -> bool:
    """Whether a file has the size and the time of writing that it had at its stamp."""
    return stamp.count(" ") > 2 and stamp.split()[1:3] == stamp_of(path).split()[1:3]


def folders(paths: Iterable[str | Path]) -> tuple[str, ...]:
    """For `Place.is_in`."""
    forms = (form for path in paths for form in (os.path.realpath(path), Place.of(path).route))
    return tuple(form.rstrip(os.sep) + os.sep for form in forms)


def moved(paths: Iterable[str], old: str, new: str) -> dict[str, str]:
    """The new paths of the files that were moved or copied along with a graph folder.

    A file or folder beside the graph, or beside one of its parents, has come along if half of
    what it held is found at the same place from the new graph.
    """
    branches: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for path in paths:
        if os.path.splitdrive(path)[0] == os.path.splitdrive(old)[0]:
            steps = Path(os.path.relpath(path, old)).parts
            branch = branches[steps[: steps.count(os.pardir) + 1]]
            branch[path] = os.path.normpath(os.path.join(new, *steps))
    along = (b for b in branches.values() if 2 * sum(map(exists, b.values())) >= len(b))
    return {path: there for branch in along for path, there in branch.items()}
