"""One task a document, and what is known of it before it is done."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from kgx.errors import InputError
from kgx.model import Document
from kgx.read import holds_many, read
from kgx.read.formats import format_of
from kgx.read.jsonl import LineDocument

_USUAL = 16_000
"""The characters of a usual document."""


class Sent(NamedTuple):
    """A file, for a worker that cannot open it."""

    path: str
    data: bytes


Source = Path | Document
Task = Path | Sent | Document | InputError


def tasks_of(sources: Iterable[Source], language: str) -> Iterator[tuple[Source, Task]]:
    """Workers read files, but a file of many documents is shared out."""
    for source in sources:
        if isinstance(source, Path) and holds_many(source):
            try:
                yield from ((source, document) for document in read(source, language=language))
            except Exception as error:
                yield source, unexpected(source, error)
        else:
            yield source, source


def count(sources: Iterable[Source]) -> int:
    """The number of results to expect, for a progress bar. No document is decoded or parsed."""
    return sum(_lines(s) if isinstance(s, Path) and holds_many(s) else 1 for s in sources)


def _lines(path: Path) -> int:
    try:
        if not path.is_file():
            return 1
        with path.open("rb", buffering=2**20) as lines:
            # Blank lines are short, even with a BOM or in UTF-16.
            full = (len(s) > 64 or bool(s.strip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff")) for s in lines)
            return max(sum(full), 1)
    except OSError:
        return 1


def is_plain(task: Task) -> bool:
    """Whether the task needs no parser written in C, which a bad file could crash or hang."""
    return _format(task) == "plain"


def is_pdf(task: Task) -> bool:
    return _format(task) == "pdf"


def _format(task: Task) -> str | None:
    if isinstance(task, Path | Sent):
        return format_of(task if isinstance(task, Path) else Path(task.path))
    return "plain"


def size(task: Task) -> int:
    """In bytes or characters."""
    if isinstance(task, Path):
        try:
            return task.stat().st_size
        except OSError:
            return 0
    if isinstance(task, Sent):
        return len(task.data)
    return len(task.text) if isinstance(task, Document) else 0


def weight(task: Task) -> int:
    """The work of extraction, in characters. The size of a PDF or a page says little of that."""
    return max(size(task), _USUAL) if is_plain(task) else _USUAL


def blame(task: Task, cause: str) -> InputError:
    if isinstance(task, Document):
        line = task.line if isinstance(task, LineDocument) else None
        return InputError(task.source or task.id, cause, line)
    return InputError(task if isinstance(task, Path) else task.path, cause)


def unexpected(task: Task, error: Exception) -> InputError:
    if isinstance(error, MemoryError):
        return blame(task, "there is not enough memory for it; split it into smaller files")
    what = f"{type(error).__name__}: {str(error)[:200]}"
    return blame(task, f"kgx failed on it ({what}); leave it out, and report this with the file")
