"""Reading order, from geometry alone.

A region is cut along its longest gutters. What lies on the two sides of a gutter decides how they
are read: columns one after the other, a side bar before the main text, a table row by row, and a
label or a caption next to the paragraph that it stands beside.
"""

import re
from collections import defaultdict
from itertools import chain, groupby

from kgx.read.pdf.gutters import gutters
from kgx.read.pdf.shapes import (
    Band,
    Page,
    Span,
    bands,
    clearance,
    cover,
    length,
    paragraphs,
    rows,
    usual_size,
)
from kgx.read.pdf.sides import are_columns, is_caption, is_prose, is_side_bar, is_table
from kgx.read.pdf.tables import join, table

_DEEPEST = 12
_LONGEST_MASTHEAD = 300
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d\d[/.-]\d\d[/.-]\d\d")


def arrange(spans: list[Span], page: Page, depth: int = 0) -> list[Span]:
    """The lines of a region, in the order in which one reads them."""
    if not spans:
        return []
    edge = max(span.right for span in spans)
    strips = bands(spans)
    found = gutters(strips) if depth < _DEEPEST else []
    if not found:
        return [join(row, edge) for row in rows(spans)]
    lines: list[Span] = []
    done = 0
    for start, end, x in found:
        lines += arrange(_flat(strips[done:start]), page, depth + 1)
        lines += _read_across(strips[start:end], x, page, depth + 1)
        done = end
    return lines + arrange(_flat(strips[done:]), page, depth + 1)


def arrange_front(spans: list[Span], page: Page) -> list[Span]:
    """As `arrange`, for a first page: no column reaches up into the masthead."""
    head: Band = []
    for piece in paragraphs(bands(spans)):
        head += _flat(piece)
        if length(head) > _LONGEST_MASTHEAD or max(s.base for s in head) > 0.25 * page.height:
            break
        if any(_DATE.search(span.text) for span in head):
            taken = set(map(id, head))
            return arrange(head, page) + arrange([s for s in spans if id(s) not in taken], page)
    return arrange(spans, page)


def masthead_end(lines: list[Span], page: Page) -> int:
    """The number of lines up to the first short one with a date, near the top of the page."""
    for count, line in enumerate(lines[:12], 1):
        if line.base < 0.35 * page.height and len(line.text) < 90 and _DATE.search(line.text):
            return count
    return 0


def _read_across(strips: list[Band], x: float, page: Page, depth: int) -> list[Span]:
    left, right = _sides(strips, x)
    for bar, main in (left, right), (right, left):
        if is_side_bar(bar, main, page):
            # Before the main text, which can then run on to the next page unbroken.
            lines = arrange(main, page, depth)
            head = masthead_end(lines, page)
            return lines[:head] + arrange(bar, page, depth) + lines[head:]
    if are_columns(left, right):
        return [
            line
            for storey in _storeys(strips, x)
            for side in _sides(storey, x)
            for line in arrange(side, page, depth)
        ]
    return _read_by_slices(strips, x, page, depth)


def _read_by_slices(strips: list[Band], x: float, page: Page, depth: int) -> list[Span]:
    def layout(piece: list[Band]) -> str:
        left, right = _sides(piece, x)
        if left and right:
            return "table" if is_table(left, right) else "beside"
        return "left" if left else "right"

    starts = [left for left, _ in cover(_flat([band for band in strips if len(band) > 1]))]
    lines: list[Span] = []
    for name, pieces in groupby(paragraphs(strips), key=layout):
        if name == "table":
            lines += table([_flat(piece) for piece in pieces], starts)
        elif name == "beside":
            for piece in pieces:
                lines += _read_beside(*_sides(piece, x), page, depth)
        else:
            lines += arrange([span for piece in pieces for span in _flat(piece)], page, depth)
    return lines


def _read_beside(left: Band, right: Band, page: Page, depth: int) -> list[Span]:
    first, second = arrange(left, page, depth), arrange(right, page, depth)
    for side, other, lines, text in (right, left, second, first), (left, right, first, second):
        if is_caption(side, other):
            for line in lines:
                line.kind = "caption"
            return text + lines
    if is_prose(left) or not is_prose(right):
        return first + second
    return _hang(first, second)


def _hang(labels: list[Span], text: list[Span]) -> list[Span]:
    """Put each label before the sentence that it stands beside."""
    places: defaultdict[int, list[Span]] = defaultdict(list)
    start = i = 0
    for label in paragraphs(bands(labels)):
        while i + 1 < len(text) and text[i].base < label[0][0].top:
            i += 1
            if text[i - 1].text[-1] in ".!?":
                start = i
        # A label may be centred on its text, so the first claims the lines just above it.
        places[start if places or start > 3 else 0] += _flat(label)
    return [line for i, own in enumerate(text) for line in (*places[i], own)]


def _storeys(strips: list[Band], x: float) -> list[list[Band]]:
    """Columns start afresh under a title that stands alone, even one too short to cross them."""
    body = usual_size(_flat(strips))
    first = next(i for i, band in enumerate(strips) if all(_sides([band], x)))
    cuts = [0]
    if 0 < first <= 4:
        cuts += [i for i in range(1, first + 1) if clearance(*strips[i - 1 : i + 1]) > 1.2][-1:]

    def is_title(band: Band) -> bool:
        return all(s.left < x and (s.size > 1.08 * body or s.bold) for s in band)

    for i in range(first + 1, len(strips) - 1):
        if (
            is_title(strips[i])
            and not is_title(strips[i - 1])
            and clearance(strips[i - 1], strips[i])
            > (1.2 if strips[i][0].size > 1.08 * body else 2.5)
        ):
            j = next((j for j in range(i + 1, len(strips)) if not is_title(strips[j])), i)
            if all(_sides([strips[j]], x)) and clearance(strips[j - 1], strips[j]) < 3:
                cuts.append(i)
    return [strips[a:b] for a, b in zip(cuts, [*cuts[1:], len(strips)], strict=True)]


def _sides(strips: list[Band], x: float) -> tuple[Band, Band]:
    spans = _flat(strips)
    return [s for s in spans if s.left < x], [s for s in spans if s.left >= x]


def _flat(strips: list[Band]) -> Band:
    return list(chain.from_iterable(strips))
