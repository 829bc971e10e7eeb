"""Names as one tag a word: 0 outside a name, then two for each type, to begin and to go on."""

from collections.abc import Iterable, Sequence

Span = tuple[int, int, str]
"""The first word, the word after the last, and the type."""


def as_tags(spans: Iterable[Span], length: int, types: Sequence[str]) -> list[int]:
    """Of names that overlap, the longest is kept."""
    tags = [0] * length
    for first, stop, kind in sorted(spans, key=lambda span: (span[0] - span[1], span)):
        if not any(tags[first:stop]):
            begin = 2 * types.index(kind) + 1
            tags[first:stop] = [begin] + [begin + 1] * (stop - first - 1)
    return tags


def as_spans(tags: Sequence[int], types: Sequence[str]) -> list[Span]:
    """A tag that goes on from no name of its type begins one."""
    spans: list[Span] = []
    for at, tag in enumerate(tags):
        if tag:
            kind = types[(tag - 1) // 2]
            goes_on = tag % 2 == 0 and spans and spans[-1][1:] == (at, kind)
            spans.append((spans.pop()[0] if goes_on else at, at + 1, kind))
    return spans
