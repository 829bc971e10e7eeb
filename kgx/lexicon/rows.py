"""Read a file of names as rows, whether typed with colons or saved from a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from itertools import dropwhile, filterfalse
from pathlib import Path
from typing import Final, NamedTuple

from kgx.errors import InputError
from kgx.lexicon.language import SOFT_HYPHEN
from kgx.read.text import read_text

MARKS: Final = ("N", "L")
_COMMENT: Final = re.compile(r'[\s"]*(#|sep=.$)')
_CODE: Final = re.compile(r"[-+]?\d[\w.,]*")
_INVISIBLE: Final = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\ufeff]|\\$")
_ESCAPE: Final = re.compile(rf"\\(?=\W)|{SOFT_HYPHEN}")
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
        rows = list(_rows(path, numbered_lines(path)))
    except InputError as fault:
        rows = [fault]
    faults += [row for row in rows if isinstance(row, InputError)]
    return [row for row in rows if isinstance(row, Row)]


def numbered_lines(path: Path) -> dict[int, str]:
    """The lines that are not blank or comments."""
    numbered = enumerate(unicodedata.normalize("NFC", read_text(path)).split("\n"), 1)
    return {n: line for n, line in numbered if line.strip() and not _COMMENT.match(line)}


def _rows(path: Path, lines: dict[int, str]) -> Iterator[Row | InputError]:
    separator = max("\t;:,", key=lambda sign: _evidence(sign, lines.values()))
    cells = {number: _cells(line, separator) for number, line in lines.items()}
    rows = {number: row for number, row in cells.items() if row}
    if separator != ":" and not has_marks(rows.values()):
        if 2 * sum(is_code(row[0]) for row in rows.values()) >= len(rows):
            rows = _places(rows)
        elif separator == "," and not all("," in line for line in lines.values()):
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


def _cells(line: str, separator: str) -> list[str]:
    """A colon separates names even within a spreadsheet's cell."""
    parts = line.split(separator)
    if '"' in line and len(line) < csv.field_size_limit():
        parts = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return filled(":".join(parts).split(":"))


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
