"""The lines of a dictionary as they are written, before loading merges and folds them."""

from pathlib import Path
from typing import NamedTuple

from kgx.curate.entries import Name
from kgx.lexicon.language import Language
from kgx.lexicon.rows import Row, has_mark, has_marks, read_rows


class Line(NamedTuple):
    row: Row
    label: str
    group: bool
    names: list[Name]


def read_lines(path: Path, language: Language) -> list[Line]:
    """What can be read of a file. `Dictionary.from_files` reports its faults."""
    rows = read_rows(path, [])
    marked = has_marks([row.cells for row in rows])
    lines = []
    for row in rows:
        label, *cells = row.cells
        mark = cells.pop(0).upper() if marked and has_mark(row.cells) else "L"
        parts = (cell.partition("@") for cell in cells)
        names = [
            Name(text.strip(), (tag.strip() or language.code).lower()) for text, _, tag in parts
        ]
        lines.append(Line(row, label, mark == "N", names))
    return lines
