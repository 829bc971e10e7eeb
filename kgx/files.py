"""The files that kgx writes, each whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from kgx.errors import InputError

DEFAULT_GRAPH = "kgx-graph"
RECORD = "kgx.sqlite"
"""The file that makes a folder a graph."""

Output = str | Path | BinaryIO
"""The path of a file to replace, or an open binary file."""


def exists(path: Path | str) -> bool:
    """Unlike `Path.exists`, this does not raise inside a folder that cannot be read."""
    return os.path.exists(path)  # noqa: PTH110


def writing(output: Output) -> AbstractContextManager[BinaryIO]:
    return replacing(Path(output)) if isinstance(output, str | Path) else nullcontext(output)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream that takes the place of `path` once all of it is written."""
    if exists(path) and not path.is_file() and not path.is_dir():  # A pipe or a device.
        with path.open("wb") as stream:
            yield stream
        return
    if exists(path) and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(path, "write-protected; allow writing to it, or name another file")
    target = path.resolve()
    draft = target.with_name(f".{target.name[:50]}.{os.getpid()}.part")
    try:
        with draft.open("wb") as stream:
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror or error}") from error
    finally:
        if exists(draft):
            draft.unlink()
