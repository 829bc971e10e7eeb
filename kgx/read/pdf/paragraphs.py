"""Lines in reading order to paragraphs, headings and rows."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from kgx.read.compose import Block
from kgx.read.pdf.shapes import Span, length, usual_size

_WORD = re.compile(r"[^\W\d_]{3}")
_LONGEST_HEADING = 130


def blocks(lines: list[Span]) -> list[Block]:
    _demote_rows(lines)
    running = [line for line in lines if not line.kind]
    body = _Body(running)
    found = [
        part
        for paragraph in _paragraphs(lines, body)
        for part in (body.parts(paragraph) if not paragraph[0].kind else [(paragraph, False)])
    ]
    sizes = sorted({max(part[0].size, body.size) for part, heading in found if heading})
    levels = {size: min(len(sizes) - rank, 6) for rank, size in enumerate(sizes)}
    result: list[Block] = []
    for part, heading in found:
        text, kind = "\n".join(line.text for line in part), part[0].kind
        if heading:
            result.append(Block(text, "heading", levels[max(part[0].size, body.size)]))
        else:
            attached = kind == "row" and bool(result) and result[-1].kind == "row"
            result.append(Block(text, kind, attached=attached))
    return result


def _demote_rows(lines: list[Span]) -> None:
    """One row makes no table, nor does a line that justification has stretched."""
    for i, line in enumerate(lines):
        if line.kind != "row":
            continue
        before = lines[i - 1] if i else None
        alone = all(
            other.kind != "row" for other in lines[max(i - 1, 0) : i] + lines[i + 1 : i + 2]
        )
        if alone or (
            before
            and not before.kind
            and _runs_on(before, line)
            and 0 < line.base - before.base < 1.4 * line.size
        ):
            line.text, line.kind = " ".join(line.text.split()), None


class _Body:
    """How the document sets its ordinary text."""

    def __init__(self, lines: list[Span]) -> None:
        # Charts, addresses and lists have many lines, but short ones.
        prose = [line for line in lines if len(line.text) > 40] or lines
        self.size = usual_size(prose)
        self.bold = length(line for line in prose if line.bold) > 0.7 * length(prose)
        steps = Counter(
            round((b.base - a.base) / b.size, 1)
            for a, b in pairwise(lines)
            if a.size == b.size and 0.9 < (b.base - a.base) / b.size < 2.6 and _runs_on(a, b)
        )
        self.pitch = max(1.2, max(steps, key=steps.__getitem__, default=0))

    def parts(self, paragraph: list[Span]) -> Iterator[tuple[list[Span], bool]]:
        """Cut the headings out of a paragraph. Each part comes with whether it is one."""
        plain: list[Span] = []
        units = list(self._units(paragraph))
        for unit, after in zip(units, [*units[1:], None], strict=True):
            if self._is_heading(unit, plain[-1] if plain else None, after[0] if after else None):
                if plain:
                    yield plain, False
                    plain = []
                yield unit, True
            else:
                plain += unit
        if plain:
            yield plain, False

    def _units(self, paragraph: list[Span]) -> Iterator[list[Span]]:
        """Runs of lines in one style, each wrapping to the next."""
        for _, (first, *others) in groupby(paragraph, key=lambda line: (line.size, line.bold)):
            unit = [first]
            for line in others:
                if not _wraps(unit[-1], line):
                    yield unit
                    unit = []
                unit.append(line)
            yield unit

    def _is_heading(self, unit: list[Span], before: Span | None, after: Span | None) -> bool:
        first, last = unit[0], unit[-1]
        larger = first.size >= (1.12 if before or after else 1.08) * self.size
        if not larger and not (first.bold and not self.bold and first.size >= 0.88 * self.size):
            return False
        if len(unit) > 3 or length(unit) > _LONGEST_HEADING:
            return False
        if not any(_WORD.search(line.text) for line in unit):
            return False
        if first.size >= 1.3 * self.size:
            return True
        return not (
            last.text.endswith((".", ","))
            or (before and _runs_on(before, first))
            or (after and _runs_on(last, after))
        )


def _paragraphs(lines: list[Span], body: _Body) -> Iterator[list[Span]]:
    start = 0
    for i, (before, line) in enumerate(pairwise(lines), 1):
        if not _continues(before, line, body):
            yield lines[start:i]
            start = i
    if lines:
        yield lines[start:]


def _continues(before: Span, line: Span, body: _Body) -> bool:
    if line.kind != before.kind or line.kind == "row":
        return False
    small, large = sorted((before.size, line.size))
    if large > 1.25 * small:
        return False
    step = (line.base - before.base) / large
    if step < 0:  # the top of the next column or page
        return small == large and len(before.text) > 20 and _runs_on(before, line)
    if line.left > before.right or line.right < before.left:
        return step < 1.2 * body.pitch and _runs_on(before, line)
    return step < body.pitch * (1.7 if _runs_on(before, line) else 1.2)


def _runs_on(before: Span, line: Span) -> bool:
    return line.text[0].islower() and line.text[:2] != "o " and before.text[-1] not in ".!?:"


def _wraps(before: Span, line: Span) -> bool:
    """Whether `line` starts where it does only for want of room."""
    if _runs_on(before, line) or before.text[-1] in "-,&/" or line.text[0] == "(":
        return True
    if line.text.isdecimal():
        return True
    if not line.text[0].isalnum() or before.text[-1] in ":.":
        return False
    word = len(line.text.partition(" ")[0]) + 1
    full = before.room < word * (line.right - line.left) / len(line.text)
    centred = abs(before.left + before.right - line.left - line.right) < line.size
    return (full and len(before.text) > 15) or (centred and abs(before.left - line.left) > 1)
