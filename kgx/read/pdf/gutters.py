"""Find the upright strips of white that have text on both sides.

Each band is indexed once, so that a page of many columns costs no more than it has words.
"""

from bisect import bisect_right, insort
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Final, NamedTuple

from kgx.read.pdf.shapes import PARAGRAPH_GAP, Band, Interval, clearance, cover, is_sentence

_NARROWEST: Final = 5
_RIGHT: Final = itemgetter(1)


class Gutter(NamedTuple):
    start: int
    end: int
    """It runs through `bands[start:end]`."""
    x: float


def gutters(bands: list[Band]) -> list[Gutter]:
    """The gutters that part the most text, at most one a band, from the top down."""
    if not (found := _candidates(bands)):
        return []
    scales = _Scales(bands)
    chosen = []
    taken: set[int] = set()
    for _, gutter in sorted([scales.weigh(gutter) for gutter in found], reverse=True):
        if taken.isdisjoint(run := range(gutter.start, gutter.end)):
            taken.update(run)
            chosen.append(gutter)
    return sorted(chosen)


def _candidates(bands: list[Band]) -> list[Gutter]:
    covers = [cover(band) for band in bands]
    found: list[Gutter] = []
    active: list[float] = []
    ending: dict[int, list[float]] = {}
    for i, stretches in enumerate(covers):
        for x in ending.pop(i, []):
            del active[bisect_right(active, x) - 1]
        for (_, left), (right, _) in pairwise(stretches):
            if right - left < _NARROWEST:
                continue
            nearest = bisect_right(active, left)
            if nearest < len(active) and active[nearest] < right:
                continue
            below, gap = _follow(covers, range(i + 1, len(covers)), (left, right))
            above, gap = _follow(covers, range(i - 1, -1, -1), gap)
            gutter = Gutter(i - above, i + 1 + below, (gap[0] + gap[1]) / 2)
            if right - left >= 2 * bands[i][0].size or not _is_lone(covers, i, gutter):
                found.append(gutter)
                insort(active, gutter.x)
                ending.setdefault(gutter.end, []).append(gutter.x)
    return found


def _is_lone(covers: list[list[Interval]], i: int, gutter: Gutter) -> bool:
    """A narrow gap in one line, with no other near it, is a wide space."""
    near = range(max(gutter.start, i - 3), min(gutter.end, i + 4))
    return all(len(covers[j]) == 1 for j in near if j != i)


def _follow(covers: list[list[Interval]], way: range, gap: Interval) -> tuple[int, Interval]:
    """How many bands a gap gets through, and what is left of it."""
    for count, i in enumerate(way):
        stretches = covers[i]
        j = bisect_right(stretches, gap[0], key=_RIGHT)
        if j == len(stretches) or stretches[j][0] >= gap[1]:
            continue
        edges = [gap[0]]
        while j < len(stretches) and stretches[j][0] < gap[1]:
            edges += stretches[j]
            j += 1
        edges.append(gap[1])
        left, right = max(zip(edges[::2], edges[1::2], strict=True), key=lambda g: g[1] - g[0])
        if right - left < _NARROWEST:
            return count, gap
        gap = left, right
    return len(way), gap


class _Scales:
    """How much text each band has on the two sides of any x."""

    def __init__(self, bands: list[Band]) -> None:
        self.bands = bands
        places = [sorted([(span.left, len(span.text)) for span in band]) for band in bands]
        self.lefts = [[left for left, _ in place] for place in places]
        self.sums = [[0, *accumulate([size for _, size in place])] for place in places]
        self.tails: dict[tuple[int, int], int] = {}

    def weigh(self, gutter: Gutter) -> tuple[float, Gutter]:
        """Score a gutter by the height over which it parts text, then by how evenly; trim it."""
        start, end, x = gutter
        before = total = shared = last = 0
        for i in range(start, end):
            count = bisect_right(self.lefts[i], x)
            before += self.sums[i][count]
            total += self.sums[i][-1]
            if 0 < count < len(self.lefts[i]):
                shared, last = shared + 1, i
        if end < len(self.bands):
            if (last, end) not in self.tails:
                self.tails[last, end] = _tail(self.bands, last + 1, end)
            end = self.tails[last, end]
        score = shared + (end - start) / 2 + min(before, total - before) / total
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
