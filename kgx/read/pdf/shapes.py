"""Text with a place on the page. Lengths are in points, and y grows downwards."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from kgx.read.compose import Kind

PARAGRAPH_GAP = 0.8
_BASE, _LEFT, _ENDS = attrgetter("base"), attrgetter("left"), attrgetter("left", "right")


@dataclass(slots=True)
class Span:
    """Words on one baseline with no wide gap between them; once in order, a whole line."""

    text: str
    left: float
    right: float
    base: float
    size: float
    bold: bool = False
    kind: Kind | None = None
    room: float = 0
    """The blank between the end of the line and the edge of its column."""

    # Without ascenders and descenders, so that tightly set lines do not touch.
    @property
    def top(self) -> float:
        return self.base - 0.7 * self.size


@dataclass(slots=True)
class Page:
    width: float
    height: float
    spans: list[Span]
    turned: list[Span]
    """Lines at an angle to the rest, each placed in its own frame."""
    measured: bool = False
    """Whether OCR gave the text, so that its sizes are estimates."""


Band = list[Span]
Interval = tuple[float, float]


def bands(spans: Iterable[Span]) -> list[Band]:
    """Cut at every height that no span crosses, from the top down."""
    found: list[Band] = []
    floor = float("-inf")
    for span in sorted(spans, key=lambda span: span.top):
        if span.top > floor:
            found.append([])
        found[-1].append(span)
        floor = max(floor, span.base)
    return found


def rows(spans: Iterable[Span]) -> list[Band]:
    """Group by baseline, from the top down and from left to right."""
    found: list[Band] = []
    anchor = None
    for span in sorted(spans, key=_BASE):
        if anchor is None or span.base - anchor.base > 0.4 * min(span.size, 1.5 * anchor.size):
            found.append([])
            anchor = span
        elif span.size > anchor.size:
            anchor = span
        found[-1].append(span)
    return [sorted(row, key=_LEFT) if len(row) > 1 else row for row in found]


def cover(spans: Iterable[Span]) -> list[Interval]:
    """The stretches of the x axis that hold text."""
    found: list[Interval] = []
    for left, right in sorted(map(_ENDS, spans)):
        if found and left - found[-1][1] < 3:
            found[-1] = (found[-1][0], max(right, found[-1][1]))
        else:
            found.append((left, right))
    return found


def clearance(above: Band, below: Band) -> float:
    """The white between two bands, in ems. Within a paragraph it is about 0.5."""
    last = max(above, key=lambda span: span.base)
    first = min(below, key=lambda span: span.top)
    return (first.top - last.base) / min(first.size, last.size)


def paragraphs(strips: list[Band]) -> list[list[Band]]:
    """Group the bands that follow each other as closely as the lines of a paragraph."""
    found: list[list[Band]] = []
    for band in strips:
        if not found or clearance(found[-1][-1], band) > PARAGRAPH_GAP:
            found.append([])
        found[-1].append(band)
    return found


def is_sentence(span: Span) -> bool:
    """Whether it is long enough to be running text, rather than a title or a cell."""
    return len(span.text) >= 24 and span.text.count(" ") >= 3


def usual_size(spans: Iterable[Span]) -> float:
    """The size in which most of the characters are set."""
    sizes: defaultdict[float, int] = defaultdict(int)
    for span in spans:
        sizes[span.size] += len(span.text)
    return max(sizes, key=sizes.__getitem__, default=1)


def length(spans: Iterable[Span]) -> int:
    return sum([len(span.text) for span in spans])
