"""The lines of a file of any size, one at a time."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from kgx.errors import InputError
from kgx.read import limits
from kgx.read.text import decode

_HEAD = 1 << 16


def lines(file: BinaryIO, path: Path) -> Iterator[tuple[int, str] | InputError]:
    """Each line with its number, decoded as a text file is, or why it cannot be."""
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
