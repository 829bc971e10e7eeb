"""Files of one record a line, such as JSON Lines."""

import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from kgx.errors import InputError
from kgx.read import limits
from kgx.read.text import decode

T = TypeVar("T")
Line = tuple[int, str] | InputError
_HEAD = 1 << 16


def parsed(
    found: Iterable[Line], path: Path, parse: Callable[[str, int], T], shape: str
) -> Iterator[tuple[int, T] | InputError]:
    """One record for each filled line, or its fault. `shape` says what a line should hold.

    `parse` takes a line and its number. Its ValueError says what is wrong, and the remedy.
    """
    for item in found:
        if isinstance(item, InputError):
            yield item
        # Files joined end to end keep their BOMs.
        elif line := item[1].lstrip("\ufeff").rstrip():
            number = item[0]
            try:
                yield number, parse(line, number)
            except RecursionError:
                what = "JSON nested too deeply:"
                yield limits.exceeded(path, what, limits.JSON_DEPTH, "levels", shape, number)
            except msgspec.DecodeError as error:
                yield InputError(path, f"{error}; {shape}", number)
            except ValueError as error:
                yield InputError(path, str(error), number)


def all_parsed(
    text: str, path: Path, parse: Callable[[str, int], T], shape: str
) -> Iterator[tuple[int, T]]:
    """As `parsed`, for a file that is of no use unless it is whole."""
    for record in parsed(enumerate(text.split("\n"), 1), path, parse, shape):
        if isinstance(record, InputError):
            raise record
        yield record


def lines(file: BinaryIO, path: Path) -> Iterator[Line]:
    """Each line with its number, decoded as a text file is, or why not. Any size will do."""
    from bs4.dammit import EncodingDetector

    head = file.read(_HEAD)
    unmarked, marked = EncodingDetector.strip_byte_order_mark(head)
    file.seek(len(head) - len(unmarked))
    wide = None if marked == "utf-8" else marked
    if not wide:
        # A binary file is refused once, not at each of its lines.
        decode(head[: head.rfind(b"\n") + 1] or head, path)
    # Latin-1 keeps the bytes as they are, and lets the wrapper find each kind of line end.
    with io.TextIOWrapper(file, wide or "latin-1", "replace") as text:
        for number, line in enumerate(iter(lambda: text.readline(limits.LINE + 1), ""), 1):
            if len(line) > limits.LINE and not line.endswith("\n"):
                unit = "characters" if wide else "bytes"
                remedy = "write one document a line, and split any that is longer"
                yield limits.exceeded(path, "the line has", limits.LINE, unit, remedy, number)
                while line and not line.endswith("\n"):
                    line = text.readline(_HEAD)
                continue
            try:
                yield number, line if wide else decode(line.encode("latin-1"), path)
            except InputError as error:
                yield InputError(path, error.cause, number)
