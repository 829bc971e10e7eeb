"""A small table, as a spreadsheet saves it."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kgx.errors import InputError
from kgx.read.text import read_text

SEPARATORS = ",;\t"


class Table(NamedTuple):
    separator: str
    above: list[list[str]]
    """The rows above the header, such as a title."""
    columns: list[str]
    """In lower case."""
    rows: list[tuple[int, list[str]]]


def split(text: str, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each filled row, with the line on which it starts."""
    # An open quote takes in the added line, which is then missed.
    lines = io.StringIO(f"{text}\n\n")
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    with suppress(csv.Error):
        for cells in reader:
            if cells and lines.tell() == len(text) + 2:
                break
            if "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
        else:
            return
    raise InputError(path, "a quotation mark is not closed; close it, or remove it", line)


def find_table(path: Path, columns: Sequence[str], kind: str = "a table") -> Table:
    """The header is the first row that has all the `columns`, in any case."""
    text, wanted = read_text(path), set(columns)
    fault = InputError(path, f"expected {kind} with the columns {', '.join(columns)}; add that row")
    for separator in SEPARATORS:
        rows, above = split(text, separator, path), list[list[str]]()
        try:
            for line, cells in rows:
                if wanted <= set(names := [_tidy(cell).lower() for cell in cells]):
                    break
                if len(wanted.difference(names)) == 1 < len(names) and not fault.line:
                    cause = f'the header lacks the column "{min(wanted.difference(names))}"; add it'
                    fault = InputError(path, cause, line)
                above.append(cells)
            else:
                continue
        except InputError as unclosed:
            fault = fault if fault.line else unclosed
            continue
        if twice := [name for name in columns if names.count(name) > 1]:
            raise InputError(path, f'two columns are named "{twice[0]}"; rename one', line)
        return Table(separator, above, names, list(rows))
    raise fault


def read_table(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each filled row under the header, with its line."""
    separator, _, names, rows = find_table(path, columns)
    for line, cells in rows:
        if "".join(cells[len(names) :]).strip():
            cause = f'more cells than the header; put quotes around a value with "{separator}"'
            raise InputError(path, cause, line)
        yield line, dict.fromkeys(names, "") | dict(zip(names, map(_tidy, cells), strict=False))


def _tidy(cell: str) -> str:
    return " ".join(cell.split())
