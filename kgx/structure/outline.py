"""A document's architecture, as the relation methods see it."""

from typing import Final, final

from kgx.lexicon.shapes import PARAGRAPH
from kgx.lexicon.tokens import Tokens
from kgx.model import Header, Mark, Mention, Section

CAPITALS: Final = 99
"""The level of a heading that only its capitals set off."""


@final
class Heading:
    def __init__(
        self,
        subjects: tuple[Mention, ...] = (),
        topics: tuple[Mention, ...] = (),
        run_in: bool = False,
        level: int = 0,
        opening: str = "",
    ) -> None:
        self.subjects, self.topics = subjects, topics
        self.run_in = run_in
        """Whether the text goes on in the heading's own line."""
        self.level = level
        """1 is the most prominent, and 0 is not set off at all."""
        self.opening = opening
        """What the profile's grammar makes of its first words."""


@final
class Outline:
    """Sentences are numbered as in `tokens.sentences`."""

    def __init__(self, tokens: Tokens, header: Header, mentions: list[Mention]) -> None:
        """The `mentions` are in order."""
        self.tokens, self.header = tokens, header
        self.mentions = _by_sentence(tokens, mentions)
        self.layout = _layout(tokens)
        """The mark that a sentence lies in."""
        self.title: list[Mention] = []
        """The subjects that the masthead names."""
        self.headings: dict[int, Heading] = {}
        self.sections: list[Section] = []
        self.avoided: set[int] = set()
        """No relation comes from these sentences."""
        self.background: set[int] = set()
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


def _by_sentence(tokens: Tokens, mentions: list[Mention]) -> dict[int, list[Mention]]:
    found: dict[int, list[Mention]] = {}
    sentence = 0
    for mention in mentions:
        while tokens.sentences[sentence + 1] <= mention.first:
            sentence += 1
        found.setdefault(sentence, []).append(mention)
    return found


def _layout(tokens: Tokens) -> dict[int, Mark]:
    layout = {}
    for mark, first, stop in tokens.marks:
        sentence = tokens.sentence_of(first)
        while tokens.sentences[sentence] < stop:
            layout[sentence] = mark
            sentence += 1
    return layout
