"""A small table with a header, as a spreadsheet saves it."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from kgx.errors import InputError
from kgx.read.text import read_text


def read_table(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each filled row with its line. The header is the first row that has all the `columns`."""
    text = read_text(path)
    for separator in ",;\t":
        reader, names = csv.reader(io.StringIO(text), delimiter=separator), list[str]()
        try:
            for cells in ([" ".join(cell.split()) for cell in row] for row in reader):
                if names and any(cells[len(names) :]):
                    cause = (
                        f'more cells than the header; put quotes around a value with "{separator}"'
                    )
                    raise InputError(path, cause, reader.line_num)
                if names and any(cells):
                    yield (
                        reader.line_num,
                        dict.fromkeys(names, "") | dict(zip(names, cells, strict=False)),
                    )
                elif set(columns) <= {cell.lower() for cell in cells}:
                    names = [cell.lower() for cell in cells]
        except csv.Error as error:
            raise InputError(path, f"{error}; close each quote", reader.line_num) from None
        if names:
            return
    raise InputError(path, f"no header; the first row must name the columns {', '.join(columns)}")
