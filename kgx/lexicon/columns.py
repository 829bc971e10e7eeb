"""Read chosen columns of a table as the rows of an N/L dictionary."""

import re
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from kgx.errors import InputError
from kgx.lexicon.rows import Row, filled, is_code, numbered_lines

_SEPARATOR = re.compile("[\t:]")


class Columns(NamedTuple):
    """Columns count from 1, and tabs and colons both end one."""

    label: int
    names: str
    """Numbers and ranges, such as `4,6..*`."""
    marked: bool
    """Whether the column after the label says N or L."""

    def read(self, path: Path, faults: list[InputError]) -> list[Row]:
        """As `read_rows`. In a table with codes, the lines before the first code are a header."""
        try:
            table = [(n, _SEPARATOR.split(line)) for n, line in numbered_lines(path).items()]
        except InputError as fault:
            faults.append(fault)
            return []
        if sum(is_code(cells[0]) for _, cells in table) * 2 >= len(table):
            table = list(dropwhile(lambda row: not is_code(row[1][0]), table))
        rows = []
        for number, cells in table:
            if label := filled(cells[self.label - 1 : self.label]):
                mark = filled(cells[self.label : self.label + 1]) if self.marked else ["L"]
                rows.append(Row(path, number, [*label, *mark, *filled(self._names(cells))]))
            elif filled(cells):
                cause = f"column {self.label} has no label; fill it, or choose another column"
                faults.append(InputError(path, cause, number))
        return rows

    def _names(self, cells: list[str]) -> list[str]:
        chosen = []
        for part in self.names.split(","):
            low, _, high = part.partition("..")
            chosen += cells[int(low) - 1 : None if high.strip() == "*" else int(high or low)]
        return chosen
