"""A text cut into pieces that a page can mark up, where highlights overlap freely."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple


class Highlight(NamedTuple):
    start: int
    end: int
    style: str
    note: str = ""


def pieces(
    text: str, highlights: Iterable[Highlight], cuts: Iterable[int] = ()
) -> Iterator[tuple[int, str, list[Highlight]]]:
    """The whole text, cut at `cuts` and wherever a highlight starts or ends.

    Each piece comes after its offset, and before the highlights on it, the last to start first.
    """
    opening, edges = defaultdict(list), {0, len(text), *cuts}
    for highlight in dict.fromkeys(highlights):
        opening[highlight.start].append(highlight)
        edges.update((highlight.start, highlight.end))
    active: list[Highlight] = []
    for start, end in pairwise(sorted(edges)):
        active = [highlight for highlight in (*opening[start], *active) if highlight.end > start]
        yield start, text[start:end], active
