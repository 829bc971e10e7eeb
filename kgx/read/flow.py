"""Gather the running text of a markup tree into blocks, with white space as a browser shows it."""

import re

from kgx.read.compose import Block, Kind

_SPACES = re.compile(r"[ \t\n\r\f]+")
_LOOSE = re.compile(r"[\t\n\r\f]")
_BLANK_LINES = re.compile(r"\n{3,}")
_WORD = re.compile(r"[^\W\d_]")
_LONGEST_BOLD_HEADING = 100
_BOLD_LEVEL = 6


class Flow:
    """Takes text, line breaks, block borders and table cells in document order."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._lines: list[list[str]] = [[]]
        self._cells: list[str] | None = None
        self._all_bold = True

    def write(self, text: str | None, *, bold: bool = False) -> None:
        if text:
            self._lines[-1].append(text)
            if self._all_bold and not bold and _WORD.search(text):
                self._all_bold = False

    def break_line(self) -> None:
        self._lines.append([])

    def end_block(self, kind: Kind | None = None, level: int = 0, *, keep: bool = False) -> None:
        """Close the paragraph; `keep` leaves its white space alone. In a row, only part words."""
        if self.in_row:
            self.break_line()
            return
        bold = self._all_bold
        if text := self._take(keep=keep):
            if bold and not kind and _is_title(text):
                kind, level = "heading", _BOLD_LEVEL
            self.blocks.append(Block(text, kind, level))

    @property
    def in_row(self) -> bool:
        return self._cells is not None

    def start_row(self) -> None:
        self._cells = []

    def end_cell(self) -> None:
        if self._cells is not None:
            self._cells.append(_collapse(self._take()))

    def end_row(self, kind: Kind = "row", *, attached: bool) -> bool:
        """Close the row, and say whether it held any text."""
        self.end_cell()
        text = "\t".join(self._cells or ()).rstrip("\t")
        self._cells = None
        if text:
            self.blocks.append(Block(text, kind, attached=attached))
        return bool(text)

    def _take(self, *, keep: bool = False) -> str:
        if self._lines == [[]]:
            return ""
        lines = ["".join(parts) for parts in self._lines]
        self._lines, self._all_bold = [[]], True
        if keep:
            return "\n".join(lines).lstrip("\n").rstrip()
        text = "\n".join(_collapse(line) for line in lines)
        return _BLANK_LINES.sub("\n\n", text).strip()


def _collapse(line: str) -> str:
    line = line.strip()
    return _SPACES.sub(" ", line) if "  " in line or _LOOSE.search(line) else line


def _is_title(text: str) -> bool:
    return (
        len(text) <= _LONGEST_BOLD_HEADING
        and "\n\n" not in text
        and not text.endswith(".")
        and _WORD.search(text) is not None
    )
