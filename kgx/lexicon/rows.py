"""Read a file of names as rows, whether typed with colons or saved from a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from itertools import dropwhile, filterfalse
from pathlib import Path
from typing import Final, NamedTuple

from kgx.errors import InputError
from kgx.lexicon.header import find_header
from kgx.lexicon.language import SOFT_HYPHEN
from kgx.read.text import read_text

MARKS: Final = ("N", "L")
_COMMENT: Final = re.compile(r'[\s"]*(#|sep=.$)')
_CODE: Final = re.compile(r"[-+]?\d[\w.,]*")
_INVISIBLE: Final = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\ufeff]|\\$")
_ESCAPE: Final = re.compile(rf"\\(?=\W)|{SOFT_HYPHEN}")
_TOP_LINES: Final = 50
_NAME: Final = re.compile(r"[^\W_]|^\*$")


class Row(NamedTuple):
    """The filled cells of one line."""

    path: Path
    line: int
    cells: list[str]

    def fault(self, cause: str) -> InputError:
        return InputError(self.path, cause, self.line)


def read_rows(path: Path, faults: list[InputError]) -> list[Row]:
    """The rows without comments, blank lines and empty cells. Faults are added to `faults`."""
    try:
        rows = list(_rows(path))
    except InputError as fault:
        rows = [fault]
    faults += [row for row in rows if isinstance(row, InputError)]
    return [row for row in rows if isinstance(row, Row)]


def numbered_lines(path: Path) -> dict[int, str]:
    """The lines that are not blank or comments."""
    return _uncommented(_lines(path))


def _lines(path: Path) -> list[str]:
    return unicodedata.normalize("NFC", read_text(path)).split("\n")


def _uncommented(lines: list[str]) -> dict[int, str]:
    return {n: line for n, line in enumerate(lines, 1) if line.strip() and not _COMMENT.match(line)}


def _rows(path: Path) -> Iterator[Row | InputError]:
    written = _lines(path)
    lines = _uncommented(written)
    separator = max("\t;:,", key=lambda sign: _evidence(sign, lines.values()))
    cells = {number: _cells(line, separator) for number, line in lines.items()}
    rows = {number: row for number, row in cells.items() if row}
    if separator != ":":
        marked = has_marks(rows.values())
        if header := find_header(path, _top(written, separator), marked):
            number, skipped = header
            rows = {n: _cells(lines[n], separator, skipped) for n in rows if n > number}
        elif not marked and 2 * sum(is_code(row[0]) for row in rows.values()) >= len(rows):
            rows = _places(rows)
        elif not marked and separator == "," and not all("," in line for line in lines.values()):
            cause = 'is the comma part of a name? End each name with ":"'
            yield from (InputError(path, cause, n) for n in rows if "," in lines[n])
            return
    for number in lines:
        if separator != ":" and lines[number].count('"') % 2:
            yield InputError(path, "a quote is not closed; keep each cell on one line", number)
        elif rows.get(number):
            yield Row(path, number, rows[number])


def _evidence(separator: str, lines: Iterable[str]) -> int:
    """A line counts once if it has the separator, and twice if a mark follows the first one."""
    mark = re.compile(rf'[\s"]*[NnLl][\s"]*({separator}|$)')
    rests = [line.partition(separator)[2] for line in lines if separator in line]
    if separator == ",":
        rests = [rest for rest in rests if "," in rest or not rest[:1].isdigit()]  # As in 2,4-D.
    return len(rests) + sum(bool(mark.match(rest)) for rest in rests)


def _split(line: str, separator: str) -> list[str]:
    if '"' in line and len(line) < csv.field_size_limit():
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return line.split(separator)


def _cells(line: str, separator: str, skipped: Collection[int] = ()) -> list[str]:
    """A colon separates names even within a spreadsheet's cell."""
    parts = _split(line, separator)
    if skipped:
        parts = [part for at, part in enumerate(parts) if at not in skipped]
    return filled(":".join(parts).split(":"))


def _top(lines: list[str], separator: str) -> list[tuple[int, list[str]]]:
    """The rows that a header may be among. A comment in prose is none, and an entry ends them."""
    rows = []
    for number, line in enumerate(lines[:_TOP_LINES], 1):
        cells = [" ".join(part.split()) for part in _split(line, separator)]
        if not (is_comment := _COMMENT.match(line)) and has_mark(list(filter(None, cells))):
            break
        if any(cells) and not (is_comment and (f"{separator} " in line or "sep=" in line)):
            rows.append((number, cells))
    return rows


def filled(parts: Iterable[str]) -> list[str]:
    """The cells that hold a name, tidied, up to a comment."""
    cells = []
    for part in parts:
        if "\\" in part or not part.isprintable():
            part = _INVISIBLE.sub(" ", _ESCAPE.sub("", part))
        cell = " ".join(part.split())
        if cell.startswith("#"):
            break
        if cell[:1].isalpha() or _NAME.search(cell):
            cells.append(cell)
    return cells


def is_code(cell: str) -> bool:
    return bool(_CODE.fullmatch(cell))


def _places(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """A table of places without its header and codes. The label is not the name in capitals."""
    body = dropwhile(lambda item: not any(map(_CODE.fullmatch, item[1])), rows.items())
    return {n: sorted(filterfalse(_CODE.fullmatch, row), key=str.isupper) for n, row in body}


def has_mark(cells: list[str]) -> bool:
    return len(cells) > 1 and cells[1].upper() in MARKS


def has_marks(rows: Collection[list[str]]) -> bool:
    """Whether a file is meant to be N/L. Other letters, or marks in front, are slips."""
    return (
        any(map(has_mark, rows))
        or all(len(row) > 1 and len(row[1]) == 1 for row in rows)
        or all(row[0] in MARKS for row in rows)
    )
