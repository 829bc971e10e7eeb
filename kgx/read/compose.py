"""Join the blocks of a laid-out file into one text, with its marks."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from kgx.model import Mark

Kind = Literal["heading", "margin", "caption", "row"]
Content = tuple[str, tuple[Mark, ...]]


class Block(NamedTuple):
    """A paragraph, or whatever else `kind` says."""

    text: str
    kind: Kind | None = None
    level: int = 0
    attached: bool = False
    """Starts on the next line, with no blank line before it: the later rows of a table."""


def compose(blocks: Iterable[Block]) -> Content:
    parts: list[str] = []
    marks: list[Mark] = []
    end = 0
    for text, kind, level, attached in blocks:
        if not text or text.isspace():
            continue
        gap = "" if not parts else "\n" if attached else "\n\n"
        parts += (gap, text)
        start = end + len(gap)
        end = start + len(text)
        if kind:
            marks.append(Mark(kind, start, end, level))
    return "".join(parts), tuple(marks)
