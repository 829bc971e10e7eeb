"""What the forms of corpus share: the text of a file, and the records of JSON Lines."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from typing import TypeVar

import msgspec

from kgx.errors import InputError
from kgx.read import limits
from kgx.read.text import EMPTY, decode, read_bytes

T = TypeVar("T")
_LARGEST = 200_000_000


def corpus_text(path: Path) -> str:
    """A file may be gzipped."""
    data = read_bytes(path)
    if path.suffix.lower() == ".gz":
        try:
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(_LARGEST + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError(path, "not a whole gzip file; fetch it again") from None
    if len(data) > _LARGEST:
        raise limits.exceeded(path, "the corpus has", _LARGEST, "bytes", "take a part of it")
    if not (text := decode(data, path)) or text.isspace():
        raise InputError(path, EMPTY)
    return text


def records(
    text: str, path: Path, parse: Callable[[str, int], T], page: str
) -> Iterator[tuple[int, T]]:
    """`parse` takes a line and its number. Its ValueError says what is wrong, and the remedy."""
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.strip(" \t\ufeff"):
            try:
                yield number, parse(line, number)
            except (msgspec.DecodeError, RecursionError) as error:
                raise InputError(path, f"{error}; {page} describes the form", number) from None
            except ValueError as error:
                raise InputError(path, str(error), number) from None


def twice(name: str) -> str:
    return f'the id "{name}" is given twice; rename one'
