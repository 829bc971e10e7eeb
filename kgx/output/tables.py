"""Rows as a table for the terminal, as CSV or as JSON."""

import csv
import io
import json
import re
import shutil
import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

Cell = str | int | float | bool | None
Rows = Iterable[Sequence[Cell]]

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# With a decimal comma, a spreadsheet starts a cell at each semicolon or line end, even in quotes.
_INNER_FORMULA = re.compile(r'[;\t\r\n](?="*[=+\-@])')
_NARROWEST_WRAPPED = 24
_GUTTER = "  "


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return text if text.isprintable() else _CONTROLS.sub(" ", text)


def inert(cell: str) -> str:
    """What a spreadsheet would run as a formula gets an apostrophe in front."""
    start = "'" if _FORMULA.match(cell) else ""
    return start + (_INNER_FORMULA.sub(r"\g<0>'", cell) if _INNER_FORMULA.search(cell) else cell)


def csv_lines(rows: Rows) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(
        [inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return buffer.getvalue()


def as_csv(columns: Sequence[str], rows: Rows) -> str:
    return csv_lines([columns, *rows])


def as_json(columns: Sequence[str], rows: Rows) -> str:
    lines = (json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False) for row in rows)
    return "[" + ",\n ".join(lines) + "]\n"


def as_table(columns: Sequence[str], rows: Rows) -> str:
    """Aligned columns. The last ones move under their row until the others fit the terminal."""
    cells = [["" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip_longest(columns, *cells)]
    room = shutil.get_terminal_size((120, 0)).columns
    kept = len(columns)
    while kept > 1 and sum(widths[:kept]) + len(_GUTTER) * (kept - 1) > room:
        kept -= 1
    wrapper = textwrap.TextWrapper(
        max(room, _NARROWEST_WRAPPED),
        initial_indent=" " * 4,
        subsequent_indent=" " * 6,
        break_long_words=False,
        break_on_hyphens=False,
    )
    lines = []
    for index, row in enumerate([columns, ["-" * width for width in widths], *cells]):
        lines.append(_GUTTER.join(map(str.ljust, row, widths[:kept])).rstrip())
        for name, cell in zip(columns[kept:], row[kept:], strict=True):
            if cell and index > 1:
                line = f"{name}: {cell}"
                fits = len(line) + 4 <= room
                lines.append(wrapper.initial_indent + line if fits else wrapper.fill(line))
    return "\n".join(lines) + "\n"


FORMATS: dict[str, Callable[[Sequence[str], Rows], str]] = {
    "table": as_table,
    "csv": as_csv,
    "json": as_json,
}
