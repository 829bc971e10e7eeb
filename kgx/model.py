"""The plain values that pass along the pipeline. Offsets count characters in `Document.text`."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Mark(NamedTuple):
    """What a file's layout says about whole lines of its text.

    heading: set off by a tag, a larger font or bold type; `level` 1 is the most prominent.
    margin:  a running header or footer, or the file's title.
    caption: the text of a figure.
    row:     a table row, with a tab between its cells.
    """

    kind: Literal["heading", "margin", "caption", "row"]
    start: int
    end: int
    level: int = 0


@dataclass(frozen=True, slots=True)
class Document:
    """A text as read, unrepaired, so that offsets hold in the user's own copy."""

    id: str
    text: str
    source: str = ""
    """The path of the file that it came from."""
    date: str | None = None
    """A date supplied with the text, as it was written. It overrides the header's."""
    marks: tuple[Mark, ...] = ()
    """In order of position, without overlaps."""
