"""The value that extraction handles most. It is compiled, which the rest of the model cannot be."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Final, final

Value = str | int | float | bool
Values = tuple[tuple[str, Value], ...]
SUPPOSED: Final = ("supposed", True)
BY_POSITION: Final = attrgetter("first")
"""The key that sorts mentions."""


@final
class Mention:
    """A name or a phrase in a document. It covers the tokens from `first` up to `stop`."""

    __slots__ = ("end", "first", "label", "start", "stop", "text", "type", "values")

    def __init__(
        self,
        type: str,
        label: str,
        text: str,
        start: int,
        end: int,
        first: int,
        stop: int,
        values: Values = (),
    ) -> None:
        self.type: Final = type
        self.label: Final = label
        self.text: Final = text
        self.start: Final = start
        self.end: Final = end
        self.first: Final = first
        self.stop: Final = stop
        self.values: Final = values
        """What else is known of it, by name: a figure and its unit, or a place's code."""

    def value(self, name: str) -> Value | None:
        for key, value in self.values:
            if key == name:
                return value
        return None

    def read_as(self, label: str, values: Values) -> "Mention":
        """The same words, with what they were worked out to mean."""
        return self._as(self.type, label, values)

    def supposed(self) -> "Mention":
        """The same words, marked as part of a hypothesis, a threshold or other background."""
        return self._as(self.type, self.label, (*self.values, SUPPOSED))

    def standing_for(self, label: str, kind: str = "") -> "Mention":
        """The same words, taken to mean another concept."""
        return self._as(kind or self.type, label, ())

    def _as(self, kind: str, label: str, values: Values) -> "Mention":
        return Mention(kind, label, self.text, self.start, self.end, self.first, self.stop, values)

    def _fields(self) -> tuple[str, str, str, int, int, int, int, Values]:
        kind, label, text = self.type, self.label, self.text
        return kind, label, text, self.start, self.end, self.first, self.stop, self.values

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Mention)
            and self.start == other.start
            and self._fields() == other._fields()
        )

    def __hash__(self) -> int:
        return hash((self.label, self.start))

    def __reduce__(self) -> tuple[object, object]:
        return Mention, self._fields()

    def __repr__(self) -> str:
        return f"Mention{self._fields()!r}"


def one_a_label(mentions: Iterable[Mention]) -> tuple[Mention, ...]:
    """The first mention of each label."""
    firsts: dict[str, Mention] = {}
    for mention in mentions:
        firsts.setdefault(mention.label, mention)
    return tuple(firsts.values())
