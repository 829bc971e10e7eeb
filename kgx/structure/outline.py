"""A document's architecture, as the relation methods see it."""

from dataclasses import dataclass, field

from msgspec import Struct

from kgx.lexicon.tokens import PARAGRAPH, Tokens
from kgx.model import Header, Mark, Mention, Section

CAPITALS = 99
"""The level of a heading that only its capitals set off."""


class Heading(Struct):
    subjects: tuple[Mention, ...] = ()
    topics: tuple[Mention, ...] = ()
    run_in: bool = False
    """Whether the text goes on in the heading's own line."""
    level: int = 0
    """1 is the most prominent, and 0 is not set off at all."""
    opening: str = ""
    """What the profile's grammar makes of its first words."""


@dataclass
class Outline:
    """Sentences are numbered as in `tokens.sentences`."""

    tokens: Tokens
    header: Header
    mentions: dict[int, list[Mention]]
    """By sentence."""
    layout: dict[int, Mark]
    """The mark that a sentence lies in."""
    title: list[Mention] = field(default_factory=list)
    """The subjects that the masthead names."""
    headings: dict[int, Heading] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    avoided: set[int] = field(default_factory=set)
    """No relation comes from these sentences."""
    background: set[int] = field(default_factory=set)
    """These only mention what they name."""

    def starts_paragraph(self, sentence: int) -> bool:
        return self.tokens.gaps[self.tokens.sentences[sentence]] == PARAGRAPH

    def kept_mentions(self) -> tuple[Mention, ...]:
        """Those outside avoided passages, and those that give the title and the header."""
        given = {mention.first for mention in (*self.title, *self.header.regions)}
        kept: list[Mention] = []
        for sentence, found in self.mentions.items():
            kept += [m for m in found if m.first in given] if sentence in self.avoided else found
        return tuple(kept)
