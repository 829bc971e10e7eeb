"""Tell a picture of text from a blank, a photograph or a map, quickly and without Tesseract.

The picture is cut into upright strips. In a strip, text is a few rows of pixels that change
between ink and paper many times, with rows of plain paper above and below.
"""

from itertools import groupby, pairwise
from statistics import median_high

from kgx.read.pdf.picture import Picture

PIXELS = 1_000_000
"""The size of picture that the lengths below are for: A4 at 100 dpi."""
_STRIP = 64
"""In pixels, as are the next two."""
_LOWEST, _HIGHEST = 4, 24
_CONTRAST = 45
_STROKES = 5
_PARAGRAPH = 30
"""In pieces of line, one strip long, that lie under another: four lines across a page."""
_FEW_WORDS = 3
_LEADING = 3
"""The most paper between two lines of a paragraph, in heights of a line."""


def shows_text(picture: Picture, *, sheet: bool) -> bool:
    """Whether it holds a paragraph. On a scanned `sheet`, a few words and little else will do."""
    return _shows_level_text(picture, sheet) or _shows_level_text(picture.transposed(), sheet)


def _shows_level_text(picture: Picture, sheet: bool) -> bool:
    strips = [_strip(picture, left) for left in range(0, picture.width - _STRIP + 1, _STRIP)]
    rows = [set(), *({y for line in lines for y in line} for lines, _ in strips), set()]
    pieces = stacked = written = 0
    for i, (lines, _) in enumerate(strips):
        # The names on a map stand alone; a line of text runs on into the next strip.
        beside = rows[i] | rows[i + 2]
        running = [line for line in lines if not beside.isdisjoint(line)]
        pieces += len(running)
        written += sum(map(len, running))
        stacked += sum(b.start - a.stop <= _LEADING * len(a) for a, b in pairwise(running))
    other = sum(rest for _, rest in strips)
    return (stacked >= _PARAGRAPH and written > other / 8) or (
        sheet and pieces >= _FEW_WORDS and written > 2 * other
    )


def _strip(picture: Picture, left: int) -> tuple[list[range], int]:
    """The rows of each piece of line, and the number of rows in taller runs of ink."""
    rows = [picture.row(y, left, left + _STRIP) for y in range(picture.height)]
    paper = median_high(b"".join(rows)[::37])
    table = bytes(abs(shade - paper) > _CONTRAST for shade in range(256))
    strokes = [row.translate(table).count(b"\0\1") for row in rows]
    lines = []
    rest = top = 0
    for inked, run in groupby(strokes, key=lambda count: count > 1):
        counts = list(run)
        if inked and _LOWEST <= len(counts) <= _HIGHEST and median_high(counts) >= _STROKES:
            lines.append(range(top, top + len(counts)))
        elif inked and len(counts) > _HIGHEST:
            rest += len(counts)
        top += len(counts)
    return lines, rest
