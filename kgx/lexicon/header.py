"""The header of a dictionary saved from a spreadsheet, which tells names from notes."""

import re
from pathlib import Path

from kgx.errors import InputError

_TITLE_ROWS = 2
_MARK = "mark"
_LABELS = ("label", "name", "term", "entry")
_NAMES = re.compile(
    r"((other|alternative) )?((synonym|variant)e?s?|child|children|names?)(?![^\W\d_])"
)
_NOTES = re.compile(r"(note|comment|remark)s?(?![^\W\d_])")
_SURE = re.compile(
    r"synonyme?s? ?\d*|variante?s|variante? ?\d+|(other|alternative) names|notes|comments|remarks"
)
"""Titles that are hardly ever names."""
_AS_ENTRY = 'If this row is an entry, put the header "label" and "names" above it'


def find_header(
    path: Path, rows: list[tuple[int, list[str]]], marked: bool
) -> tuple[int, set[int]] | None:
    """Among a sheet's first rows: the header's line, and the columns that hold no names.

    Above it may stand comments, and a title in rows of one cell.
    """
    above = 0
    for line, cells in rows:
        titles = {at: cell.lower() for at, cell in enumerate(cells) if cell.strip("# ")}
        if not titles:
            continue
        first, *others = titles.values()
        is_comment, first = first.startswith("#"), first.lstrip("# ")
        if not (others or above or is_comment) and first.rstrip("s") in _LABELS[:2]:
            remedy = 'If so, start the line with #; if not, end it with ":"'
            raise InputError(path, f'is "{first}" the title of the column? {remedy}', line)
        if others and _is_header(first, others, is_comment):
            return line, _skipped(path, line, cells, marked, is_comment)
        above += not is_comment
        if not is_comment and (others or above > _TITLE_ROWS):
            break
    return None


def _is_header(first: str, others: list[str], is_comment: bool) -> bool:
    is_turned = bool(_SURE.fullmatch(first)) and any(title in _LABELS for title in others)
    is_labelled = first in _LABELS and not (is_comment and not any(map(_NOTES.match, others)))
    return is_labelled or is_turned or any(map(_SURE.fullmatch, others))


def _skipped(path: Path, line: int, cells: list[str], marked: bool, is_comment: bool) -> set[int]:
    """A title that does not tell is a fault, except in a comment."""
    (start, first), *titled = [(at, cell) for at, cell in enumerate(cells) if cell.strip("# ")]
    first, others = first.lstrip("# ").lower(), [title.lower() for _, title in titled]
    if _SURE.fullmatch(first) or first == _MARK or "label" in others or _MARK in others[1:]:
        cause = "the columns are out of order; put the label first, and any mark second"
        raise InputError(path, cause, line)
    skipped = set()
    for at, title in titled:
        is_mark = at == start + 1 and (marked or title.lower() == _MARK)
        if title.startswith("#") or _NOTES.match(title.lower()):
            skipped.add(at)
        elif not (is_comment or is_mark or _NAMES.match(title.lower())):
            remedy = f'If so, title it "names"; if not, start its title with #. {_AS_ENTRY}'
            raise InputError(path, f'does the column "{title}" hold names? {remedy}', line)
    return skipped
