"""What the text on the two sides of a gutter is: columns, a side bar, a table or a caption."""

from itertools import pairwise

from kgx.read.pdf.shapes import Band, Page, bands, clearance, is_sentence, length, rows, usual_size
from kgx.read.pdf.tables import is_aligned


def is_side_bar(bar: Band, main: Band, page: Page) -> bool:
    return (
        len(bar) >= 6
        and _width(bar) < min(0.28 * page.width, 0.5 * _width(main))
        and max(s.base for s in bar) - min(s.base for s in bar) > 0.06 * page.height
        and (max(s.right for s in bar) < 0.3 * page.width or (is_prose(bar) and length(bar) > 300))
        and sum(map(is_sentence, main)) >= 3
        and not is_aligned(bar, main)
        and not _are_labels(bar, main)
    )


def are_columns(left: Band, right: Band) -> bool:
    if not (is_prose(left) and is_prose(right)):
        return False
    short, long = sorted((length(left), length(right)))
    narrow, wide = sorted((_width(left), _width(right)))
    return short > 0.35 * long or (narrow > 0.75 * wide and usual_size(left) == usual_size(right))


def is_table(left: Band, right: Band) -> bool:
    if is_caption(right, left):
        return False
    if is_prose(left):
        return len(right) >= 0.7 * len(left) and is_aligned(right, left) and not is_prose(right)
    if is_prose(right):
        return len(left) >= 0.7 * len(right) and is_aligned(left, right)
    small, large = sorted((usual_size(left), usual_size(right)))
    if large > 1.3 * small:
        return False
    return is_aligned(*sorted((left, right), key=len)) or len(rows(left + right)) <= 7


def is_caption(side: Band, other: Band) -> bool:
    return (
        any(map(is_sentence, other))
        and length(side) < min(250, length(other))
        and usual_size(side) < usual_size(other)
        and not all(span.text.isupper() for span in side)
    )


def is_prose(spans: Band) -> bool:
    prose = list(filter(is_sentence, spans))
    return len(prose) >= 2 and length(prose) >= 0.5 * length(spans)


def _are_labels(side: Band, main: Band) -> bool:
    """Titles hung in the margin are spread out, and about as large as their text."""
    strips = bands(side)
    breaks = sum(clearance(above, below) > 1.2 for above, below in pairwise(strips))
    return usual_size(side) >= 0.88 * usual_size(main) and breaks + 1 >= len(strips) / 2


def _width(spans: Band) -> float:
    return max(span.right for span in spans) - min(span.left for span in spans)
