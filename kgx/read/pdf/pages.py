"""Put each page in order: running header, body, running footer."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

from kgx.read.pdf.order import arrange, arrange_front, masthead_end
from kgx.read.pdf.shapes import Band, Page, Span, length, rows, usual_size
from kgx.read.pdf.tables import join

_ZONE = 0.14
_DRIFT = 4
_HEADER, _STAMP = 600, 150
_NUMBER = re.compile(r"\d+")
_FOLIO = re.compile(r"\W*\d{1,3}(?: ?/ ?\d{1,3})?\W*")


def lay_out(pages: list[Page]) -> list[Span]:
    """All the lines of the document."""
    body = usual_size(span for page in pages for span in page.spans)
    is_running = _running(pages)
    numbered = _numbered(pages)
    met: set[str] = set()
    lines: list[Span] = []
    for number, page in enumerate(pages):
        levels = rows(page.spans)
        zone = _ZONE * page.height
        head = _margin((row for row in levels if row[0].base < zone), is_running)
        low = (row for row in reversed(levels) if row[0].base > page.height - zone)
        foot = _margin(low, is_running)
        apart = {id(span) for span in head + foot}
        for span in _outer(page):
            if id(span) not in apart and _key(span) in numbered:
                (head if span.base < zone else foot).append(span)
                apart.add(id(span))
        own = [span for span in page.spans if id(span) not in apart]
        main = arrange(own, page) if number else arrange_front(own, page)
        at = len(main) if number else masthead_end(main, page)
        titles, labels = _turned(page, body, is_running, first=not number)
        lines += _margin_lines(head, body, met) + main[:at] + titles + main[at:] + labels
        lines += _margin_lines(foot, float("inf"), met)
    return lines


def is_bare(page: Page) -> bool:
    """Whether its text is no more than could be stamped on a scan: a header, a number, a mark."""
    total = length(page.spans)
    return not page.measured and total < _HEADER and total - length(_outer(page)) < _STAMP


def _outer(page: Page) -> Band:
    top, bottom = _ZONE * page.height, (1 - _ZONE) * page.height
    return [span for span in page.spans if not top < span.base < bottom]


def _numbered(pages: list[Page]) -> set[str]:
    """Long lines with a number that most pages carry near an edge, at whatever height."""
    counts = Counter(key for page in pages for key in set(map(_key, _outer(page))))
    least = max(2, 0.6 * len(pages))
    return {key for key, n in counts.items() if n >= least and len(key) >= 25 and "#" in key}


def _key(span: Span) -> str:
    return _without_numbers(span.text)


@lru_cache(maxsize=1024)
def _without_numbers(text: str) -> str:
    return _NUMBER.sub("#", text.replace(" ", ""))


def _running(pages: list[Page]) -> Callable[[Span], bool]:
    """A test for text that stands at the same height on several pages, but for its numbers."""
    places: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    for number, page in enumerate(pages):
        outer = _outer(page)
        for span in outer + page.turned:
            cell = round(span.base / _DRIFT)
            for near in cell - 1, cell, cell + 1:
                places[_key(span), near].add(number)
    least = max(2, min(4, len(pages) / 3))
    return lambda span: len(places[_key(span), round(span.base / _DRIFT)]) >= least


def _margin(levels: Iterable[Band], is_running: Callable[[Span], bool]) -> Band:
    """Running text and page numbers, from the edge of the page up to its first own line."""
    found: Band = []
    for row in levels:
        if len(row) <= 4 and any(is_running(s) and not s.text.isdecimal() for s in row):
            found += (s for s in row if is_running(s) or len(s.text) < 25)
        elif len(row) == 1 and not found and _FOLIO.fullmatch(row[0].text):
            found += row
        elif len(row) > 1 or len(row[0].text) > 12:
            break
    return found


def _margin_lines(spans: Band, body: float, met: set[str]) -> list[Span]:
    """A large running title is a heading where it first appears."""
    lines = [join(row, row[-1].right) for row in rows(spans)]
    for line in lines:
        if line.size < 1.25 * body or _key(line) in met:
            line.kind = "margin"
        met.add(_key(line))
    return lines


def _turned(
    page: Page, body: float, is_running: Callable[[Span], bool], *, first: bool
) -> tuple[Band, Band]:
    """Sideways text: titles along the edge of the first page, and the labels of charts."""
    titles, labels = [], []
    for span in page.turned:
        if first and span.size >= 1.25 * body:
            titles.append(span)
        else:
            span.kind = "margin" if is_running(span) else "caption"
            labels.append(span)
    return titles, labels
