"""The plain values of learning. Offsets count characters in a sentence, and ends are exclusive."""

from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

UNTYPED = "entity"
"""The type of entities in a corpus that has none."""


class Token(NamedTuple):
    start: int
    end: int
    tag: str = ""
    lemma: str = ""


class Arc(NamedTuple):
    """A collapsed dependency, between the positions of two tokens."""

    type: str
    head: int
    dependent: int


class Entity(NamedTuple):
    start: int
    end: int
    type: str
    id: str


class Link(NamedTuple):
    """A labelled relation. One that is not `true` only gives its pair an id."""

    type: str
    first: Entity
    second: Entity
    directed: bool = True
    true: bool = True
    id: str = ""


@dataclass(eq=False)
class Sentence:
    id: str
    document: str
    text: str
    entities: list[Entity]
    links: list[Link] = field(default_factory=list)
    is_listed: bool = False
    """Whether its links list every pair that is labelled, the false ones too."""
    tokens: list[Token] = field(default_factory=list)
    arcs: list[Arc] = field(default_factory=list)

    def words(self, start: int, end: int) -> str:
        """With their accents composed, and whole where a line's end broke them."""
        return normalize("NFC", self.text[start:end].replace("\xad", ""))


class Candidate(NamedTuple):
    """A pair of entities that may be related. With no `second`, one that may be of a class."""

    sentence: Sentence
    first: Entity
    second: Entity | None

    @property
    def types(self) -> tuple[str, ...]:
        return (self.first.type, self.second.type) if self.second else ()


class Verdict(NamedTuple):
    score: float
    """From 0 to 1."""
    holds: bool
    rule: str = ""
