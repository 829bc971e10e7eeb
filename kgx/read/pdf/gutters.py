"""Find the upright strips of white that have text on both sides."""

from itertools import pairwise
from typing import NamedTuple

from kgx.read.pdf.shapes import PARAGRAPH_GAP, Band, Interval, clearance, cover, is_sentence

_NARROWEST = 5


class Gutter(NamedTuple):
    start: int
    end: int
    """It runs through `bands[start:end]`."""
    x: float


def gutters(bands: list[Band]) -> list[Gutter]:
    """The gutters that part the most text, at most one a band, from the top down."""
    covers = [cover(band) for band in bands]
    found: list[Gutter] = []
    active: list[Gutter] = []
    for i, stretches in enumerate(covers):
        active = [gutter for gutter in active if gutter.end > i]
        for (_, left), (right, _) in pairwise(stretches):
            if right - left >= _NARROWEST and not any(left < g.x < right for g in active):
                end, gap = _follow(covers, range(i + 1, len(covers)), (left, right))
                start, gap = _follow(covers, range(i - 1, -1, -1), gap)
                if right - left < 2 * bands[i][0].size and _is_lone(
                    covers, i, i - start, i + 1 + end
                ):
                    continue
                active.append(Gutter(i - start, i + 1 + end, sum(gap) / 2))
                found.append(active[-1])
    chosen = []
    taken: set[int] = set()
    for _, gutter in sorted((_weigh(gutter, bands) for gutter in found), reverse=True):
        if taken.isdisjoint(run := range(gutter.start, gutter.end)):
            taken.update(run)
            chosen.append(gutter)
    return sorted(chosen)


def _is_lone(covers: list[list[Interval]], i: int, start: int, end: int) -> bool:
    """A narrow gap in one line, with no other near it, is a wide space."""
    return all(len(covers[j]) == 1 for j in range(max(start, i - 3), min(end, i + 4)) if j != i)


def _follow(covers: list[list[Interval]], way: range, gap: Interval) -> tuple[int, Interval]:
    """How many bands a gap gets through, and what is left of it."""
    for count, i in enumerate(way):
        edges = [gap[0], *(x for a, b in covers[i] if b > gap[0] and a < gap[1] for x in (a, b))]
        edges.append(gap[1])
        left, right = max(zip(edges[::2], edges[1::2], strict=True), key=lambda g: g[1] - g[0])
        if right - left < _NARROWEST:
            return count, gap
        gap = left, right
    return len(way), gap


def _weigh(gutter: Gutter, bands: list[Band]) -> tuple[float, Gutter]:
    """Score a gutter by the height over which it parts text, then by how evenly, and trim it."""
    start, end, x = gutter
    sides = [0, 0]
    shared = []
    for i in range(start, end):
        for span in bands[i]:
            sides[span.left > x] += len(span.text)
        if len({span.left > x for span in bands[i]}) == 2:
            shared.append(i)
    if end < len(bands):
        end = _tail(bands, shared[-1] + 1, end)
    score = len(shared) + (end - start) / 2 + min(sides) / sum(sides)
    return score, Gutter(start, end, x)


def _tail(bands: list[Band], least: int, end: int) -> int:
    """Leave out the titles and the first lines of the wider text that stops a gutter."""
    for i in range(end, least - 1, -1):
        if clearance(bands[i - 1], bands[i]) > PARAGRAPH_GAP:
            end = i
            if any(is_sentence(span) and not span.bold for span in bands[i - 1]):
                break
            if any(span.text.endswith(".") for span in bands[i - 1]):
                break
    return end
