"""The plain values that pass along the pipeline. Offsets count characters in `Document.text`."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from kgx.model.mention import SUPPOSED as SUPPOSED
from kgx.model.mention import Mention as Mention
from kgx.model.mention import Value as Value
from kgx.model.mention import one_a_label as one_a_label

Status = Literal["present", "absent", "expected", "mentioned"]
STATUSES: tuple[Status, ...] = get_args(Status)
"""A relation has the first of these that any of its passages gives."""
Attributes = dict[str, Value | dict[str, int] | None]
_NUMBER = re.compile(r"([0-9]{1,15})(?: ?[.,] ?([0-9]{1,15}))?")


def typed(text: str) -> Value:
    """A number as a number, and anything else as it is."""
    if not (found := _NUMBER.fullmatch(text)):
        return text
    return float(f"{found[1]}.{found[2]}") if found[2] else int(found[1])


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
    chains: tuple[tuple[tuple[int, int], ...], ...] = ()
    """Supplied with the text: for each person, the offsets of their mentions."""


@dataclass(frozen=True, slots=True)
class Concept:
    """One entry of a dictionary. `label` is unique within its type, and so is `slug`."""

    type: str
    label: str
    slug: str
    synonyms: tuple[str, ...] = ()
    translations: tuple[tuple[str, str], ...] = ()
    """Names in other languages, as (name, language tag)."""
    children: tuple[str, ...] = ()
    """The labels of the narrower entries."""


class Header(NamedTuple):
    """What holds for a whole document. `date` is in ISO form."""

    date: str | None = None
    regions: tuple[Mention, ...] = ()
    issue: str | None = None


class Section(NamedTuple):
    """The sentences from `first` up to `stop`, under a heading that names `names`.

    What comes before the first heading is a section with no names.
    """

    names: tuple[Mention, ...]
    first: int
    stop: int
    children: tuple["Section", ...] = ()


class Evidence(Struct, frozen=True, gc=False):
    """A passage behind a relation. `quote` is its text, repaired for reading."""

    quote: str
    start: int
    end: int
    rule: str
    """How the passage was tied to the relation."""
    cue: str = ""
    """The words that decided the status."""


@dataclass(frozen=True, slots=True)
class Relation:
    """A fact with all its evidence, the deciding passage first."""

    type: str
    roles: dict[str, tuple[Mention, ...]]
    attributes: Attributes = field(default_factory=dict)
    evidence: tuple[Evidence, ...] = ()

    @property
    def flat(self) -> dict[str, Value | None]:
        """The attributes, with each of an event's counts on its own."""
        flat: dict[str, Value | None] = {}
        for name, value in self.attributes.items():
            flat |= value if isinstance(value, dict) else {name: value}
        return flat


@dataclass(frozen=True, slots=True)
class Extraction:
    """Everything found in one document."""

    document: Document
    header: Header
    mentions: tuple[Mention, ...]
    relations: tuple[Relation, ...]
