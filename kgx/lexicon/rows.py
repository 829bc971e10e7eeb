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
_TITLE_ROWS: Final = 2
_MARK_TITLE: Final = "mark"
_LABEL_TITLES: Final = ("label", "name", "term", "entry")
_NAMES_TITLE: Final = re.compile(r"(?:(?:synonym|variant)e?s?|child|children|names?)(?![^\W\d_])")
_NOTES_TITLE: Final = re.compile(r"(?:note|comment|remark)s?(?![^\W\d_])")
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
        if not marked and 2 * sum(is_code(row[0]) for row in rows.values()) >= len(rows):
            rows = _places(rows)
        elif header := _header(written, separator):
            number, titles = header
            skipped = _skipped(Row(path, number, titles), marked)
            rows = {n: _cells(lines[n], separator, skipped) for n in rows if n > number}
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


def _header(lines: list[str], separator: str) -> tuple[int, list[str]] | None:
    """The line and titles of a sheet's header: a row that reads as one, or else a comment.

    Above it may stand comments, and a title in rows of one cell.
    """
    comment, above = None, 0
    for number, line in enumerate(lines, 1):
        titles = [" ".join(part.split()) for part in _split(line, separator)]
        words = [title.lstrip("# ").lower() for title in titles if title.strip("# ")]
        is_comment = bool(_COMMENT.match(line))
        if len(words) < 2:
            above += bool(words) and not is_comment
            if above > _TITLE_ROWS:
                break
        elif _are_titles(words):
            return number, titles
        elif not is_comment:
            break
        elif not (above or has_mark(words) or f"{separator} " in line):  # Or else it is prose.
            comment = number, titles
    return comment


def _are_titles(words: list[str]) -> bool:
    first, *others = words
    is_turned = _is_title(first) and any(word in _LABEL_TITLES for word in others)
    return not has_mark(words) and (
        first in _LABEL_TITLES or is_turned or any(map(_is_title, others))
    )


def _is_title(word: str) -> bool:
    """Some words that title a column, such as "child", are too likely to be names."""
    word = word.rstrip(" 0123456789")
    is_sure = word.startswith(("synonym", "variant")) and _NAMES_TITLE.fullmatch(word)
    return bool(is_sure or _NOTES_TITLE.fullmatch(word))


def _skipped(header: Row, marked: bool) -> set[int]:
    """The columns that hold no names. One whose title does not tell is a fault."""
    titled = [(at, title) for at, title in enumerate(header.cells) if title.strip("# ")]
    first, *others = [title.lstrip("# ").lower() for _, title in titled]
    if _is_title(first) or first == _MARK_TITLE or "label" in others or _MARK_TITLE in others[1:]:
        raise header.fault("the columns are out of order; put the label first, and any mark second")
    marked = marked or others[0] == _MARK_TITLE
    skipped = set()
    for at, title in titled[1:]:
        if title.startswith("#") or _NOTES_TITLE.match(title.lower()):
            skipped.add(at)
        elif not (_NAMES_TITLE.match(title.lower()) or (marked and at == titled[0][0] + 1)):
            remedy = 'If so, title it "names"; if not, start its title with #'
            raise header.fault(f'does the column "{title}" hold names? {remedy}')
    return skipped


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
