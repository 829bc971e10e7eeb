"""Spans side by side, as lines and table rows."""

from bisect import bisect_left, bisect_right

from kgx.read.pdf.shapes import Band, Span, cover, rows, usual_size


def join(row: Band, edge: float) -> Span:
    """One line from the spans of a baseline, in a column that ends at `edge`."""
    if len(row) == 1:
        s = row[0]
        return Span(s.text, s.left, s.right, s.base, s.size, s.bold, None, edge - s.right)
    longest = max(row, key=lambda span: len(span.text))
    text = " ".join(span.text for span in row)
    bold = all(span.bold for span in row)
    right = row[-1].right
    return Span(text, row[0].left, right, longest.base, longest.size, bold, room=edge - right)


def is_aligned(spans: Band, others: Band) -> bool:
    """Whether nearly all of `spans` share a baseline with one of `others`."""
    bases = sorted(span.base for span in others)
    shared = sum(
        bisect_left(bases, s.base - 0.15 * s.size) < bisect_right(bases, s.base + 0.15 * s.size)
        for s in spans
    )
    return shared >= 0.8 * len(spans)


def table(slices: list[Band], starts: list[float]) -> list[Span]:
    """The rows of a table, from its slices between blank strips. `starts` are its columns'."""
    if not slices:
        return []
    found: list[Span] = []
    for spans in slices:
        lines = rows(spans)
        if len(lines) > 1 and _is_one_row(lines, padded=len(slices) > 1):
            found.append(_row(_stack(spans, lines), starts))
        else:
            found += (_row(line, starts) for line in lines)
    return found


def _is_one_row(lines: list[Band], *, padded: bool) -> bool:
    """Cells that wrap fill some lines less than others, or sit between two of them."""
    if len(lines) > 7:
        return False
    columns = len(cover(span for line in lines for span in line))
    full = sum(len(line) >= columns for line in lines)
    return columns > 1 and (full == 0 or (padded and full == 1))


def _stack(spans: Band, lines: list[Band]) -> Band:
    """Join the lines of each cell."""
    columns = cover(spans)
    starts = [left for left, _ in columns]
    texts = [""] * len(columns)
    for line in lines:
        for span in line:
            i = bisect_right(starts, span.left) - 1
            texts[i] += span.text if texts[i].endswith("-") else " " + span.text
    base, size = lines[-1][0].base, usual_size(spans)
    return [Span(t.strip(), *ends, base, size) for t, ends in zip(texts, columns, strict=True)]


def _row(cells: Band, starts: list[float]) -> Span:
    """Empty cells keep their tabs, so that a value stays under its column's title."""
    line = join(cells, cells[-1].right)
    if len(cells) > 1:
        parts: list[str] = []
        column = 0
        for cell in cells:
            step = max(bisect_right(starts, cell.left) - 1 - column, 1 if parts else 0)
            parts.append("\t" * step + cell.text)
            column += step
        line.text, line.kind = "".join(parts), "row"
    return line
